// The table behind which the compute and fragment backends differ.
#pragma once

#include "context.h"

typedef struct gpu_array gpu_array;
typedef struct gpu_pass gpu_pass;
typedef struct gpu_part gpu_part;

struct gpu_backend {
    const char *name;
    const char *glsl_version; // on desktop GL
    const char *sampler;      // the GLSL type through which an array is fetched

    // Arrays.
    void (*create)(gpu_context *gpu, gpu_array *array);
    void (*upload)(gpu_context *gpu, gpu_array *array, uint32_t first, uint32_t count,
                   const void *elements);
    void (*copy)(gpu_context *gpu, gpu_array *from, gpu_array *to, uint32_t count);
    // Sizes and fills the bound pixel pack buffer. Returns the words that each element takes there.
    uint32_t (*pack)(gpu_context *gpu, gpu_array *array, uint32_t count);
    // Waits for one element of an integer array.
    void (*read_one)(gpu_context *gpu, gpu_array *array, uint32_t index, uint32_t words[4]);
    // Binds to the active texture unit, ready for the next draw or dispatch.
    void (*bind_texture)(gpu_context *gpu, gpu_array *array);
    // Readies it to be read, in any way, by the program whose context this is.
    void (*share)(gpu_context *gpu, gpu_array *array);
    // Fills an array with zeros. Only for shared ports, so NULL without them.
    void (*clear)(gpu_context *gpu, gpu_array *array);

    // Passes. Given how many ports have each access, `plan` may make inputs GPU_STORED. It
    // returns the most outputs that one part may write.
    uint32_t (*plan)(const gpu_context *gpu, gpu_pass *pass, const uint32_t *having);
    GLuint (*compile)(gpu_context *gpu, const gpu_pass *pass, const gpu_part *part,
                      const char *body);
    void (*dispatch)(gpu_context *gpu, const gpu_pass *pass, const gpu_part *part,
                     gpu_array *const *arrays, uint32_t first, uint32_t end, const uint32_t *args);
};

extern const gpu_backend gpu_compute_backend, gpu_fragment_backend;
