// Taking the context for a call, and handing it back.
#pragma once

#include "context.h"

// Every use of the context sits between these two, which may nest. gpu_leave reports and clears any
// failure.
void gpu_enter(gpu_context *gpu);
bool gpu_leave(gpu_context *gpu, silt_error *error);
