// A device is an OpenGL context and the backend that runs on it. Use a device, and everything made
// from it, on one thread, and destroy it last.
#ifndef SILT_DEVICE_H
#define SILT_DEVICE_H

#include "base.h"

typedef struct silt_device silt_device;

typedef enum silt_backend {
    SILT_BACKEND_AUTO,
    SILT_BACKEND_COMPUTE,  // GL 4.3: compute shaders over storage buffers
    SILT_BACKEND_FRAGMENT, // GL 3.3 or ES 3.0: fragment shaders over float textures
} silt_backend;

enum {
    SILT_DEVICE_DEBUG = 1,          // GL debug output fails the call that caused it
    SILT_DEVICE_GLES = 2,           // create an ES context even where desktop GL exists
    SILT_DEVICE_MINIMUM_LIMITS = 4, // use no more than every conforming driver guarantees
    // For tests: small groups keep their neighbour lists too, which is slower and gives other bits.
    SILT_DEVICE_KEEP_LISTS = 8,
};

typedef void (*silt_gl_proc)(void);
typedef silt_gl_proc silt_gl_loader(const char *name);
// Sees each shader before it is compiled. `stage` is "vert", "frag" or "comp".
typedef void silt_shader_fn(void *user, const char *name, const char *stage, const char *text);

typedef struct silt_device_desc {
    uint32_t size;
    silt_backend backend;
    int index; // which device, as silt_device_count numbers them; -1 for the first that works
    uint32_t flags;
    // If set, silt borrows the context that is current, which must be current at every later call
    // too. Otherwise it creates one that needs no display.
    silt_gl_loader *loader;
    silt_shader_fn *on_shader;
    void *user;
} silt_device_desc;

static inline silt_device_desc silt_device_defaults(void) {
    silt_device_desc desc = {sizeof desc, SILT_BACKEND_AUTO, -1, 0, NULL, NULL, NULL};
    return desc;
}

// Owned by the device.
typedef struct silt_device_info {
    const char *vendor, *renderer, *version;
    silt_backend backend;
    const char *backend_name;
    const char *reason; // why this backend
    bool fell_back;     // `auto` wanted compute and could not have it
    bool software;
    int texture_size, draw_buffers, storage_blocks;
    float point_size;
    uint32_t max_particles; // in one group
    uint64_t memory;        // in bytes; 0 if the driver does not say
    uint64_t bytes_in_use;  // GPU memory of particles, grids and reductions
    uint64_t waits;         // how often the host has read a result from the GPU, or waited for it
} silt_device_info;

typedef struct silt_pass_time {
    char name[48];
    uint64_t runs;
    double seconds;
    double bytes; // the least that it can have moved: one element of each array an invocation
} silt_pass_time;

// How many devices can be opened without a display. Hardware comes before software.
SILT_API int silt_device_count(void);
SILT_API silt_device *silt_device_create(const silt_device_desc *desc, silt_error *error);
SILT_API void silt_device_destroy(silt_device *device);
SILT_API const silt_device_info *silt_device_get_info(const silt_device *device);
// Waits until the GPU has done everything asked of it.
SILT_API bool silt_device_finish(silt_device *device, silt_error *error);

// Times every pass between these two calls, which slows them a little. OpenGL ES and macOS have
// no timers.
SILT_API void silt_device_begin_profile(silt_device *device);
SILT_API bool silt_device_end_profile(silt_device *device, silt_error *error);
// Profiles a pass that only copies memory, to compare others with.
SILT_API bool silt_device_profile_copy(silt_device *device, silt_error *error);
// A row of the last profile, owned by the device until the next. NULL past the last.
SILT_API const silt_pass_time *silt_device_pass(const silt_device *device, size_t index);

#endif
