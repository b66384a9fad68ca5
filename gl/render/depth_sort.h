// Particles from the furthest to the nearest.
#pragma once

#include "gl/sim/particles.h"
#include "pixel_pass.h"

typedef struct gpu_depth_sort {
    gpu_pass *keys, *merge;
    gpu_array order, order_back;
} gpu_depth_sort;

void gpu_depth_sort_run(gpu_depth_sort *sort, gpu_particles *particles, gpu_picture *picture);
void gpu_depth_sort_free(gpu_context *gpu, gpu_depth_sort *sort);
