#include "reaction_sums.h"

#include <stdlib.h>

#include "shaders/sim/sum_reactions.glsl.h"

// A collider's sums fill whole rows of a texture, so that each can be drawn alone.
enum { LANES_PER_ROW = GPU_TEXTURE_WIDTH / 2, PARTICLES_PER_LANE = 64, MOST_ROWS = 64 };

static gpu_pass *compile(gpu_context *gpu) {
    gpu_ports ports = {{{"before", GPU_IN, GPU_VEC4}, {"result", GPU_OUT, GPU_VEC4}}};
    for (int k = 0; k < GPU_HIT_ARRAYS; k++) {
        gpu_add_port(&ports, "hit", k, GPU_IN, GPU_VEC4);
    }
    return gpu_pass_new(gpu, "sum impulses", &ports, NULL, &sum_reactions_glsl);
}

void gpu_impulses_add(gpu_impulses *impulses, gpu_particles *particles, const uint32_t *rows,
                      uint32_t count) {
    gpu_context *gpu = particles->gpu;
    bool begun = impulses->lanes > 0;
    if (!begun) {
        impulses->lanes =
            LANES_PER_ROW *
            gpu_min(gpu_blocks(particles->slots, LANES_PER_ROW * PARTICLES_PER_LANE), MOST_ROWS);
    }
    uint32_t texels = 2 * impulses->lanes;
    impulses->add = impulses->add ? impulses->add : compile(gpu);
    gpu_array_reserve(gpu, &impulses->sums, GPU_VEC4, count * texels, 0);
    gpu_array_reserve(gpu, &impulses->back, GPU_VEC4, count * texels, 0);
    gpu_array *records = particles->hits;
    for (uint32_t c = 0; c < count; c++) {
        gpu_pass_run_range(
            gpu, impulses->add,
            (gpu_array *[]){&impulses->sums, &impulses->back, &records[0], &records[1], &records[2],
                            &records[3]},
            c * texels, (c + 1) * texels,
            (const uint32_t[4]){particles->slots, impulses->lanes, rows[c] + 1, begun});
    }
    gpu_array_swap(&impulses->sums, &impulses->back);
}

void gpu_impulses_send(gpu_context *gpu, gpu_impulses *impulses, uint32_t count) {
    gpu_download_begin(gpu, &impulses->pending, &impulses->sums, count * 2 * impulses->lanes);
    impulses->lanes = 0;
}

void gpu_impulses_take(gpu_context *gpu, gpu_impulses *impulses, uint32_t count,
                       double (*totals)[2][3]) {
    uint32_t texels = impulses->pending.count;
    float(*sums)[4] = allocate(gpu->errors, texels, sizeof *sums);
    gpu_download_end(gpu, &impulses->pending, sums);
    for (uint32_t i = 0; i < texels && gpu_ok(gpu); i++) {
        for (int axis = 0; axis < 3; axis++) {
            totals[i / (texels / count)][i % 2][axis] += sums[i][axis];
        }
    }
    impulses->pending.count = 0;
    free(sums);
}

void gpu_impulses_free(gpu_context *gpu, gpu_impulses *impulses) {
    gpu_pass_delete(gpu, &impulses->add);
    gpu_array_free(gpu, &impulses->sums);
    gpu_array_free(gpu, &impulses->back);
    gpu_download_free(gpu, &impulses->pending);
}
