// A solver's kernel that `spawns`, assembled into a pass over the children of a litter.
#pragma once

#include "brood.h"
#include "gl/sim/kernel.h"

void gpu_child_kernel_link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params);
// Begins a litter with the counts that the kernel names.
void gpu_child_kernel_count(const gpu_kernel *kernel, gpu_particles *particles, gpu_brood *brood);
// Once they are added up.
void gpu_child_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params,
                          gpu_brood *brood, uint32_t first_id);
