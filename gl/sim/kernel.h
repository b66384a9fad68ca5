// A solver's kernel, assembled into a pass over one group's particles.
#pragma once

#include "params.h"
#include "services.h"
#include "set_access.h"

typedef struct gpu_kernel_desc {
    const char *name;
    const silt_source *common, *source; // `common` may be NULL
    gpu_field_set reads, writes;
    uint32_t uses;
    bool spares_pinned; // it may ask silt_is_pinned
    gpu_set_access access;
    uint32_t set;             // 1 + the index of the one that it writes; 0 for the particles
    gpu_field_set set_writes; // and `writes` is then empty
    bool transfers;
    bool spawns;         // it sets up children
    uint32_t counts;     // the field that says how many
    uint32_t counted_in; // 1 + the index of that field's set; 0 for the particles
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
void gpu_kernel_link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params);
// Returns whether it has left reaction records.
bool gpu_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params);

// The start, the end and the compiling of any kernel's shader. The last frees it.
void gpu_kernel_begin_shader(const gpu_kernel_desc *desc, const gpu_particles *particles,
                             const gpu_params *params, text *shader);
void gpu_kernel_add_sources(const gpu_kernel_desc *desc, const gpu_context *gpu, text *shader);
gpu_pass *gpu_kernel_new_pass(const gpu_kernel_desc *desc, const gpu_particles *particles,
                              const char *name, const gpu_ports *ports, text *shader,
                              const silt_source *wrapper, gpu_pass_form form);
