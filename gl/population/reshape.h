// Moving particles out of the way of a collider that has changed shape. See reshape.glsl.
#pragma once

#include "gl/sim/services.h"

// The collider is in this row of the group's table, and any mesh that it had `before` is still in
// the geometry. Only particles within `reach` of its origin are tried. Waits for the GPU, and
// returns the furthest that one was moved.
float gpu_reshape(gpu_variants *variants, gpu_particles *particles, uint32_t row,
                  const gpu_collider *before, float reach);
