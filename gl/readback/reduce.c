#include "reduce.h"

#include <math.h>
#include <stdlib.h>

#include "shaders/sim/reduce.glsl.h"

// The host finishes the last blocks in double precision. None of them covers more than 2^24
// particles, so counts kept as floats are exact.
enum { FAN_IN = 32, HOST_BLOCKS = 64 };
enum { MOST_UNUSED = 8 }; // and then a follower is forgotten

static const gpu_field_set summary_fields = GPU_FIELD(GPU_FIELD_POSITION) |
                                            GPU_FIELD(GPU_FIELD_VELOCITY) |
                                            GPU_FIELD(GPU_FIELD_RADIUS) | GPU_FIELD(GPU_FIELD_MASS);

static gpu_column_set columns_for(const gpu_particles *particles, gpu_field_set fields) {
    return gpu_columns_of(&particles->layout, fields | GPU_FIELD(GPU_FIELD_RADIUS)) |
           gpu_guard_columns(&particles->columns);
}

// Compiles the first level.
static gpu_pass *compile_measure(gpu_particles *particles, const char *kind, gpu_field_set fields,
                                 const gpu_quantity *quantity) {
    gpu_ports ports = {{{"silt_result", GPU_OUT, GPU_VEC4}}};
    gpu_add_columns(&particles->columns, &ports, columns_for(particles, fields), GPU_IN);
    text shader = {0};
    text_add(&shader, "#define SILT_REDUCE_%s\n", kind);
    if (particles->columns.loop_guard >= 0) {
        text_add(&shader, "#define SILT_CUT_COLUMN silt_column%d\n", particles->columns.loop_guard);
    }
    gpu_declare_world(particles->globals, &shader);
    gpu_declare_getters(particles, &shader, fields);
    if (quantity) {
        gpu_declare_quantity(particles, &shader, *quantity);
    }
    return gpu_pass_new(particles->gpu, "reduce", &ports, &shader, &reduce_glsl);
}

void gpu_reducer_create(gpu_reducer *reducer, gpu_particles *particles) {
    static const gpu_ports fold_ports = {
        {{"silt_result", GPU_OUT, GPU_VEC4}, {"silt_partial", GPU_IN, GPU_VEC4}}};
    *reducer = (gpu_reducer){0};
    reducer->summary = compile_measure(particles, "SUMMARY", summary_fields, NULL);
    reducer->fold = gpu_pass_new(particles->gpu, "reduce", &fold_ports, NULL, &reduce_glsl);
}

void gpu_reducer_free(gpu_context *gpu, gpu_reducer *reducer) {
    for (size_t f = 0; f < GPU_MAX_FIELDS; f++) {
        for (size_t component = 0; component < 4; component++) {
            gpu_pass_delete(gpu, &reducer->quantities[f][component]);
        }
    }
    gpu_pass_delete(gpu, &reducer->summary);
    gpu_pass_delete(gpu, &reducer->sizes);
    gpu_pass_delete(gpu, &reducer->speeds);
    gpu_pass_delete(gpu, &reducer->fold);
    gpu_arrays_free(gpu, reducer->partials, 2);
    gpu_array_free(gpu, &reducer->last_level);
    gpu_download_free(gpu, &reducer->with_summary.download);
    gpu_download_free(gpu, &reducer->latest.download);
}

static uint32_t span_of(const gpu_columns *columns) {
    return columns->slots + columns->unfilled;
}

// Leaves each channel's blocks in the last level, from element `at`.
static void run_levels(gpu_reducer *reducer, gpu_particles *particles,
                       const gpu_reduction *reduction, uint32_t at) {
    gpu_context *gpu = particles->gpu;
    gpu_array *arrays[GPU_MAX_PORTS] = {0};
    gpu_list_fronts(&particles->columns, columns_for(particles, reduction->fields), arrays + 1);
    uint32_t count = particles->columns.slots;
    for (int level = 0; level == 0 || count > HOST_BLOCKS; level++) {
        uint32_t blocks = gpu_blocks(level == 0 ? span_of(&particles->columns) : count, FAN_IN);
        bool last = blocks <= HOST_BLOCKS;
        arrays[1] = level > 0 ? arrays[0] : arrays[1];
        arrays[0] = last ? &reducer->last_level : &reducer->partials[level % 2];
        if (!last) {
            gpu_array_reserve(gpu, arrays[0], GPU_VEC4, blocks * GPU_MAX_CHANNELS, 0);
        }
        uint32_t first = last ? at : 0;
        gpu_pass_run_range(
            gpu, level == 0 ? reduction->measure : reducer->fold, arrays, first,
            first + blocks * reduction->channels,
            (const uint32_t[4]){count, blocks, reduction->sums, reduction->argument});
        count = blocks;
    }
}

