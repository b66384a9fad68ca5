// Contacts between the particles of two groups. See touch.glsl.
#pragma once

#include "gl/sim/services.h"
#include "sort.h"

#include <silt/scenery.h>

// Particles with links or elements keep their order, so others search a sorted copy of what a touch
// reads.
typedef struct gpu_sorted_copy {
    gpu_columns columns;
    gpu_neighbors neighbors;
    gpu_array contacts;
    gpu_sort sort;
} gpu_sorted_copy;

// One group's passes, which serve for any other that it touches.
typedef struct gpu_touch {
    gpu_pass *count;
    gpu_variants apply[2]; // without friction and restitution, and with
    gpu_sorted_copy copy;
} gpu_touch;

// The cells must be as wide as the largest radii of any two groups that touch, together.
void gpu_touch_sort(gpu_touch *touch, gpu_particles *particles, gpu_sort *sort);
// Both must have been sorted.
void gpu_touch_run(gpu_touch *a, gpu_particles *of_a, gpu_touch *b, gpu_particles *of_b,
                   const silt_touch_desc *desc);
void gpu_touch_free(gpu_context *gpu, gpu_touch *touch);
