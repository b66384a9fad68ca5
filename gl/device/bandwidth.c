#include "bandwidth.h"

#include "pass.h"
#include "profile.h"

#include "shaders/device/copy.glsl.h"

void gpu_measure_bandwidth(gpu_context *gpu) {
    static const gpu_ports ports = {{{"source", GPU_IN, GPU_VEC4}, {"result", GPU_OUT, GPU_VEC4}}};
    uint32_t count = gpu_min(gpu->info.software ? 1U << 21 : 1U << 23, gpu->max_length);
    gpu_pass *pass = gpu_pass_new(gpu, "copy", &ports, NULL, &copy_glsl);
    gpu_array arrays[2] = {0};
    for (int k = 0; k < 2; k++) {
        gpu_array_reserve(gpu, &arrays[k], GPU_VEC4, count, 0);
    }
    for (int run = 0; run < 8; run++) {
        if (run == 2) { // by when the memory is all mapped
            gpu_profile_begin(gpu);
        }
        gpu_pass_run(gpu, pass, (gpu_array *[]){&arrays[run % 2], &arrays[1 - run % 2]}, count,
                     NULL);
    }
    gpu_profile_end(gpu);
    gpu_arrays_free(gpu, arrays, 2);
    gpu_pass_delete(gpu, &pass);
}
