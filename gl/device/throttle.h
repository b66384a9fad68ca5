// Keeping the host only a little ahead of the GPU, so that work can be followed and stopped.
#pragma once

#include "context.h"

typedef struct gpu_throttle {
    gpu_fence fence;      // after the batch before this one
    uint32_t batch, done; // steps in this batch, less one; and so far
    double began;
} gpu_throttle;

// Counts a step. At the end of a batch of them, which is sized to take some tens of milliseconds,
// it waits for the batch before and returns true.
bool gpu_throttle_step(gpu_context *gpu, gpu_throttle *throttle);
