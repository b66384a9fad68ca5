#include "array.h"

#include "backend.h"

#include <string.h>

const gpu_format_info gpu_formats[] = {
    [GPU_FLOAT] = {"float", 1, false, GL_R32F, GL_RED, GL_FLOAT},
    [GPU_VEC2] = {"vec2", 2, false, GL_RG32F, GL_RG, GL_FLOAT},
    [GPU_VEC4] = {"vec4", 4, false, GL_RGBA32F, GL_RGBA, GL_FLOAT},
    [GPU_UINT] = {"uint", 1, true, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
    [GPU_UVEC2] = {"uvec2", 2, true, GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
    [GPU_UVEC4] = {"uvec4", 4, true, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
    [GPU_LAYERED] = {"uvec4", 4, true, GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
};

static uint64_t bytes_of(const gpu_array *array) {
    return (uint64_t)gpu_max(array->layers, 1) * gpu_layer_length(array) *
           gpu_formats[array->format].words * 4;
}

bool gpu_array_reserve(gpu_context *gpu, gpu_array *array, gpu_format format, uint32_t length,
                       uint32_t keep) {
    return (array->length == 0 || array->length < length) &&
           gpu_array_resize(gpu, array, format, length, keep);
}

static bool replace(gpu_context *gpu, gpu_array *array, gpu_format format, uint32_t length,
                    uint32_t layers, uint32_t keep) {
    if (!gpu_ok(gpu)) {
        return false;
    }
    if (length > gpu->max_length) {
        return sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                           "an array of %u elements is needed, and this device allows %u", length,
                           gpu->max_length);
    }
    uint32_t rows = length ? gpu_blocks(length, GPU_TEXTURE_WIDTH) : 1;
    gpu_array grown = {.format = format, .length = rows * GPU_TEXTURE_WIDTH, .layers = layers};
    gpu->backend->create(gpu, &grown);
    gpu->info.bytes_in_use += bytes_of(&grown);
    if (gpu_poll(gpu)) {
        if (keep) {
            gpu->backend->copy(gpu, array, &grown, keep);
        }
        gpu_array_swap(array, &grown);
    }
    gpu_array_free(gpu, &grown);
    return gpu_ok(gpu);
}

bool gpu_array_resize(gpu_context *gpu, gpu_array *array, gpu_format format, uint32_t length,
                      uint32_t keep) {
    return replace(gpu, array, format, length, 0, keep);
}

bool gpu_array_reserve_layers(gpu_context *gpu, gpu_array *array, uint32_t length,
                              uint32_t layers) {
    if (array->layers >= layers && gpu_layer_length(array) >= length) {
        return false;
    }
    gpu_array_free(gpu, array);
    return replace(gpu, array, GPU_LAYERED,
                   gpu_whole_rows(length) * (gpu_computes(gpu) ? layers : 1), layers, 0);
}

// Every driver allows a texture 256.
uint32_t gpu_most_layers(const gpu_context *gpu, uint32_t length) {
    return gpu_computes(gpu) ? gpu->max_length / gpu_whole_rows(gpu_max(length, 1)) : 256;
}

bool gpu_array_reserve_zeros(gpu_context *gpu, gpu_array *array, gpu_format format,
                             uint32_t length) {
    if (!gpu_array_reserve(gpu, array, format, length, 0)) {
        return false;
    }
    void *zeros =
        allocate(gpu->errors, array->length, sizeof(uint32_t) * gpu_formats[format].words);
    if (zeros) {
        gpu->backend->upload(gpu, array, 0, array->length, zeros);
    } else {
        gpu_array_free(gpu, array);
    }
    free(zeros);
    return gpu_ok(gpu);
}

void gpu_array_free(gpu_context *gpu, gpu_array *array) {
    gpu->gl.DeleteTextures(1, &array->texture);
    gpu->gl.DeleteBuffers(1, &array->buffer);
    gpu->info.bytes_in_use -= bytes_of(array);
    *array = (gpu_array){0};
}

void gpu_arrays_free(gpu_context *gpu, gpu_array *arrays, size_t count) {
    for (size_t i = 0; i < count; i++) {
        gpu_array_free(gpu, &arrays[i]);
    }
}

void gpu_array_swap(gpu_array *a, gpu_array *b) {
    gpu_array held = *a;
    *a = *b;
    *b = held;
}

void gpu_download_begin(gpu_context *gpu, gpu_download *download, gpu_array *array,
                        uint32_t count) {
    download->count = gpu_ok(gpu) ? count : 0;
    if (download->count == 0) {
        return;
    }
    if (!download->buffer) {
        gpu->gl.GenBuffers(1, &download->buffer);
    }
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, download->buffer);
    download->words = gpu_formats[array->format].words;
    download->stride = gpu->backend->pack(gpu, array, count);
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void gpu_download_end(gpu_context *gpu, const gpu_download *download, void *elements) {
    if (download->count == 0 || !gpu_ok(gpu)) {
        return;
    }
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, download->buffer);
    size_t stride = (size_t)download->stride * 4;
    size_t size = (size_t)download->words * 4;
    const char *packed = gpu_map_packed(gpu, download->count * stride);
    if (packed) {
        for (size_t i = 0; i < download->count; i++) {
            memcpy((char *)elements + i * size, packed + i * stride, size);
        }
        gpu_unmap_packed(gpu);
    }
    gpu->gl.BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

void gpu_download_free(gpu_context *gpu, gpu_download *download) {
    gpu->gl.DeleteBuffers(1, &download->buffer);
    *download = (gpu_download){0};
}

void gpu_array_read(gpu_context *gpu, gpu_array *array, uint32_t count, void *elements) {
    gpu_download download = {0};
    gpu_download_begin(gpu, &download, array, count);
    gpu_download_end(gpu, &download, elements);
    gpu_download_free(gpu, &download);
}

void gpu_array_read_one(gpu_context *gpu, gpu_array *array, uint32_t index, uint32_t words[4]) {
    if (gpu_ok(gpu)) {
        gpu->info.waits++;
        gpu->backend->read_one(gpu, array, index, words);
    }
}

const void *gpu_map_packed(gpu_context *gpu, size_t size) {
    gpu->info.waits++;
    const void *mapped =
        gpu->gl.MapBufferRange(GL_PIXEL_PACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (!mapped && gpu_poll(gpu)) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE, "the driver refused to map a buffer");
    }
    return mapped;
}

void gpu_unmap_packed(gpu_context *gpu) {
    if (!gpu->gl.UnmapBuffer(GL_PIXEL_PACK_BUFFER)) {
        sticky_fail(gpu->errors, SILT_ERROR_DEVICE, "a buffer was lost while it was being read");
    }
}
