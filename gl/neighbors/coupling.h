// Two groups that one of their solvers couples. Each is sorted by index into a grid of the pair's
// own, so neither's order or cells are disturbed.
#pragma once

#include "gl/sim/kernel.h"
#include "sort.h"

typedef struct gpu_coupling_side {
    gpu_neighbors cells;
    gpu_sort sort;
    uint64_t placement; // when it was sorted
} gpu_coupling_side;

typedef struct gpu_coupling {
    gpu_coupling_side ours, theirs;
    gpu_variants move_peers;
} gpu_coupling;

// A coupling starts as zeros. Once freed it may be used again.
void gpu_coupling_free(gpu_context *gpu, gpu_coupling *coupling);
void gpu_coupling_plan(gpu_coupling *coupling, gpu_grid grid);

// Between these, the kernels of `own` may use its peer. The peers' set starts with nothing in it.
void gpu_coupling_begin(gpu_coupling *coupling, gpu_particles *own, gpu_particles *peer);
void gpu_coupling_end(gpu_particles *own);
// Before and after each such kernel: sorts whom it will visit, and moves the peers as it has asked.
void gpu_coupling_prepare(gpu_coupling *coupling, gpu_particles *own,
                          const gpu_kernel_desc *kernel);
void gpu_coupling_finish(gpu_coupling *coupling, gpu_particles *own, const gpu_kernel_desc *kernel);
