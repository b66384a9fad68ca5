// What a device allows, or with SILT_DEVICE_MINIMUM_LIMITS what the specifications guarantee.
#pragma once

#include "context.h"

// The most invocations in a work group, as a power of two. It needs OpenGL 4.3.
uint32_t gpu_max_group(const gpu_context *gpu);
void gpu_read_limits(gpu_context *gpu);
