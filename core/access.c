// A program's direct dealings with a group's particles on the GPU.
#include "engine/particles/batch.h"
#include "engine/scenery/group_filter.h"

#include "gl/sim/removal.h"

#include <math.h>
#include <stdlib.h>

uint32_t group_show_field(silt_group *group, const char *name) {
    int field = solver_find_field(group->solver, name);
    if (field < 0 || (group->solver->fields[field].flags & SILT_FIELD_HIDDEN)) {
        sticky_fail(group->world->gpu->errors, SILT_ERROR_INPUT, "the %s solver has no field '%s'",
                    group->solver->desc.name, name ? name : "");
        return 0;
    }
    if (group->state == GROUP_CHANGED && field >= GPU_ENGINE_FIELDS) {
        group_settle(group);
    }
    group_need(group, GPU_FIELD(field));
    gpu_require_fresh(&group->particles, GPU_FIELD(field), "reading the particles");
    return (uint32_t)field;
}

const silt_array *silt_group_get_array(silt_group *group, const char *field, silt_error *error) {
    gpu_context *gpu = group->world->gpu;
    gpu_enter(gpu);
    uint32_t index = group_show_field(group, field);
    const gpu_field *found = &group->particles.fields[index];
    gpu_column *column = &group->particles.columns[found->column];
    gpu->backend->lend(gpu, &column->front);
    group->arrays[index] = (silt_array){.buffer = column->front.buffer,
                                        .texture = column->front.texture,
                                        .row_length = GPU_TEXTURE_WIDTH,
                                        .slots = group->particles.slots,
                                        .stride = gpu_formats[column->format].words,
                                        .offset = found->offset,
                                        .words = found->words,
                                        .integer = gpu_formats[column->format].integer};
    return gpu_leave(gpu, error) ? &group->arrays[index] : NULL;
}

bool silt_group_remove(silt_group *group, const uint32_t *ids, uint32_t count, silt_error *error) {
    if (count == 0 || group->particles.slots == 0) {
        return true;
    }
    uint32_t *sorted = duplicate(ids, count, sizeof *ids);
    if (!sorted) {
        return silt_out_of_memory(error);
    }
    qsort(sorted, count, sizeof *sorted, compare_ids);
    gpu_enter(group->world->gpu);
    gpu_remove_ids(&group->removal, &group->particles, sorted, count);
    free(sorted);
    if (group->state != GROUP_CHANGED) {
        group_measure(group);
    }
    return gpu_leave(group->world->gpu, error);
}

void group_watch_hits(silt_group *group, float least_speed) {
    gpu_particles *particles = &group->particles;
    particles->least_impact = least_speed;
    if (particles->impact_column < 0) {
        gpu_particles_add_impacts(particles);
        group_forget_passes(group);
    }
}

bool silt_group_watch_hits(silt_group *group, float least_speed, silt_error *error) {
    if (!(least_speed >= 0)) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "the least speed of a hit must be 0 or more, not %g", least_speed);
    }
    gpu_enter(group->world->gpu);
    group_watch_hits(group, least_speed);
    return gpu_leave(group->world->gpu, error);
}