static void begin(gpu_reducer *reducer, gpu_particles *particles, gpu_reduction leader,
                  gpu_reduction_batch *batch, gpu_array *rider) {
    gpu_context *gpu = particles->gpu;
    const gpu_columns *columns = &particles->columns;
    batch->reductions[0] = leader;
    batch->count = 1;
    uint32_t channels = leader.channels;
    for (size_t i = 0; i < GPU_MAX_FOLLOWERS && leader.measure; i++) {
        gpu_follower *follower = &reducer->followers[i];
        if (follower->leader != leader.measure) {
            continue;
        }
        if (follower->unused++ == MOST_UNUSED) {
            follower->leader = NULL;
        } else if (!(gpu_columns_of(&particles->layout, follower->reduction.fields) &
                     columns->expired)) {
            batch->reductions[batch->count++] = follower->reduction;
            channels += follower->reduction.channels;
        }
    }
    batch->revision = columns->revision;
    batch->slots = batch->blocks = span_of(columns);
    do {
        batch->blocks = gpu_blocks(batch->blocks, FAN_IN);
    } while (batch->blocks > HOST_BLOCKS);

    uint32_t length = channels * batch->blocks;
    gpu_array_reserve(gpu, &reducer->last_level, GPU_VEC4, length + 1, 0);
    gpu_bind_world(particles, &particles->neighbors.grid);
    for (uint32_t i = 0, at = 0; i < batch->count; i++) {
        run_levels(reducer, particles, &batch->reductions[i], at);
        at += batch->reductions[i].channels * batch->blocks;
    }
    if (rider) { // as the sum of one
        gpu_pass_run_range(gpu, reducer->fold, (gpu_array *[]){&reducer->last_level, rider}, length,
                           length + 1, (const uint32_t[4]){1, 1, 1});
    }
    gpu_download_begin(gpu, &batch->download, &reducer->last_level, length + (rider != NULL));
    batch->pending = true;
    batch->count = gpu_ok(gpu) ? batch->count : 0;
}

// After a failure the batch is empty, and its results are zeros.
static void end(gpu_context *gpu, gpu_reduction_batch *batch) {
    if (!batch->pending) {
        return;
    }
    batch->pending = false;
    memset(batch->results, 0, sizeof batch->results);
    float(*partials)[4] = allocate(gpu->errors, batch->download.count, sizeof *partials);
    gpu_download_end(gpu, &batch->download, partials);
    batch->count = gpu_ok(gpu) ? batch->count : 0;
    size_t at = 0;
    for (uint32_t i = 0; i < batch->count && batch->blocks > 0; i++) {
        const gpu_reduction *reduction = &batch->reductions[i];
        for (uint32_t channel = 0; channel < reduction->channels; channel++, at += batch->blocks) {
            for (int lane = 0; lane < 4; lane++) {
                double value = partials[at][lane];
                for (uint32_t block = 1; block < batch->blocks; block++) {
                    double next = partials[at + block][lane];
                    value = channel < reduction->sums ? value + next : fmax(value, next);
                }
                batch->results[i][channel][lane] = value;
            }
        }
    }
    for (int lane = 0; lane < 4; lane++) {
        batch->rider[lane] = batch->count && at < batch->download.count ? partials[at][lane] : 0;
    }
    free(partials);
}

void gpu_summary_begin(gpu_reducer *reducer, gpu_particles *particles, gpu_array *rider) {
    gpu_reduction summary = {reducer->summary, summary_fields, 2, GPU_MAX_CHANNELS, 0};
    begin(reducer, particles, summary, &reducer->with_summary, rider);
}

gpu_summary gpu_summary_end(gpu_reducer *reducer, gpu_particles *particles) {
    end(particles->gpu, &reducer->with_summary);
    double(*r)[4] = reducer->with_summary.results[0];
    gpu_summary summary = {.broken = (uint32_t)r[1][3], .loops_cut = r[4][1] > 0};
    memcpy(summary.rider, reducer->with_summary.rider, sizeof summary.rider);
    if (r[0][0] > 0) {
        summary.stats = (silt_stats){.count = (uint32_t)r[0][0],
                                     .mass = r[0][1],
                                     .kinetic_energy = r[0][2],
                                     .potential_energy = r[0][3],
                                     .momentum = {r[1][0], r[1][1], r[1][2]},
                                     .max_position = {r[2][0], r[2][1], r[2][2]},
                                     .max_radius = r[2][3],
                                     .min_position = {-r[3][0], -r[3][1], -r[3][2]},
                                     .min_radius = -r[3][3],
                                     .max_speed = r[4][0],
                                     .max_mass = r[4][2],
                                     .min_mass = -r[4][3]};
    }
    return summary;
}

