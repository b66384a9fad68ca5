// Contacts between the particles of two groups. See touch.glsl.
#ifndef GL_TOUCH_H
#define GL_TOUCH_H

#include "services.h"

// One group's passes, which serve for any other that it touches.
typedef struct gpu_touch {
    gpu_particles *particles;
    gpu_pass *count;
    gpu_variants apply;
} gpu_touch;

// Both groups must be sorted, in cells as wide as their two largest radii together.
void gpu_touch_run(gpu_touch *a, gpu_touch *b);
void gpu_touch_free(gpu_touch *touch);

#endif
