// Copies of a group's particles on the host.
#include "batch.h"

#include <stdlib.h>
#include <string.h>

struct silt_snapshot {
    const silt_solver *solver;
    uint32_t count;
    void *values[GPU_MAX_FIELDS];
};

silt_snapshot *group_snapshot(silt_group *group, gpu_field_set fields) {
    gpu_context *gpu = group->world->gpu;
    const silt_solver *solver = group->solver;
    uint32_t slots = group->particles.slots;
    silt_snapshot *snapshot = gpu_alloc(gpu, 1, sizeof *snapshot);
    if (!snapshot) {
        return NULL;
    }
    snapshot->solver = solver;
    fields &= group->particles.has_life ? fields : ~GPU_LIFE_FIELDS;
    fields |= GPU_FIELD(GPU_FIELD_ID) | GPU_FIELD(GPU_FIELD_RADIUS);
    for (uint32_t f = 0; f < solver->field_count; f++) {
        if ((fields & GPU_FIELD(f)) && !(solver->fields[f].flags & SILT_FIELD_HIDDEN)) {
            snapshot->values[f] =
                gpu_alloc(gpu, slots, (size_t)gpu_host_words(&solver->fields[f]) * 4);
        }
    }
    gpu_particles_read(&group->particles, snapshot->values);
    if (gpu_ok(gpu)) {
        snapshot->count = order_by_id(gpu, solver, snapshot->values, slots);
    }
    if (!gpu_poll(gpu)) {
        silt_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

silt_snapshot *silt_snapshot_create(silt_group *group, silt_error *error) {
    gpu_enter(group->world->gpu);
    silt_snapshot *snapshot = group_settle(group) ? group_snapshot(group, ~(gpu_field_set)0) : NULL;
    if (!gpu_leave(group->world->gpu, error)) {
        silt_snapshot_destroy(snapshot);
        return NULL;
    }
    return snapshot;
}

void silt_snapshot_destroy(silt_snapshot *snapshot) {
    for (size_t f = 0; snapshot && f < GPU_MAX_FIELDS; f++) {
        free(snapshot->values[f]);
    }
    free(snapshot);
}

uint32_t silt_snapshot_count(const silt_snapshot *snapshot) {
    return snapshot->count;
}

const void *silt_snapshot_field(const silt_snapshot *snapshot, const char *field) {
    int f = solver_find_field(snapshot->solver, field);
    return f < 0 ? NULL : snapshot->values[f];
}