static bool is_current(const gpu_reduction_batch *batch, const gpu_columns *columns) {
    return batch->count > 0 && batch->revision == columns->revision &&
           batch->slots == span_of(columns);
}

// One that finds the table full only goes on costing a wait of its own.
static void note_follower(gpu_reducer *reducer, const gpu_pass *leader, gpu_reduction reduction) {
    gpu_follower *entry = NULL;
    for (size_t i = 0; i < GPU_MAX_FOLLOWERS; i++) {
        gpu_follower *follower = &reducer->followers[i];
        if (follower->leader == leader && follower->reduction.measure == reduction.measure) {
            entry = follower;
            break;
        }
        entry = entry || follower->leader ? entry : follower;
    }
    if (entry && leader != reduction.measure) {
        *entry = (gpu_follower){leader, reduction, 0};
    }
}

// `result` has four numbers for each channel.
static void reduce_now(gpu_reducer *reducer, gpu_particles *particles, gpu_reduction wanted,
                       void *result) {
    size_t size = sizeof(double[4]) * wanted.channels;
    gpu_reduction_batch *batches[] = {&reducer->with_summary, &reducer->latest};
    bool noted = false;
    for (size_t b = 0; b < SILT_COUNT(batches) && gpu_ok(particles->gpu); b++) {
        gpu_reduction_batch *batch = batches[b];
        if (!is_current(batch, &particles->columns)) {
            continue;
        }
        if (!noted) {
            note_follower(reducer, batch->reductions[0].measure, wanted);
            noted = true;
        }
        // The summary is left for gpu_summary_end, which must learn of a failure to read it.
        for (uint32_t i = 0; i < batch->count && !batch->pending; i++) {
            if (batch->reductions[i].measure == wanted.measure &&
                batch->reductions[i].argument == wanted.argument) {
                memcpy(result, batch->results[i], size);
                return;
            }
        }
    }
    begin(reducer, particles, wanted, &reducer->latest, NULL);
    end(particles->gpu, &reducer->latest);
    memcpy(result, reducer->latest.results[0], size);
}

gpu_sizes gpu_reduce_sizes(gpu_reducer *reducer, gpu_particles *particles, float radius) {
    gpu_field_set fields = GPU_FIELD(GPU_FIELD_RADIUS);
    reducer->sizes =
        reducer->sizes ? reducer->sizes : compile_measure(particles, "SIZES", fields, NULL);
    uint32_t bits = 0;
    memcpy(&bits, &radius, sizeof radius);
    double r[2][4];
    reduce_now(reducer, particles, (gpu_reduction){reducer->sizes, fields, 1, 2, bits}, r);
    gpu_sizes sizes;
    for (int k = 0; k < 4; k++) {
        sizes.larger[k] = r[0][k];
        sizes.largest[k] = fmax(r[1][k], 0);
    }
    return sizes;
}

void gpu_reduce_speeds(gpu_reducer *reducer, gpu_particles *particles, double faster[GPU_OCTAVES]) {
    gpu_field_set fields = GPU_FIELD(GPU_FIELD_VELOCITY) | GPU_FIELD(GPU_FIELD_RADIUS);
    reducer->speeds =
        reducer->speeds ? reducer->speeds : compile_measure(particles, "SPEEDS", fields, NULL);
    reduce_now(reducer, particles,
               (gpu_reduction){reducer->speeds, fields, GPU_OCTAVES / 4, GPU_OCTAVES / 4,
                               (uint32_t)GPU_LEAST_OCTAVE},
               faster);
}

silt_spread gpu_reduce_quantity(gpu_reducer *reducer, gpu_particles *particles,
                                gpu_quantity quantity) {
    gpu_require_fresh(particles, GPU_FIELD(quantity.field), "a reduction");
    gpu_pass **pass = &reducer->quantities[quantity.field][quantity.component + 1];
    *pass = *pass ? *pass
                  : compile_measure(particles, "QUANTITY", GPU_FIELD(quantity.field), &quantity);
    double r[2][4];
    reduce_now(reducer, particles, (gpu_reduction){*pass, GPU_FIELD(quantity.field), 1, 2, 0}, r);

    double count = r[0][0];
    if (count == 0) {
        return (silt_spread){0};
    }
    double offset = r[0][2] / count;
    return (silt_spread){.sum = r[0][1],
                         .mean = r[0][1] / count,
                         .deviation = sqrt(fmax(0, r[0][3] / count - offset * offset)),
                         .min = -r[1][1],
                         .max = r[1][0]};
}
