// The particles that have left their anchors, and their own grid. See lists.h.
#pragma once

#include "sort.h"

typedef struct gpu_strays {
    gpu_pass *steps[3];
    uint32_t anchored; // slots

    // Fragment only.
    gpu_sort sort;
    gpu_array spare_anchors;

    // Compute only. Element `turn` of the extent is for a pass over the strays. The other extent is
    // left empty, for the particles that they disturb.
    gpu_cell_scan scan;
    gpu_array tickets, placed;
    gpu_array extent, disturbed_extent;
    uint32_t turn;
} gpu_strays;

void gpu_strays_free(gpu_context *gpu, gpu_strays *strays);
// Anchors every particle where it is.
void gpu_drop_anchors(gpu_strays *strays, gpu_particles *particles);
// Marks the strays' anchors, and fills in stray_start and stray_order.
void gpu_sort_strays(gpu_strays *strays, gpu_particles *particles);
