#include "reaction_readback.h"

#include <stdlib.h>

#include "shaders/sim/gather_reactions.glsl.h"

static gpu_pass *compile(gpu_context *gpu) {
    gpu_ports ports = {{{GPU_MARKS_IN}, {"result", GPU_OUT, GPU_VEC4}}};
    for (int k = 0; k < GPU_HIT_ARRAYS; k++) {
        gpu_add_port(&ports, "hit", k, GPU_IN, GPU_VEC4);
    }
    text shader = {0};
    gpu_declare_selection(&shader);
    gpu_pass *pass = gpu_pass_new(gpu, "gather hits", &ports, &shader, &gather_reactions_glsl);
    text_free(&shader);
    return pass;
}

gpu_hit *gpu_hits_read(gpu_hits *hits, gpu_particles *particles, size_t *count) {
    gpu_context *gpu = particles->gpu;
    gpu_array *records = particles->hits;
    uint32_t texels = GPU_HIT_ARRAYS * gpu_select(gpu, &hits->selection, GPU_SELECT_HITS,
                                                  &records[0], particles->slots);
    *count = 0;
    if (texels == 0) {
        return NULL;
    }
    hits->gather = hits->gather ? hits->gather : compile(gpu);
    gpu_array_reserve(gpu, &hits->packed, GPU_VEC4, texels, 0);
    gpu_pass_run(gpu, hits->gather,
                 (gpu_array *[]){&hits->selection.marks, &hits->packed, &records[0], &records[1],
                                 &records[2], &records[3]},
                 texels, (const uint32_t[4]){particles->slots});
    gpu_hit *read = allocate(gpu->errors, texels, GPU_TEXEL);
    gpu_array_read(gpu, &hits->packed, texels, read);
    *count = gpu_ok(gpu) ? (size_t)texels * GPU_TEXEL / sizeof *read : 0;
    return read;
}

void gpu_hits_free(gpu_context *gpu, gpu_hits *hits) {
    gpu_selection_free(gpu, &hits->selection);
    gpu_pass_delete(gpu, &hits->gather);
    gpu_array_free(gpu, &hits->packed);
}
