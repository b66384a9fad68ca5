// An OpenGL context, what it can do, and the backend chosen for it.
#pragma once

#include "base/allocate.h"
#include "headless.h"

#include <glad/gl.h>

typedef struct gpu_backend gpu_backend;
typedef struct gpu_profile gpu_profile;
typedef struct gpu_saved_state gpu_saved_state;

// silt uses no more than this many texture units, storage blocks or draw buffers.
enum { GPU_MAX_BINDINGS = 48 };
enum { GPU_IMAGE_UNITS = 4 }; // and this many of these, on the compute backend

enum { GPU_SCAN_GROUP = 256 }; // the work group that the sort's scans are written for

// A browser has only ES. The compiler is told so, and leaves the rest out of the download.
#ifdef __EMSCRIPTEN__
enum { GPU_MAY_BE_DESKTOP = 0 };
#else
enum { GPU_MAY_BE_DESKTOP = 1 };
#endif

// Who will touch a buffer next. Each needs its own memory barrier bit.
typedef enum gpu_consumer {
    GPU_USE_STORAGE,
    GPU_USE_FETCH,
    GPU_USE_TRANSFER,
    GPU_USE_VERTICES,
    GPU_USE_COMMAND,
    GPU_CONSUMERS,
} gpu_consumer;

enum { GPU_HELD_FENCES = 128 }; // twice the draws that llvmpipe may have under way

typedef struct gpu_context {
    GladGLContext gl;
    os_context owned;      // empty if the context is borrowed
    gpu_saved_state *host; // and then, its state while silt is at work
    uint32_t depth;        // of gpu_enter
    silt_device_desc desc;
    silt_device_info info;
    char names[3][256], reason[320]; // the strings of `info`
    const gpu_backend *backend;

    bool es;
    bool llvmpipe;       // its loops stop early, and it reads textures faster than storage buffers
    int texture_units;   // per shader stage
    uint32_t max_length; // of an array
    uint32_t max_group;  // invocations in a work group: a power of two
    GLuint vertex_array; // empty: every draw fetches its own data
    GLuint framebuffer;  // the fragment backend's
    uint32_t attached;   // how many textures it has

    GLsync held_fences[GPU_HELD_FENCES]; // a ring, for gpu_after_draw
    uint32_t next_held;

    uint64_t dispatches;             // so far
    uint64_t visible[GPU_CONSUMERS]; // the dispatches that a barrier has ordered before each
    gpu_profile *profile;
    sticky_error *errors; // the device's
    bool lost;            // a driver tells of a reset only once, so it is remembered
    bool checking;        // shaders are only compiled, for their errors, and give no program
} gpu_context;

void gpu_finish(gpu_context *gpu);

// A point in the GPU's work. Asking whether it has been passed never waits, and needs no gpu_enter.
typedef GLsync gpu_fence;

void gpu_fence_set(gpu_context *gpu, gpu_fence *fence);
bool gpu_fence_passed(gpu_context *gpu, gpu_fence fence);
void gpu_fence_wait(gpu_context *gpu, gpu_fence fence);
void gpu_fence_free(gpu_context *gpu, gpu_fence *fence);

// Follows the last draw to a set of textures.
void gpu_after_draw(gpu_context *gpu);

static inline bool gpu_ok(const gpu_context *gpu) {
    return sticky_ok(gpu->errors);
}

// Turns a pending GL error or reset into a failure.
bool gpu_poll(gpu_context *gpu);
// llvmpipe has some ways of its own, but under the minimum limits it takes a GPU's, so that they
// are tested.
static inline bool gpu_acts_as_hardware(const gpu_context *gpu) {
    return !gpu->llvmpipe || (gpu->desc.flags & SILT_DEVICE_MINIMUM_LIMITS);
}

static inline bool gpu_computes(const gpu_context *gpu) {
    return GPU_MAY_BE_DESKTOP && gpu->info.backend == SILT_BACKEND_COMPUTE;
}

static inline uint32_t gpu_min(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static inline uint32_t gpu_max(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static inline uint32_t gpu_count_bits(uint32_t bits) {
    uint32_t count = 0;
    for (; bits; bits &= bits - 1) {
        count++;
    }
    return count;
}

static inline uint32_t gpu_blocks(uint32_t count, uint32_t block) {
    return (count + block - 1) / block;
}
