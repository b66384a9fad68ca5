// A solver's parameters as the uniform block `param`.
#pragma once

#include "gl/device/program.h"

enum { GPU_MAX_PARAMS = 128 };

typedef struct gpu_params {
    const silt_param *table;
    uint32_t count;
    int dimensions;
    double values[GPU_MAX_PARAMS][3];
    gpu_block block;
} gpu_params;

void gpu_declare_params(const gpu_params *params, text *shader);
void gpu_bind_params(gpu_context *gpu, gpu_params *params);
