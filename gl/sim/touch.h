// Contacts between the particles of two groups. See touch.glsl.
#ifndef GL_TOUCH_H
#define GL_TOUCH_H

#include "services.h"
#include "sort.h"

// One group's passes, which serve for any other that it touches.
typedef struct gpu_touch {
    gpu_particles *particles;
    gpu_particles *searched; // those, or a sorted copy if they have to keep their order
    gpu_sort *copy_sort;
    gpu_pass *count;
    gpu_variants apply;
} gpu_touch;

// The cells must be as wide as the largest radii of any two groups that touch, together.
void gpu_touch_sort(gpu_touch *touch, gpu_sort *sort);
// Both must have been sorted.
void gpu_touch_run(gpu_touch *a, gpu_touch *b);
void gpu_touch_free(gpu_touch *touch);

#endif
