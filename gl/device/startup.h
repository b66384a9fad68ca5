// Making or borrowing a context, and choosing a backend for it.
#pragma once

#include "context.h"

bool gpu_open(gpu_context *gpu, sticky_error *errors, const silt_device_desc *desc,
              silt_error *error);
void gpu_close(gpu_context *gpu);
