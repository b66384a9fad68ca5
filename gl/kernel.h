// A solver's kernel, assembled into a pass over one group's particles.
#ifndef GL_KERNEL_H
#define GL_KERNEL_H

#include "params.h"
#include "particles.h"

typedef struct gpu_kernel_desc {
    const char *name;
    const silt_source *common, *source; // `common` may be NULL
    gpu_field_set reads, writes;
    bool neighbors;
} gpu_kernel_desc;

typedef struct gpu_kernel {
    const gpu_kernel_desc *desc;
    gpu_pass pass;
    gpu_column_set inputs;
    gpu_column_set swapped;  // outputs that are also inputs, and so go to the back array
    gpu_column_set in_place; // scratch that is only written
} gpu_kernel;

void gpu_kernel_create(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params,
                       const gpu_kernel_desc *desc);
void gpu_kernel_run(const gpu_kernel *kernel, gpu_particles *particles, gpu_params *params);

#endif
