// The array that compute-only kernels count in. On a debugging device, each index into it is
// checked, and it has one more row, in which the kernel notes an index that is out of range.
#pragma once

#include "particles.h"

// `clears` says whether it starts from zero.
gpu_array *gpu_tally_prepare(gpu_particles *particles, bool clears);
// As gpu_include, for the source of a kernel that writes the tally.
void gpu_tally_include(const gpu_context *gpu, text *shader, const silt_source *source);
// How many of its elements are the kernel's, which that is given as its second argument.
uint32_t gpu_tally_size(const gpu_particles *particles);
// After that kernel has run: fails if it went out of range.
void gpu_tally_check(gpu_particles *particles, const char *kernel);
