// GPU time per pass.
#pragma once

#include "context.h"

void gpu_profile_begin(gpu_context *gpu);
// Charges the GPU's time since the previous mark to `name`, if a profile is being taken.
void gpu_profile_mark(gpu_context *gpu, const char *name);
void gpu_profile_add_bytes(gpu_context *gpu, double bytes); // to the next mark
void gpu_profile_end(gpu_context *gpu);
const silt_pass_time *gpu_profile_row(const gpu_context *gpu, size_t index);
void gpu_profile_free(gpu_context *gpu);
