#include "reduce.h"

#include <math.h>

#include "shaders/sim/reduce.glsl.h"

// The host finishes the last blocks in double precision. None of them covers more than 2^24
// particles, so counts kept as floats are exact.
enum { FAN_IN = 32, HOST_BLOCKS = 64, MAX_CHANNELS = 5 };

// A reduction has channels of four numbers each. The first are summed, the rest maximised.
typedef struct channels {
    uint32_t sums, total;
    uint32_t argument;
} channels;

static const channels summary_channels = {2, 5, 0};
static const channels quantity_channels = {1, 2, 0};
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
    gpu_pass_delete(gpu, &reducer->fold);
    gpu_arrays_free(gpu, reducer->partials, 2);
    gpu_download_free(gpu, &reducer->pending);
}

static void begin(gpu_reducer *reducer, gpu_particles *particles, const gpu_pass *measure,
                  gpu_field_set fields, channels shape, gpu_download *download) {
    gpu_context *gpu = particles->gpu;
    gpu_array *arrays[GPU_MAX_PORTS] = {&reducer->partials[0]};
    gpu_list_fronts(&particles->columns, columns_for(particles, fields), arrays + 1);
    gpu_bind_world(particles, &particles->neighbors.grid);

    uint32_t count = particles->columns.slots;
    for (int level = 0; level == 0 || count > HOST_BLOCKS; level++) {
        uint32_t blocks = gpu_blocks(count, FAN_IN);
        if (level > 0) {
            arrays[1] = arrays[0];
            arrays[0] = &reducer->partials[level % 2];
        }
        gpu_array_reserve(gpu, arrays[0], GPU_VEC4, blocks * MAX_CHANNELS, 0);
        gpu_pass_run(gpu, level == 0 ? measure : reducer->fold, arrays, blocks * shape.total,
                     (const uint32_t[4]){count, blocks, shape.sums, shape.argument});
        count = blocks;
    }
    gpu_download_begin(gpu, download, arrays[0], count * shape.total);
}

static void end(gpu_context *gpu, const gpu_download *download, channels shape,
                double result[][4]) {
    float partials[MAX_CHANNELS * HOST_BLOCKS][4] = {0};
    gpu_download_end(gpu, download, partials);
    uint32_t blocks = download->count / shape.total;
    for (uint32_t channel = 0; channel < shape.total; channel++) {
        for (int lane = 0; lane < 4; lane++) {
            double value = partials[(size_t)channel * blocks][lane];
            for (uint32_t block = 1; block < blocks; block++) {
                double next = partials[channel * blocks + block][lane];
                value = channel < shape.sums ? value + next : fmax(value, next);
            }
            result[channel][lane] = value;
        }
    }
}

void gpu_summary_begin(gpu_reducer *reducer, gpu_particles *particles) {
    begin(reducer, particles, reducer->summary, summary_fields, summary_channels,
          &reducer->pending);
}

gpu_summary gpu_summary_end(gpu_reducer *reducer, gpu_particles *particles) {
    double r[MAX_CHANNELS][4];
    end(particles->gpu, &reducer->pending, summary_channels, r);
    gpu_summary summary = {.broken = (uint32_t)r[1][3], .loops_cut = r[4][1] > 0};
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

static void reduce_now(gpu_reducer *reducer, gpu_particles *particles, const gpu_pass *measure,
                       gpu_field_set fields, channels shape, double result[][4]) {
    gpu_download download = {0};
    begin(reducer, particles, measure, fields, shape, &download);
    end(particles->gpu, &download, shape, result);
    gpu_download_free(particles->gpu, &download);
}

gpu_sizes gpu_reduce_sizes(gpu_reducer *reducer, gpu_particles *particles, float radius) {
    gpu_field_set fields = GPU_FIELD(GPU_FIELD_RADIUS);
    reducer->sizes =
        reducer->sizes ? reducer->sizes : compile_measure(particles, "SIZES", fields, NULL);
    channels shape = quantity_channels;
    memcpy(&shape.argument, &radius, sizeof radius);
    double r[MAX_CHANNELS][4];
    reduce_now(reducer, particles, reducer->sizes, fields, shape, r);
    gpu_sizes sizes;
    for (int k = 0; k < 4; k++) {
        sizes.larger[k] = r[0][k];
        sizes.largest[k] = fmax(r[1][k], 0);
    }
    return sizes;
}

silt_spread gpu_reduce_quantity(gpu_reducer *reducer, gpu_particles *particles,
                                gpu_quantity quantity) {
    gpu_require_fresh(particles, GPU_FIELD(quantity.field), "a reduction");
    gpu_pass **pass = &reducer->quantities[quantity.field][quantity.component + 1];
    *pass = *pass ? *pass
                  : compile_measure(particles, "QUANTITY", GPU_FIELD(quantity.field), &quantity);
    double r[MAX_CHANNELS][4];
    reduce_now(reducer, particles, *pass, GPU_FIELD(quantity.field), quantity_channels, r);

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
