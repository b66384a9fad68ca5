// Reductions over a group's living particles, summed in the same fixed order on both backends.
#pragma once

#include "accessors.h"

typedef struct gpu_reducer {
    gpu_pass *summary, *sizes, *fold;
    gpu_pass *quantities[GPU_MAX_FIELDS][4]; // by field and component; compiled on first use
    gpu_array partials[2];
    gpu_download pending; // the summary
} gpu_reducer;

typedef struct gpu_summary {
    silt_stats stats;
    uint32_t broken; // particles with a value that is not finite, or no size or mass
    bool loops_cut;
} gpu_summary;

void gpu_reducer_create(gpu_reducer *reducer, gpu_particles *particles);
void gpu_reducer_free(gpu_context *gpu, gpu_reducer *reducer);
// The GPU works on the summary between these two.
void gpu_summary_begin(gpu_reducer *reducer, gpu_particles *particles);
gpu_summary gpu_summary_end(gpu_reducer *reducer, gpu_particles *particles);
silt_spread gpu_reduce_quantity(gpu_reducer *reducer, gpu_particles *particles,
                                gpu_quantity quantity);

// For a half, a quarter, an eighth and a sixteenth of `radius`.
typedef struct gpu_sizes {
    double larger[4];  // how many particles are larger than that
    double largest[4]; // of the others; 0 if there are none
} gpu_sizes;

gpu_sizes gpu_reduce_sizes(gpu_reducer *reducer, gpu_particles *particles, float radius);
