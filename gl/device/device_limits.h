// What a device allows, or with SILT_DEVICE_MINIMUM_LIMITS what the specifications guarantee.
#ifndef GL_DEVICE_LIMITS_H
#define GL_DEVICE_LIMITS_H

#include "context.h"

void gpu_read_limits(gpu_context *gpu);

#endif
