#include "reaction_records.h"

#include "base/list.h"

#include <stdlib.h>

#include "shaders/sim/gather_reactions.glsl.h"
#include "shaders/sim/sum_reactions.glsl.h"

enum { MOST_HELD = 8 };    // kernels of one group, each of which takes 64 bytes a particle
enum { SPARE_ROOM = 512 }; // particles, beyond twice those expected

static gpu_pass *compile_gather(gpu_context *gpu) {
    gpu_ports ports = {{{GPU_MARKS_IN}, {"result", GPU_OUT, GPU_UVEC4}}};
    for (int k = 0; k < GPU_REACTION_ARRAYS; k++) {
        gpu_add_port(&ports, "reaction", k, GPU_IN, GPU_VEC4);
    }
    text shader = {0};
    gpu_declare_selection(&shader);
    return gpu_pass_new(gpu, "gather reactions", &ports, &shader, &gather_reactions_glsl);
}

static void swap_records(gpu_held_reactions *held) {
    for (int k = 0; k < GPU_REACTION_ARRAYS; k++) {
        gpu_array_swap(&held->records[k], &held->particles->workspace.reactions[k]);
    }
}

void gpu_reactions_hold(gpu_reaction_reader *reader, gpu_particles *particles, const void *user) {
    gpu_context *gpu = particles->gpu;
    if (reader->count == reader->made) {
        if (!array_grow(&reader->held, &reader->capacity, reader->made + 1, sizeof *reader->held)) {
            silt_out_of_memory(sticky_slot(gpu->errors));
            return;
        }
        reader->held[reader->made++] = (gpu_held_reactions){0};
    }
    gpu_held_reactions *held = &reader->held[reader->count++];
    held->particles = particles;
    held->user = user;
    held->slots = particles->workspace.reacting;
    swap_records(held);
    gpu_select(gpu, &held->selection, GPU_SELECT_REACTIONS, &held->records[0], held->slots);
}

bool gpu_reactions_are_due(const gpu_reaction_reader *reader, const gpu_particles *particles) {
    size_t own = 0;
    for (size_t i = 0; i < reader->count; i++) {
        own += reader->held[i].particles == particles;
    }
    return own >= MOST_HELD;
}

// A kernel's part of the packed array is its count of particles, and then as many as have room.
static uint32_t texels_of(const gpu_held_reactions *held) {
    return 1 + GPU_REACTION_ARRAYS * held->room;
}

// Packs those from `first` on that fit in one array, and says where they end. Returns the array's
// contents, to be freed.
static char *read_packed(gpu_context *gpu, gpu_reaction_reader *reader, size_t first, size_t *end) {
    uint32_t texels = 0;
    for (*end = first; *end < reader->count; ++*end) {
        gpu_held_reactions *held = &reader->held[*end];
        uint32_t generous =
            gpu_min(2 * held->expected + SPARE_ROOM, (gpu->max_length - 1) / GPU_REACTION_ARRAYS);
        held->room = gpu_min(held->slots, generous > held->expected ? generous : held->expected);
        if (texels > 0 && texels + texels_of(held) > gpu->max_length) {
            break;
        }
        held->at = texels;
        texels += texels_of(held);
    }
    if (texels > reader->packed.length) { // with room to grow
        uint32_t spare = texels < gpu->max_length ? gpu_min(texels, gpu->max_length - texels) : 0;
        gpu_array_resize(gpu, &reader->packed, GPU_UVEC4, texels + spare, 0);
    }
    reader->gather = reader->gather ? reader->gather : compile_gather(gpu);
    for (gpu_held_reactions *held = reader->held + first; held < reader->held + *end; held++) {
        gpu_array *records = held->records;
        gpu_pass_run_range(gpu, reader->gather,
                           (gpu_array *[]){&held->selection.marks, &reader->packed, &records[0],
                                           &records[1], &records[2], &records[3]},
                           held->at, held->at + texels_of(held), (const uint32_t[4]){held->slots});
    }
    char *packed = allocate(gpu->errors, texels, GPU_TEXEL);
    gpu_array_read(gpu, &reader->packed, texels, packed);
    return packed;
}

// The host cannot know how many there are without waiting, so it reads more than it expects. What
// did not fit is still held, and is read again. The records are the same either way.
void gpu_reactions_read(gpu_context *gpu, gpu_reaction_reader *reader, gpu_reactions_fn *take) {
    for (size_t next = 0, end = 0; next < reader->count && gpu_ok(gpu);) {
        char *packed = read_packed(gpu, reader, next, &end);
        for (size_t i = next; i < end && gpu_ok(gpu); i++) {
            gpu_held_reactions *held = &reader->held[i];
            const char *own = packed + (size_t)held->at * GPU_TEXEL;
            uint32_t found = gpu_min(*(const uint32_t *)own, held->slots);
            uint32_t faded = held->expected - gpu_blocks(held->expected, 16);
            held->expected = found > faded ? found : faded;
            if (i == next && found <= held->room) {
                take(held->user, (const gpu_reaction *)(own + GPU_TEXEL),
                     (size_t)found * GPU_REACTION_ARRAYS * GPU_TEXEL / sizeof(gpu_reaction));
                next++;
            }
        }
        free(packed);
    }
    while (reader->count > 0) {
        swap_records(&reader->held[--reader->count]);
    }
}

void gpu_reaction_reader_free(gpu_context *gpu, gpu_reaction_reader *reader) {
    for (size_t i = 0; i < reader->made; i++) {
        gpu_arrays_free(gpu, reader->held[i].records, GPU_REACTION_ARRAYS);
        gpu_selection_free(gpu, &reader->held[i].selection);
    }
    free(reader->held);
    gpu_pass_delete(gpu, &reader->gather);
    gpu_array_free(gpu, &reader->packed);
    *reader = (gpu_reaction_reader){0};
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
            (const uint32_t[4]){particles->workspace.reacting, sums->lanes, rows[c] + 1, begun});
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
