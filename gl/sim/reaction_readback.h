// Reading back what the last kernel's particles gave to measured colliders.
#ifndef GL_REACTION_READBACK_H
#define GL_REACTION_READBACK_H

#include "gl/device/select.h"
#include "particles.h"

typedef struct gpu_hit {
    float impulse[3];
    float row; // 1 + the collider's; 0 in an unused record; negated in a shift
    float moment[3];
    float mass; // that took part
} gpu_hit;

typedef struct gpu_hits {
    gpu_selection selection;
    gpu_pass *gather;
    gpu_array packed;
} gpu_hits;

// Waits for the records, in order of slot. They are to be freed. NULL if there are none.
gpu_hit *gpu_hits_read(gpu_hits *hits, gpu_particles *particles, size_t *count);
void gpu_hits_free(gpu_context *gpu, gpu_hits *hits);

#endif
