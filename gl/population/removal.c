#include "removal.h"

#include "gl/device/backend.h"

#include "shaders/sim/removal.glsl.h"

void gpu_remove_ids(gpu_pass **pass, gpu_particles *particles, const uint32_t *ids,
                    uint32_t count) {
    static const gpu_ports ports = {{{"removed", GPU_IN, GPU_UINT},
                                     {"place", GPU_IN, GPU_VEC4},
                                     {"id", GPU_IN, GPU_UINT},
                                     {"result", GPU_OUT, GPU_VEC4}}};
    gpu_context *gpu = particles->gpu;
    *pass = *pass ? *pass : gpu_pass_new(gpu, "remove", &ports, NULL, &removal_glsl);
    gpu_array removed = {0};
    if (gpu_array_reserve(gpu, &removed, GPU_UINT, count, 0)) {
        gpu->backend->upload(gpu, &removed, 0, count, ids);
    }
    gpu_column_set place = gpu_columns_of(&particles->layout, GPU_FIELD(GPU_FIELD_RADIUS));
    gpu_column_set id = gpu_columns_of(&particles->layout, GPU_FIELD(GPU_FIELD_ID));
    gpu_array *arrays[4] = {&removed};
    gpu_list_backs(particles->gpu, &particles->columns, place,
                   gpu_list_fronts(&particles->columns, place | id, arrays + 1));
    gpu_pass_run(gpu, *pass, arrays, particles->columns.slots, (const uint32_t[4]){count});
    gpu_swap_columns(particles, place);
    gpu_array_free(gpu, &removed);
}
