// Summing hit records on the GPU through a frame, for measured colliders that need no answer in it.
#ifndef GL_REACTION_SUMS_H
#define GL_REACTION_SUMS_H

#include "particles.h"

typedef struct gpu_impulses {
    gpu_pass *add;
    gpu_array sums, back; // for each collider, `lanes` impulses and moments
    uint32_t lanes;       // 0 until something is added in this frame
    gpu_download pending;
} gpu_impulses;

// Adds the last kernel's records for the colliders in these rows, which are the same all frame.
void gpu_impulses_add(gpu_impulses *impulses, gpu_particles *particles, const uint32_t *rows,
                      uint32_t count);
// Ends the frame, and starts to read the sums back.
void gpu_impulses_send(gpu_context *gpu, gpu_impulses *impulses, uint32_t count);
// Waits for each collider's impulse and moment, and adds them to `totals`.
void gpu_impulses_take(gpu_context *gpu, gpu_impulses *impulses, uint32_t count,
                       double (*totals)[2][3]);
void gpu_impulses_free(gpu_context *gpu, gpu_impulses *impulses);

#endif
