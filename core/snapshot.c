// Copies of a group's particles on the host.
#include "world.h"

#include <stdlib.h>
#include <string.h>

struct silt_snapshot {
    const silt_solver *solver;
    uint32_t count;
    void *values[GPU_MAX_FIELDS];
};

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// Keeps the living, in order of id.
static void arrange(silt_snapshot *snapshot, gpu_context *gpu, uint32_t slots) {
    const uint32_t *ids = snapshot->values[GPU_FIELD_ID];
    const float *radii = snapshot->values[GPU_FIELD_RADIUS];
    uint64_t *keys = gpu_alloc(gpu, slots, sizeof *keys); // id, then slot
    if (!keys) {
        return;
    }
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (!(radii[slot] < 0)) {
            keys[snapshot->count++] = (uint64_t)ids[slot] << 32 | slot;
        }
    }
    qsort(keys, snapshot->count, sizeof *keys, compare_keys);
    for (uint32_t f = 0; f < snapshot->solver->field_count; f++) {
        size_t size = (size_t)gpu_host_words(&snapshot->solver->fields[f]) * 4;
        char *by_slot = snapshot->values[f];
        char *by_id = by_slot ? gpu_alloc(gpu, snapshot->count, size) : NULL;
        for (size_t i = 0; by_id && i < snapshot->count; i++) {
            memcpy(by_id + i * size, by_slot + (keys[i] & UINT32_MAX) * size, size);
        }
        snapshot->values[f] = by_id;
        free(by_slot);
    }
    free(keys);
}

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
        arrange(snapshot, gpu, slots);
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
