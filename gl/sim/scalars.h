// Scalars on the device: reducing what a kernel gave, and bringing the values to the host.
#pragma once

#include "sets.h"

// The elements that a kernel ran over.
typedef struct gpu_span {
    uint32_t count; // or on a lattice, the most that there may be
    int level;      // of the lattice; -1 for anything else
    // About how many there are. It fixes the order of the sums, so it is of the group's state
    // alone.
    uint32_t typical;
} gpu_span;

// The format of the array in which a kernel gives its terms of these scalars.
gpu_format gpu_terms_format(uint32_t written);
// Declares the accessors, and SILT_STORE_TERMS. They use the ports silt_scalars and silt_terms.
void gpu_declare_scalars(const gpu_sets_desc *desc, text *shader, uint32_t read, uint32_t written);
void gpu_scalars_reduce(gpu_context *gpu, gpu_sets *sets, uint32_t written, gpu_span span);

// Starts to read them back, so that `gpu_scalars_read` need not wait for more than is under way.
void gpu_scalars_send(gpu_context *gpu, gpu_sets *sets);
// Gives a scalar's value, and the one before.
void gpu_scalars_read(gpu_context *gpu, gpu_sets *sets, uint32_t scalar, float values[2]);
void gpu_scalars_write(gpu_context *gpu, gpu_sets *sets, uint32_t scalar, const float values[2]);
