// The ellipsoids that a liquid's particles are drawn as. See fit_ellipsoids.glsl.
#pragma once

#include "gl/neighbors/sort.h"

// It has a grid of its own, so it serves any solver and changes nothing that the solver sees.
typedef struct gpu_anisotropy {
    gpu_sort sort;
    gpu_neighbors cells;
    gpu_pass *gather, *fit; // compiled on first use
    gpu_array sorted;
    gpu_array centres, diagonals, off_diagonals; // the first stands in for the first column
} gpu_anisotropy;

void gpu_anisotropy_find(gpu_anisotropy *shapes, gpu_particles *particles, const silt_stats *stats);
void gpu_anisotropy_free(gpu_context *gpu, gpu_anisotropy *shapes);
