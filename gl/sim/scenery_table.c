#include "scenery_table.h"

#include "base/list.h"
#include "gl/device/backend.h"

#include <stdlib.h>

void *gpu_scenery_section(gpu_context *gpu, gpu_scenery_table *scenery, gpu_section section,
                          uint32_t count, size_t row_size) {
    uint32_t at = (uint32_t)scenery->sections[section].at;
    size_t stride = row_size / GPU_TEXEL;
    size_t length = at + count * stride;
    if (length > gpu->max_length) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "the colliders, forces and emitters need an array of %zu elements, and this "
                    "device allows %u",
                    length, gpu->max_length);
    }
    if (gpu_ok(gpu) && !array_grow(&scenery->texels, &scenery->capacity, length + 1, GPU_TEXEL)) {
        silt_out_of_memory(sticky_slot(gpu->errors));
    }
    if (!gpu_ok(gpu)) {
        return NULL;
    }
    scenery->length = (uint32_t)length;
    scenery->sections[section].count = (int32_t)count;
    scenery->sections[section].stride = (int32_t)stride;
    for (gpu_section later = section + 1; later < GPU_SECTIONS; later++) {
        scenery->sections[later].at = (int32_t)length;
        scenery->sections[later].count = 0;
    }
    return memset(scenery->texels[at], 0, count * row_size);
}

void gpu_geometry_upload(gpu_context *gpu, gpu_array *geometry, uint32_t at, const void *texels,
                         uint32_t count) {
    if (at + count > geometry->length || geometry->length == 0) {
        gpu_array_resize(gpu, geometry, GPU_UVEC4,
                         at + count + gpu_min(at, (gpu->max_length - at - count) / 2), at);
    }
    if (gpu_ok(gpu) && count > 0) {
        gpu->backend->upload(gpu, geometry, at, count, texels);
    }
}

void gpu_scenery_upload(gpu_context *gpu, gpu_scenery_table *scenery, gpu_section first) {
    uint32_t at = (uint32_t)scenery->sections[first].at;
    if (gpu_ok(gpu)) {
        gpu_geometry_upload(gpu, &scenery->table, at, scenery->texels[at], scenery->length - at);
    }
}

void gpu_scenery_free(gpu_context *gpu, gpu_scenery_table *scenery) {
    gpu_array_free(gpu, &scenery->table);
    free(scenery->texels);
}
