// What a collider's change of shape does to a group. It is no motion, and so supplies no energy.
#pragma once

#include "engine/scenery/binding.h"
#include "engine/scenery/collider.h"
#include "gl/population/reshape.h"
#include "supply.h"

// Displaced particles land on others, and a solver would turn that overlap into speed. So for some
// frames there is a limit to speed, as rigid-body engines have one for depenetration.
typedef struct displacement {
    double furthest;    // that a particle has been moved since the last frame, m
    double speed, fall; // the limit, and what gravity may have added to it since, m/s
    uint32_t frames;    // that the limit has yet to last, with the present one
    gpu_variants reshape;
    gpu_kernel limit_speed;
} displacement;

// Moves particles to the side of the collider that they were on. The binding must be selected.
void displacement_apply(displacement *state, scenery_binding *binding, particle_set *set,
                        const silt_collider *before, const silt_collider *after);
void displacement_begin_frame(displacement *state, const particle_set *set, const supply *given,
                              double seconds);
void displacement_end_step(displacement *state, particle_set *set);
void displacement_forget_passes(displacement *state, gpu_context *gpu);
void archive_displacement(archive *file, displacement *state);
