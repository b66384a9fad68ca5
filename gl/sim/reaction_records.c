#include "reaction_records.h"

#include <stdlib.h>

#include "shaders/sim/gather_reactions.glsl.h"
#include "shaders/sim/sum_reactions.glsl.h"

static gpu_pass *compile_gather(gpu_context *gpu) {
    gpu_ports ports = {{{GPU_MARKS_IN}, {"result", GPU_OUT, GPU_VEC4}}};
    for (int k = 0; k < GPU_REACTION_ARRAYS; k++) {
        gpu_add_port(&ports, "reaction", k, GPU_IN, GPU_VEC4);
    }
    text shader = {0};
    gpu_declare_selection(&shader);
    return gpu_pass_new(gpu, "gather reactions", &ports, &shader, &gather_reactions_glsl);
}

gpu_reaction *gpu_reactions_read(gpu_reaction_reader *reader, gpu_particles *particles,
                                 size_t *count) {
    gpu_context *gpu = particles->gpu;
    gpu_array *records = particles->workspace.reactions;
    uint32_t texels =
        GPU_REACTION_ARRAYS * gpu_select(gpu, &reader->selection, GPU_SELECT_REACTIONS, &records[0],
                                         particles->columns.slots);
    *count = 0;
    if (texels == 0) {
        return NULL;
    }
    reader->gather = reader->gather ? reader->gather : compile_gather(gpu);
    gpu_array_reserve(gpu, &reader->packed, GPU_VEC4, texels, 0);
    gpu_pass_run(gpu, reader->gather,
                 (gpu_array *[]){&reader->selection.marks, &reader->packed, &records[0],
                                 &records[1], &records[2], &records[3]},
                 texels, (const uint32_t[4]){particles->columns.slots});
    gpu_reaction *read = allocate(gpu->errors, texels, GPU_TEXEL);
    gpu_array_read(gpu, &reader->packed, texels, read);
    *count = gpu_ok(gpu) ? (size_t)texels * GPU_TEXEL / sizeof *read : 0;
    return read;
}

void gpu_reaction_reader_free(gpu_context *gpu, gpu_reaction_reader *reader) {
    gpu_selection_free(gpu, &reader->selection);
    gpu_pass_delete(gpu, &reader->gather);
    gpu_array_free(gpu, &reader->packed);
}

// A collider's sums fill whole rows of a texture, so that each can be drawn alone.
enum { LANES_PER_ROW = GPU_TEXTURE_WIDTH / 2, PARTICLES_PER_LANE = 64, MOST_ROWS = 64 };

static gpu_pass *compile_sum(gpu_context *gpu) {
    gpu_ports ports = {{{"before", GPU_IN, GPU_VEC4}, {"result", GPU_OUT, GPU_VEC4}}};
    for (int k = 0; k < GPU_REACTION_ARRAYS; k++) {
        gpu_add_port(&ports, "reaction", k, GPU_IN, GPU_VEC4);
    }
    return gpu_pass_new(gpu, "sum impulses", &ports, NULL, &sum_reactions_glsl);
}

void gpu_reaction_sums_add(gpu_reaction_sums *sums, gpu_particles *particles, const uint32_t *rows,
                           uint32_t count) {
    gpu_context *gpu = particles->gpu;
    bool begun = sums->lanes > 0;
    if (!begun) {
        sums->lanes = LANES_PER_ROW * gpu_min(gpu_blocks(particles->columns.slots,
                                                         LANES_PER_ROW * PARTICLES_PER_LANE),
                                              MOST_ROWS);
    }
    uint32_t texels = 2 * sums->lanes;
    sums->add = sums->add ? sums->add : compile_sum(gpu);
    gpu_array_reserve(gpu, &sums->front, GPU_VEC4, count * texels, 0);
    gpu_array_reserve(gpu, &sums->back, GPU_VEC4, count * texels, 0);
    gpu_array *records = particles->workspace.reactions;
    for (uint32_t c = 0; c < count; c++) {
        gpu_pass_run_range(
            gpu, sums->add,
            (gpu_array *[]){&sums->front, &sums->back, &records[0], &records[1], &records[2],
                            &records[3]},
            c * texels, (c + 1) * texels,
            (const uint32_t[4]){particles->columns.slots, sums->lanes, rows[c] + 1, begun});
    }
    gpu_array_swap(&sums->front, &sums->back);
}

void gpu_reaction_sums_send(gpu_context *gpu, gpu_reaction_sums *sums, uint32_t count) {
    gpu_download_begin(gpu, &sums->pending, &sums->front, count * 2 * sums->lanes);
    sums->lanes = 0;
}

void gpu_reaction_sums_take(gpu_context *gpu, gpu_reaction_sums *sums, uint32_t count,
                            double (*totals)[2][3]) {
    uint32_t texels = sums->pending.count;
    float(*read)[4] = allocate(gpu->errors, texels, sizeof *read);
    gpu_download_end(gpu, &sums->pending, read);
    for (uint32_t i = 0; i < texels && gpu_ok(gpu); i++) {
        for (int axis = 0; axis < 3; axis++) {
            totals[i / (texels / count)][i % 2][axis] += read[i][axis];
        }
    }
    sums->pending.count = 0;
    free(read);
}

void gpu_reaction_sums_free(gpu_context *gpu, gpu_reaction_sums *sums) {
    gpu_pass_delete(gpu, &sums->add);
    gpu_array_free(gpu, &sums->front);
    gpu_array_free(gpu, &sums->back);
    gpu_download_free(gpu, &sums->pending);
}
