// Compute only: from the number of particles in each cell to each cell's first slot.
#pragma once

#include "gl/device/pass.h"

typedef struct gpu_cell_scan {
    gpu_pass *total, *scan; // compiled on first use
    gpu_array counts, totals;
} gpu_cell_scan;

// Returns the counts, which are zeros, for a pass to add to. Element `cells` is for the removed.
gpu_array *gpu_cell_scan_begin(gpu_context *gpu, gpu_cell_scan *scan, uint32_t cells);
void gpu_cell_scan_end(gpu_context *gpu, gpu_cell_scan *scan, uint32_t cells, gpu_array *starts);
void gpu_cell_scan_free(gpu_context *gpu, gpu_cell_scan *scan);
