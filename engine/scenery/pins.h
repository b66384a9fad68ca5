// Holding particles, letting them go, and carrying them with colliders. A particle's field `pinned`
// says which pin has it, so a checkpoint needs nothing more.
#pragma once

#include "collider.h"
#include "engine/particles/particle_set.h"

typedef struct pin_set {
    list all; // pin k marks its particles with -1 - k
    gpu_kernel_desc descs[2];
    gpu_kernel kernels[2];
    gpu_params params;
} pin_set;

bool pins_add(pin_set *pins, particle_set *set, const scenery *props, const silt_pin_desc *desc);
// Raises the expected speed to that of the carried. Returns whether any may move, or is let go in
// this frame or the last.
bool pins_predict(const pin_set *pins, const scenery *props, interval frame, silt_stats *expected);
// After the solver's step, which may be the first of its frame.
void pins_end_step(pin_set *pins, particle_set *set, const scenery *props, interval step,
                   bool is_first);
void pins_forget_passes(pin_set *pins, gpu_context *gpu);
void pins_free(pin_set *pins);
