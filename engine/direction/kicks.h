// Forces that need a particle's own past, a mesh or a field, and so are no part of `acceleration`.
// They change velocities between a solver's steps, each time for the half step on either side. That
// is Strang's splitting, and so is of second order.
#pragma once

#include "engine/particles/particle_set.h"
#include "engine/scenery/force.h"
#include "gl/population/kick.h"

typedef struct kicks {
    gpu_pass *passes[GPU_KICK_KINDS];
    gpu_block block;
    uint64_t homes_until; // the id that was next when homes were last noted
} kicks;

// At this time, which is the start of the frame or the end of one of its steps.
void kicks_apply(kicks *state, particle_set *set, scenery *owner, interval frame, double time);
void kicks_free(kicks *state, gpu_context *gpu);
