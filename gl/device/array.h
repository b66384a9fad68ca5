// A typed array on the GPU: a storage buffer on one backend, a texture on the other.
#pragma once

#include "context.h"

// Texture rows are this long: the widest that every driver allows.
enum { GPU_TEXTURE_WIDTH = 1024 };
enum { GPU_TEXEL = 16 }; // bytes in the widest element

// An array's length is whole rows, and a row is whole work groups.
static inline uint32_t gpu_whole_rows(uint32_t count) {
    return gpu_blocks(count, GPU_TEXTURE_WIDTH) * GPU_TEXTURE_WIDTH;
}

typedef enum gpu_format {
    GPU_FLOAT,
    GPU_VEC2,
    GPU_VEC4,
    GPU_UINT,
    GPU_UVEC2,
    GPU_UVEC4,
    // Several arrays of GPU_UVEC4 that take one binding, and that only passes may use. On compute
    // they lie end to end. On fragment an input is read as NAME(layer, j), and outputs take the
    // layers in turn.
    GPU_LAYERED,
} gpu_format;

typedef struct gpu_format_info {
    const char *glsl;
    uint32_t words;
    bool integer;
    GLenum internal, layout, type;
} gpu_format_info;

extern const gpu_format_info gpu_formats[];

typedef struct gpu_array {
    gpu_format format;
    uint32_t length; // on compute, of all its layers
    uint32_t layers; // 0 for a plain array
    GLuint buffer, texture;
    uint64_t written, used; // the last dispatches that did so, for barriers
} gpu_array;

static inline uint32_t gpu_layer_length(const gpu_array *array) {
    return array->buffer && array->layers ? array->length / array->layers : array->length;
}

// Makes room for `length` elements. If that needs a new array, its first `keep` elements are
// copied and the rest are undefined. Returns whether it is new.
bool gpu_array_reserve(gpu_context *gpu, gpu_array *array, gpu_format format, uint32_t length,
                       uint32_t keep);
// Makes a new array whether it is to be larger or smaller.
bool gpu_array_resize(gpu_context *gpu, gpu_array *array, gpu_format format, uint32_t length,
                      uint32_t keep);
// As gpu_array_reserve, for GPU_LAYERED.
bool gpu_array_reserve_layers(gpu_context *gpu, gpu_array *array, uint32_t length, uint32_t layers);
uint32_t gpu_most_layers(const gpu_context *gpu, uint32_t length);
// As gpu_array_reserve, but a new array is filled with zeros.
bool gpu_array_reserve_zeros(gpu_context *gpu, gpu_array *array, gpu_format format,
                             uint32_t length);
void gpu_array_free(gpu_context *gpu, gpu_array *array);
void gpu_arrays_free(gpu_context *gpu, gpu_array *arrays, size_t count);
void gpu_array_swap(gpu_array *a, gpu_array *b);

// Elements on their way to the host. The GPU goes on working between begin and end.
typedef struct gpu_download {
    GLuint buffer;
    uint32_t count, words, stride;
} gpu_download;

void gpu_download_begin(gpu_context *gpu, gpu_download *download, gpu_array *array, uint32_t count);
void gpu_download_end(gpu_context *gpu, const gpu_download *download, void *elements);
void gpu_download_free(gpu_context *gpu, gpu_download *download);
// Reads the first `count` elements now.
void gpu_array_read(gpu_context *gpu, gpu_array *array, uint32_t count, void *elements);
// Reads one element of an integer array now.
void gpu_array_read_one(gpu_context *gpu, gpu_array *array, uint32_t index, uint32_t words[4]);

// Maps the bound pixel pack buffer, which waits for whatever fills it.
const void *gpu_map_packed(gpu_context *gpu, size_t size);
void gpu_unmap_packed(gpu_context *gpu);
