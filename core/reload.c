// Loading a solver again when its shared object or its GLSL files change.
#include "base/os/library.h"
#include "engine/solver/extra_fields.h"
#include "engine/solver/source_files.h"
#include "replace.h"

#include <stdlib.h>

enum { MAX_SOURCE_BYTES = 1 << 24 };

// The common source is the last.
static const silt_source *source_at(const silt_solver *solver, uint32_t index) {
    return index < solver->kernel_count ? solver->kernels[index].source : solver->desc.common;
}

// Changes whenever one of its files does. With `take`, the solver's edited sources are read in.
static uint64_t visit_files(silt_solver *solver, bool take, silt_error *error) {
    uint64_t built = os_modified(solver->path);
    uint64_t stamp = built;
    text directory = {0};
    text path = {0};
    find_sources(solver->path, solver->desc.built_from, &directory);
    for (uint32_t k = 0; stamp && k <= solver->kernel_count; k++) {
        const silt_source *source = source_at(solver, k);
        uint64_t saved = source_edited(source, &directory, built, &path);
        stamp += saved * (2 * k + 3);
        if (saved && take) {
            solver->edits[k] =
                (silt_source){source->file, os_read_solver_file(text_get(&path), MAX_SOURCE_BYTES,
                                                                &(size_t){0}, error)};
            stamp = solver->edits[k].text ? stamp : 0;
        }
    }
    text_free(&path);
    text_free(&directory);
    return stamp;
}

static silt_solver *load_again(silt_solver *first, silt_error *error) {
    silt_solver *solver = solver_open(first->path, true, error);
    if (!solver) {
        return NULL;
    }
    silt_fail(error, SILT_ERROR_SOLVER, "%s now calls itself '%s'", first->path, solver->desc.name);
    if (strcmp(solver->desc.name, first->desc.name) != 0 || !visit_files(solver, true, error) ||
        !solver_add_extras(solver, first, NULL, 0, error)) {
        solver_release(solver);
        return NULL;
    }
    const silt_source *common = &solver->edits[solver->kernel_count];
    for (uint32_t k = 0; k < solver->kernel_count; k++) {
        gpu_kernel_desc *kernel = &solver->kernels[k];
        kernel->source = solver->edits[k].text ? &solver->edits[k] : kernel->source;
        kernel->common = common->text ? common : kernel->common;
    }
    solver->first = first;
    return solver;
}

// A compiler or editor writes in several steps, so the files must look the same twice running.
static bool has_changed(silt_solver *first) {
    uint64_t stamp =
        first->path ? visit_files((silt_solver *)solver_newest(first), false, NULL) : 0;
    bool changed = stamp && stamp == first->stamp_seen && stamp != first->stamp_loaded;
    first->stamp_seen = stamp;
    first->stamp_loaded = changed ? stamp : first->stamp_loaded;
    return changed;
}

static void renew(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    silt_solver *first = group->solver.tables->first;
    silt_error cause;
    silt_solver *fresh = load_again(first, &cause);
    if (!fresh) {
        sticky_fail(gpu->errors, cause.code, "%s", cause.message);
        return;
    }
    group_replace_solver(group, fresh);
    if (gpu_ok(gpu)) {
        solver_release(first->newer);
        first->newer = solver_retain(fresh);
    }
    solver_release(fresh);
}

static bool is_first_of_its_solver(const silt_group *group) {
    EACH (silt_group, other, group->world->groups) {
        if (other->solver.tables->first == group->solver.tables->first) {
            return other == group;
        }
    }
    return false;
}

bool silt_world_reload(silt_world *world, size_t *reloaded, silt_error *error) {
    RETURN_IF_NULL(false, error, world, reloaded);
    *reloaded = 0;
    gpu_enter(world->gpu);
    EACH (silt_group, group, world->groups) {
        silt_solver *first = group->solver.tables->first;
        bool changed = gpu_ok(world->gpu) && is_first_of_its_solver(group) && has_changed(first);
        bool behind = gpu_ok(world->gpu) && group->solver.tables != solver_newest(first);
        if (changed) {
            renew(group);
        } else if (behind) {
            group_replace_solver(group, solver_newest(first));
        }
        *reloaded += (changed || behind) && gpu_ok(world->gpu);
    }
    return gpu_leave(world->gpu, error);
}
