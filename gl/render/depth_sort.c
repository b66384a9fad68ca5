#include "depth_sort.h"

#include "shaders/device/merge.glsl.h"
#include "shaders/render/depth_sort.glsl.h"

static gpu_pass *compile(gpu_context *gpu, bool keys) {
    gpu_ports ports = {{{"result", GPU_OUT, GPU_UVEC2}}};
    gpu_add_port(&ports, keys ? "silt_column0" : "movers", -1, GPU_IN, keys ? GPU_VEC4 : GPU_UVEC2);
    text shader = {0};
    if (keys) {
        text_add(&shader, "#define SILT_KEYS\n");
        gpu_declare_camera(&shader, 3);
    } else {
        gpu_include(&shader, &merge_glsl);
    }
    return gpu_pass_new(gpu, "draw order", &ports, &shader, &depth_sort_glsl);
}

void gpu_depth_sort_run(gpu_depth_sort *sort, gpu_particles *particles, gpu_picture *picture) {
    gpu_context *gpu = particles->gpu;
    sort->keys = sort->keys ? sort->keys : compile(gpu, true);
    sort->merge = sort->merge ? sort->merge : compile(gpu, false);
    gpu_array_reserve(gpu, &sort->order, GPU_UVEC2, particles->columns.capacity, 0);
    gpu_array_reserve(gpu, &sort->order_back, GPU_UVEC2, particles->columns.capacity, 0);
    gpu_block_bind(gpu, &picture->camera_block, GPU_BLOCK_CAMERA, &picture->eye,
                   sizeof picture->eye);
    gpu_pass_run(gpu, sort->keys, (gpu_array *[]){&sort->order, &particles->columns.at[0].front},
                 particles->columns.slots, NULL);
    for (uint32_t run = 1; run < particles->columns.slots; run *= 2) {
        gpu_pass_run(gpu, sort->merge, (gpu_array *[]){&sort->order_back, &sort->order},
                     particles->columns.slots, (const uint32_t[4]){run});
        gpu_array_swap(&sort->order, &sort->order_back);
    }
}

void gpu_depth_sort_free(gpu_context *gpu, gpu_depth_sort *sort) {
    gpu_pass_delete(gpu, &sort->keys);
    gpu_pass_delete(gpu, &sort->merge);
    gpu_array_free(gpu, &sort->order);
    gpu_array_free(gpu, &sort->order_back);
}
