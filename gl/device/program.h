// Putting shaders together from files and generated declarations, and compiling them.
#pragma once

#include "base/text.h"
#include "context.h"

#include <silt/plugin.h>

// Adds a file's text so that compile errors name that file and its own line numbers.
void gpu_include(text *shader, const silt_source *source);
// Adds the #version line and what every shader shares.
void gpu_begin_shader(const gpu_context *gpu, text *shader);

// These return 0 on failure.
GLuint gpu_link_compute(gpu_context *gpu, const char *name, const text *compute);
// This frees both sources. With no `vertex`, three vertices cover the viewport.
GLuint gpu_link_draw(gpu_context *gpu, const char *name, text *vertex, text *fragment);

// The uniform blocks that any program may declare, and where they are bound.
typedef enum gpu_block_slot {
    GPU_BLOCK_WORLD,
    GPU_BLOCK_PARAMS,
    GPU_BLOCK_CAMERA,
    GPU_BLOCK_STYLE,
    GPU_BLOCK_VIEW,
    GPU_BLOCK_LATTICE,
    GPU_BLOCK_LIGHTS,
    GPU_BLOCK_SLOTS,
} gpu_block_slot;

// A uniform buffer that is uploaded only when its contents change.
typedef struct gpu_block {
    GLuint buffer;
    void *copy;
} gpu_block;

// `size` is the same at every call.
void gpu_block_bind(gpu_context *gpu, gpu_block *block, gpu_block_slot slot, const void *data,
                    size_t size);
void gpu_block_rebind(gpu_context *gpu, const gpu_block *block, gpu_block_slot slot);
void gpu_block_free(gpu_context *gpu, gpu_block *block);
