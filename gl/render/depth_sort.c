#include "sprites.h"

#include "shaders/device/merge.glsl.h"
#include "shaders/render/depth_sort.glsl.h"

static gpu_pass *compile(gpu_context *gpu, bool keys) {
    gpu_ports ports = {{{"result", GPU_OUT, GPU_UVEC2}}};
    gpu_add_port(&ports, keys ? "silt_column0" : "movers", -1, GPU_IN, keys ? GPU_VEC4 : GPU_UVEC2);
    text shader = {0};
    if (keys) {
        text_add(&shader, "#define SILT_KEYS\n");
        gpu_declare_camera(&shader, false);
    } else {
        gpu_include(&shader, &merge_glsl);
    }
    gpu_pass *pass = gpu_pass_new(gpu, "draw order", &ports, &shader, &depth_sort_glsl);
    text_free(&shader);
    return pass;
}

void gpu_sprites_sort(gpu_sprites *sprites, gpu_picture *picture) {
    gpu_particles *particles = sprites->particles;
    gpu_context *gpu = particles->gpu;
    sprites->keys = sprites->keys ? sprites->keys : compile(gpu, true);
    sprites->merge = sprites->merge ? sprites->merge : compile(gpu, false);
    gpu_array_reserve(gpu, &sprites->order, GPU_UVEC2, particles->capacity, 0);
    gpu_array_reserve(gpu, &sprites->order_back, GPU_UVEC2, particles->capacity, 0);
    gpu_block_bind(gpu, &picture->camera_block, GPU_BLOCK_CAMERA, &picture->eye,
                   sizeof picture->eye);
    gpu_pass_run(gpu, sprites->keys, (gpu_array *[]){&sprites->order, &particles->columns[0].front},
                 particles->slots, NULL);
    for (uint32_t run = 1; run < particles->slots; run *= 2) {
        gpu_pass_run(gpu, sprites->merge, (gpu_array *[]){&sprites->order_back, &sprites->order},
                     particles->slots, (const uint32_t[4]){run});
        gpu_array_swap(&sprites->order, &sprites->order_back);
    }
}
