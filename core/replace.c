#include "replace.h"

#include "engine/particles/migration.h"
#include "engine/particles/set_archive.h"
#include "engine/solver/param_values.h"
#include "host.h"

// Linking finds errors that compiling does not.
static void link_as_before(silt_group *next, const solver_instance *old) {
    solver_instance *own = &next->solver;
    for (uint32_t k = 0; k < own->tables->kernel_count && gpu_ok(next->world->gpu); k++) {
        int before = solver_find_kernel(old->tables, own->tables->kernels[k].name);
        if (before < 0 || old->kernels[before].has_run) {
            particles_link_kernel(&next->particles, &own->kernels[k], &own->params);
        }
    }
}

static void build_successor(silt_group *next, silt_group *old, const silt_solver *solver,
                            batch *before, bool rebuilt) {
    const gpu_particles *data = &old->particles.data;
    gpu_quantity shown;
    group_build(next, solver);
    next->particles.next_id = old->particles.next_id;
    carry_params(&next->solver.params, &old->solver.params, rebuilt);
    bool known = schema_find_quantity(&solver->schema, old->look.color_by, &shown, NULL);
    appearance_inherit(&next->look, &old->look, &next->particles, known ? &shown : NULL);
    if (data->layout.impact_column >= 0 && gpu_ok(data->gpu)) {
        group_watch_hits(next, data->uniforms.least_impact);
    }
    if (gpu_ok(data->gpu)) {
        particles_migrate(&next->particles, before, rebuilt, host_hooks(next));
    }
    if (rebuilt) {
        carry_sets(&next->particles, &old->particles);
        link_as_before(next, &old->solver);
    }
}

// The successor is built and tried beside the group, and takes its place only if all is well.
void group_replace_solver(silt_group *group, const silt_solver *solver) {
    gpu_context *gpu = group->world->gpu;
    bool rebuilt = strcmp(solver->desc.name, group->solver.tables->desc.name) == 0;
    bool sound = group_sync(group);
    if (rebuilt && gpu->errors->first.code != SILT_ERROR_DEVICE) {
        sticky_take(gpu->errors, NULL); // the new build may be the cure
    }
    batch before = batch_download(&group->particles);
    if (!gpu_ok(gpu)) {
        batch_free(&before);
        return;
    }
    reactions_take(&group->reactions, &group->world->scenery);
    silt_group next = {.world = group->world,
                       .name = group->name,
                       .touches = group->touches,
                       .pins.all = group->pins.all,
                       .history = group->history,
                       .animated_params = group->animated_params,
                       .animated_style = group->animated_style,
                       .energy.ignored = group->energy.ignored,
                       .plan.substeps = group->plan.substeps,
                       .sources.emitters = group->sources.emitters};
    build_successor(&next, group, solver, &before, rebuilt);
    batch_free(&before);
    if (gpu_ok(gpu) && (!sound || group_sync(&next))) {
        EACH (silt_emitter, emitter, group->sources.emitters) {
            emitter_migrate(emitter, &next.particles, &group->particles, rebuilt);
        }
        group_unbuild(group);
        *group = next;
    } else {
        group_unbuild(&next);
    }
}

bool silt_group_set_solver(silt_group *group, const silt_solver *solver, silt_error *error) {
    RETURN_IF_NULL(false, error, group, solver);
    gpu_enter(group->world->gpu);
    group_replace_solver(group, solver_newest(solver));
    return gpu_leave(group->world->gpu, error);
}
