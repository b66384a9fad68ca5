// A solver's kernel, assembled into a pass over one group's particles.
#pragma once

#include "params.h"
#include "services.h"

typedef struct gpu_kernel_desc {
    const char *name;
    const silt_source *common, *source; // `common` may be NULL
    gpu_field_set reads, writes;
    uint32_t uses;
    bool spares_pinned; // it may ask silt_is_pinned
} gpu_kernel_desc;

// The engine's own kernels, which run with no parameters. See life.glsl.
extern const gpu_kernel_desc gpu_advance_age, gpu_follow_emitter, gpu_guide_newborn,
    gpu_cull_overlaps, gpu_limit_speed;

typedef struct gpu_kernel {
    const gpu_kernel_desc *desc;
    gpu_variants variants;
    uint32_t args[4]; // for the engine's own
    bool has_run;
    gpu_column_set inputs;
    gpu_column_set swapped;  // outputs that are also inputs, and so go to the back array
    gpu_column_set in_place; // scratch that is only written
} gpu_kernel;

void gpu_kernel_create(gpu_kernel *kernel, const gpu_particles *particles,
                       const gpu_kernel_desc *desc);
// Finds its compile errors. Linking can take seconds, and waits until it is first run.
void gpu_kernel_check(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params);
const gpu_pass *gpu_kernel_link(gpu_kernel *kernel, gpu_particles *particles,
                                const gpu_params *params);
// Returns whether it has left reaction records.
bool gpu_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params);
