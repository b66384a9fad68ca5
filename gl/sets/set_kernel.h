// A solver's kernel that writes a set, assembled into passes: one that runs over the set, or a
// transfer into the lattice.
#pragma once

#include "gl/sim/kernel.h"
#include "lattice_build.h"
#include "trial.h"

void gpu_set_kernel_link(gpu_kernel *kernel, gpu_particles *particles, const gpu_params *params);
// Returns whether it has left reaction records.
bool gpu_set_kernel_run(gpu_kernel *kernel, gpu_particles *particles, gpu_params *params,
                        gpu_lattice *lattice, gpu_trial *trial, int level);
