#include "set_values.h"

#include "gl/device/backend.h"

#include <stdlib.h>

size_t set_field_size(const silt_field *field, uint64_t count) {
    return (size_t)count * gpu_host_words(field) * sizeof(uint32_t);
}

void set_values_free(set_values *contents) {
    for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
        free(contents->values[f]);
    }
    *contents = (set_values){0};
}

set_values set_download(gpu_context *gpu, gpu_set *set) {
    set_values contents = {.count = set->levels->slots};
    gpu_download downloads[GPU_MAX_COLUMNS] = {0};
    for (uint32_t c = 0; c < set->levels->count; c++) {
        gpu_download_begin(gpu, &downloads[c], &set->levels->at[c].front, contents.count);
    }
    for (uint32_t f = 0; f < set->desc->field_count; f++) {
        contents.values[f] =
            allocate(gpu->errors, contents.count, set_field_size(&set->desc->fields[f], 1));
    }
    gpu_fields_unpack(gpu, &set->layout, downloads, contents.values);
    for (uint32_t c = 0; c < set->levels->count; c++) {
        gpu_download_free(gpu, &downloads[c]);
    }
    return contents;
}

// As elements.glsl reads it. Each slot's entries are in order of element, then of corner.
static void upload_incidence(gpu_particles *particles, gpu_set *set, const set_values *contents) {
    gpu_context *gpu = particles->gpu;
    const uint32_t(*corners)[4] = contents->values[GPU_CORNERS_FIELD];
    uint32_t each = set->corners;
    uint32_t slots = particles->columns.slots;
    uint32_t length = 2 + slots + each * contents->count;
    uint32_t *incidence = allocate(gpu->errors, length, sizeof *incidence);
    if (!incidence) {
        return;
    }
    uint32_t *starts = incidence + 1;
    incidence[0] = slots;
    for (size_t at = 0; corners && at < (size_t)each * contents->count; at++) {
        starts[corners[at / each][at % each]]++;
    }
    for (uint32_t slot = 0, end = 2 + slots; slot <= slots; slot++) {
        starts[slot] = end += starts[slot];
    }
    for (uint32_t at = each * contents->count; corners && at-- > 0;) {
        incidence[--starts[corners[at / each][at % each]]] = 4 * (at / each) + at % each;
    }
    gpu_array_reserve(gpu, &set->incidence, GPU_UINT, length, 0);
    if (gpu_ok(gpu)) {
        gpu->backend->upload(gpu, &set->incidence, 0, length, incidence);
    }
    free(incidence);
}

static void check_corners(const gpu_particles *particles, const gpu_set *set,
                          const set_values *contents) {
    const uint32_t *corners = contents->values[GPU_CORNERS_FIELD];
    for (size_t at = 0; corners && at < 4 * (size_t)contents->count && gpu_ok(particles->gpu);
         at++) {
        if (corners[at] >= particles->columns.slots) {
            sticky_fail(particles->gpu->errors, SILT_ERROR_INPUT,
                        "element %zu of '%s' names a particle that its group does not have", at / 4,
                        set->desc->name);
        }
    }
}

void set_upload(gpu_particles *particles, gpu_set *set, const set_values *contents) {
    gpu_context *gpu = particles->gpu;
    gpu_columns *columns = set->levels;
    if (set->desc->kind == SILT_SET_ELEMENTS) {
        check_corners(particles, set, contents);
    }
    if (set->desc->kind == SILT_SET_ELEMENTS && gpu_ok(gpu)) {
        upload_incidence(particles, set, contents);
    }
    uint32_t *packed = allocate(gpu->errors, contents->count, GPU_TEXEL);
    for (uint32_t c = 0; c < columns->count && gpu_ok(gpu); c++) {
        gpu_column *column = &columns->at[c];
        gpu_column_pack(&set->layout, c, gpu_formats[column->format].words, contents->count,
                        (const void *const *)contents->values, packed);
        gpu_array_reserve(gpu, &column->front, column->format, contents->count, 0);
        if (gpu_ok(gpu)) {
            gpu->backend->upload(gpu, &column->front, 0, contents->count, packed);
        }
    }
    free(packed);
    columns->revision++;
    set->topology++;
    // After a failure no element is left, rather than some that are half made.
    columns->slots = columns->capacity = gpu_ok(gpu) ? contents->count : set->desc->count;
}

void set_append(gpu_particles *particles, gpu_set *set, const set_values *added, uint32_t first) {
    gpu_context *gpu = particles->gpu;
    set_values old = set_download(gpu, set);
    set_values all = {.count = old.count + added->count};
    for (uint32_t f = 0; f < set->desc->field_count && gpu_ok(gpu); f++) {
        size_t size = set_field_size(&set->desc->fields[f], 1);
        char *values = all.values[f] = allocate(gpu->errors, all.count, size);
        if (values) {
            memcpy(values, old.values[f], old.count * size);
        }
        if (values && added->values[f]) {
            memcpy(values + old.count * size, added->values[f], added->count * size);
        }
    }
    uint32_t *corners = all.values[GPU_CORNERS_FIELD];
    for (size_t at = 4 * (size_t)old.count; corners && gpu_ok(gpu) && at < 4 * (size_t)all.count;
         at++) {
        corners[at] += first;
    }
    if (gpu_ok(gpu)) {
        set_upload(particles, set, &all);
    }
    set_values_free(&old);
    set_values_free(&all);
}
