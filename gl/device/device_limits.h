// What a device allows, or with SILT_DEVICE_MINIMUM_LIMITS what the specifications guarantee.
#pragma once

#include "context.h"

void gpu_read_limits(gpu_context *gpu);
