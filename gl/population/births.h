// Making particles on the GPU, from the emitters and batches of the group's scenery.
#pragma once

#include "gl/sim/services.h"

// Appends `count` particles, numbered from `first_id`. The group's life column must be awake,
// and the device must have room for them.
void gpu_spawn(gpu_variants *variants, gpu_particles *particles, uint32_t batches, uint32_t count,
               uint32_t first_id);
