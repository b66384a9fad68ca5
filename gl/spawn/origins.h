// Where each of a group's particles began the frame, for the sub-emitters that it is a parent to.
#pragma once

#include "gl/sim/particles.h"

typedef struct gpu_origins {
    uint32_t column; // the first of two, or 0 until they are needed; see origins.glsl
    gpu_pass *pass;
} gpu_origins;

// Notes them for every slot, as a frame begins. Those from `first_new_id` on are traced back to
// their births, if they are no older than `eldest`.
void gpu_origins_note(gpu_origins *origins, gpu_particles *particles, uint32_t first_new_id,
                      double eldest);
// And for those just born, from the slot `first` on, at this time from the frame's start.
void gpu_origins_note_born(gpu_origins *origins, gpu_particles *particles, uint32_t first,
                           double now);
