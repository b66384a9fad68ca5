// Impulses that are only tried on dynamic bodies, and summed on the GPU. See trial.glsl.
#pragma once

#include "gl/sim/set_access.h"

typedef struct gpu_trial {
    gpu_array tried[2]; // each element's impulse and moment
    gpu_array sums, back;
    gpu_pass *first, *later;
} gpu_trial;

// These do nothing unless `uses` has a trial in it.
void gpu_declare_trial_ports(uint32_t uses, gpu_ports *ports, text *shader);
void gpu_declare_trial(uint32_t uses, text *shader); // after the services
gpu_array **gpu_list_trial(gpu_trial *trial, gpu_particles *particles, uint32_t uses,
                           uint32_t count, gpu_array **arrays);
// After a kernel that has written a trial.
void gpu_trial_sum(gpu_trial *trial, gpu_particles *particles, gpu_span span);
void gpu_trial_free(gpu_context *gpu, gpu_trial *trial);
