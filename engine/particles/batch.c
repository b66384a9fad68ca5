#include "batch.h"

#include <math.h>
#include <stdlib.h>

static size_t value_size(const batch *added, uint32_t field) {
    return (size_t)gpu_host_words(&added->group->solver->fields[field]) * 4;
}

void *batch_field(batch *added, uint32_t field) {
    if (!added->values[field]) {
        size_t size = value_size(added, field);
        added->values[field] = allocate(added->gpu->errors, added->shown.count, size);
        if (added->values[field] && (added->group->solver->fields[field].flags & SILT_FIELD_LINK)) {
            memset(added->values[field], 0xff, added->shown.count * size);
        }
    }
    return added->values[field];
}

static void *field_named(silt_batch *shown, const char *name) {
    batch *added = (batch *)shown;
    int field = solver_find_field(added->group->solver, name);
    if (field < 0) {
        sticky_fail(added->gpu->errors, SILT_ERROR_SOLVER, "the %s solver has no field '%s'",
                    added->group->solver->desc.name, name ? name : "");
    }
    return gpu_ok(added->gpu) ? batch_field(added, (uint32_t)field) : NULL;
}

static void resize(silt_batch *shown, double count) {
    batch *added = (batch *)shown;
    batch_free(added);
    count = count >= 0 ? floor(count) : INFINITY;
    shown->count = group_has_room(added->group, count) ? (uint32_t)count : 0;
}

// SplitMix64 (Steele, Lea and Flood 2014).
static double draw(silt_batch *shown, double low, double high) {
    uint64_t z = ((batch *)shown)->random += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return low + (high - low) * 0x1p-53 * (double)((z ^ z >> 31) >> 11);
}

static void refuse(silt_batch *shown, const char *message) {
    batch *added = (batch *)shown;
    sticky_fail(added->gpu->errors, SILT_ERROR_INPUT, "%s", message);
}

batch batch_begin(silt_group *group, uint32_t count) {
    silt_batch shown = {.size = sizeof shown,
                        .count = count,
                        .field = field_named,
                        .resize = resize,
                        .random = draw,
                        .refuse = refuse};
    return (batch){.shown = shown, .group = group, .gpu = group->world->gpu};
}

void batch_free(batch *added) {
    for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
        free(added->values[f]);
        added->values[f] = NULL;
    }
}

int compare_ids(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a;
    uint32_t right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a;
    uint64_t right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

uint32_t order_by_id(gpu_context *gpu, const silt_field *fields, uint32_t field_count,
                     void **values, uint32_t count) {
    const uint32_t *ids = values[GPU_FIELD_ID];
    const float *radii = values[GPU_FIELD_RADIUS];
    uint64_t *keys = allocate(gpu->errors, count, sizeof *keys); // id, then index
    uint32_t kept = 0;
    for (uint32_t i = 0; keys && i < count; i++) {
        if (!(radii[i] < 0)) {
            keys[kept++] = (uint64_t)ids[i] << 32 | i;
        }
    }
    if (keys) {
        qsort(keys, kept, sizeof *keys, compare_keys);
    }
    for (uint32_t f = 0; keys && f < field_count; f++) {
        size_t size = (size_t)gpu_host_words(&fields[f]) * 4;
        char *before = values[f];
        char *after = before ? allocate(gpu->errors, kept, size) : NULL;
        for (size_t i = 0; after && i < kept; i++) {
            memcpy(after + i * size, before + (keys[i] & UINT32_MAX) * size, size);
        }
        values[f] = after;
        free(before);
    }
    free(keys);
    return kept;
}
