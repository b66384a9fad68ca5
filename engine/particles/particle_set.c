// What reductions tell of a group, and the faults that they find.
#include "core/host.h"
#include "engine/scenery/broad_phase.h"

#include <math.h>
#include <string.h>

void group_measure(silt_group *group) {
    gpu_summary_begin(&group->reducer);
    group->state = GROUP_MEASURING;
}

static void collect_summary(silt_group *group) {
    group->summary = gpu_summary_end(&group->reducer);
    if (gpu_ok(group->world->gpu)) {
        group->particles.alive = group->summary.stats.count;
        group->state = GROUP_MEASURED;
    }
}

static void report_broken(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    silt_snapshot *snapshot = group_snapshot(group, GPU_FIELD(GPU_FIELD_AGE) - 1);
    for (uint32_t i = 0; snapshot && i < silt_snapshot_count(snapshot) && gpu_ok(gpu); i++) {
        for (uint32_t f = GPU_FIELD_POSITION; f <= GPU_FIELD_MASS; f++) {
            const silt_field *field = &gpu_engine_fields[f];
            const float *values = silt_snapshot_field(snapshot, field->name);
            for (size_t k = 0, words = gpu_host_words(field); k < words; k++) {
                float value = values[i * words + k];
                if (!isfinite(value) || (words == 1 && value <= 0)) {
                    sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                                "group '%s' broke down in frame %u: the %s of particle %u is %g",
                                group->name, group->world->state.frames, field->name,
                                ((const uint32_t *)silt_snapshot_field(snapshot, "id"))[i], value);
                }
            }
        }
    }
    silt_snapshot_destroy(snapshot);
    // A value too small for the GPU is zero there, and is not on the host.
    sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                "group '%s' broke down in frame %u: %u particles have no radius or mass",
                group->name, group->world->state.frames, group->summary.broken);
}

static bool is_sound(silt_group *group) {
    gpu_context *gpu = group->world->gpu;
    const silt_stats *stats = &group->summary.stats;
    if (group->summary.loops_cut) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "group '%s', frame %u: a kernel passed the software renderer's limit of 65,535 "
                    "loop iterations, most likely because too many particles share a neighbourhood",
                    group->name, group->world->state.frames);
    } else if (group->summary.broken && gpu_ok(gpu)) {
        report_broken(group);
    } else if (!isfinite(stats->mass + stats->kinetic_energy + stats->potential_energy)) {
        sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                    "group '%s', frame %u: its mass or energy is too large for 32-bit floats",
                    group->name, group->world->state.frames);
    }
    return gpu_ok(gpu);
}

static void introduce_to_solver(silt_group *group) {
    gpu_summary_begin(&group->reducer);
    collect_summary(group);
    group->expected = group->summary.stats;
    group->least_substeps = 0;
    if (is_sound(group) && group->solver->desc.start && host_plan(group, 0) > 0) {
        stage_features(group);
        stage_scenery(group);
        group->staged = 0;
        group->particles.expired = group->particles.scratch;
        host_start(group);
        group_measure(group);
    }
    if (!gpu_ok(group->world->gpu)) {
        group->state = GROUP_CHANGED;
    }
}

bool group_settle(silt_group *group) {
    if (group->state == GROUP_CHANGED) {
        introduce_to_solver(group);
    }
    if (group->state == GROUP_MEASURING) {
        collect_summary(group);
    }
    group->summary.stats.substeps = group->substeps;
    group->summary.stats.capacity = group->particles.capacity;
    return is_sound(group);
}

void world_settle(silt_world *world) {
    EACH (silt_group, group, world->groups) {
        if (group_settle(group) && world->state.frames == 0) {
            group->founders[0] = (double)group->next_id;
            group->founders[1] = group->summary.stats.max_radius;
        }
    }
}

const silt_stats *silt_group_stats(silt_group *group, silt_error *error) {
    gpu_enter(group->world->gpu);
    group_settle(group);
    return gpu_leave(group->world->gpu, error) ? &group->summary.stats : NULL;
}

bool silt_group_reduce(silt_group *group, const char *quantity, silt_spread *spread,
                       silt_error *error) {
    gpu_quantity found;
    if (!solver_find_quantity(group->solver, quantity, &found, error)) {
        return false;
    }
    gpu_enter(group->world->gpu);
    if (group_settle(group)) {
        group_need(group, GPU_FIELD(found.field));
        *spread = gpu_reduce_quantity(&group->reducer, found);
    }
    return gpu_leave(group->world->gpu, error);
}

double group_reduce_field(silt_group *group, const char *field, silt_reduction reduction) {
    int index = solver_find_field(group->solver, field);
    if (index < 0 || reduction > SILT_MAX) {
        sticky_fail(group->world->gpu->errors, SILT_ERROR_SOLVER,
                    "the %s solver has no field '%s' to reduce", group->solver->desc.name,
                    field ? field : "");
        return 0;
    }
    group_need(group, GPU_FIELD(index));
    silt_spread spread = gpu_reduce_quantity(&group->reducer, (gpu_quantity){(uint32_t)index, -1});
    if (isnan(spread.sum) && gpu_ok(group->world->gpu)) {
        group_find_nan(group, GPU_FIELD(index));
    }
    const double results[] = {[SILT_SUM] = spread.sum,
                              [SILT_MEAN] = spread.mean,
                              [SILT_MIN] = spread.min,
                              [SILT_MAX] = spread.max};
    return results[reduction];
}

bool silt_group_figure(silt_group *group, const silt_figure *figure, double *value,
                       silt_error *error) {
    gpu_enter(group->world->gpu);
    if (group_settle(group)) {
        *value = group_reduce_field(group, figure->field, figure->reduction);
    }
    return gpu_leave(group->world->gpu, error);
}
