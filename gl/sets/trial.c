#include "trial.h"

#include "gl/sim/services.h"

#include "shaders/kernel/transform.glsl.h"
#include "shaders/kernel/trial.glsl.h"
#include "shaders/sets/sum_trial.glsl.h"

enum { RADIX = 64, MOST_LANES = 65536 }; // for all colliders together

static uint32_t rows_of(const gpu_particles *particles) {
    return (uint32_t)particles->scenery.sections[GPU_COLLIDERS].count;
}

static bool has_bodies(const gpu_particles *particles) {
    const gpu_scenery_table *table = &particles->scenery;
    bool found = false;
    for (uint32_t row = 0; row < rows_of(particles); row++) {
        found |=
            ((const gpu_collider *)table->texels[table->sections[GPU_COLLIDERS].at])[row].density >
            0;
    }
    return found;
}

void gpu_declare_trial_ports(uint32_t uses, gpu_ports *ports, text *shader) {
    if (uses & GPU_READS_TRIAL) {
        gpu_add_port(ports, "silt_trial", -1, GPU_IN, GPU_VEC4);
        text_add(shader, "#define SILT_READS_TRIAL\n");
    }
    if (uses & GPU_WRITES_TRIAL) {
        gpu_add_port(ports, "silt_tried", 0, GPU_OUT, GPU_VEC4);
        gpu_add_port(ports, "silt_tried", 1, GPU_OUT, GPU_VEC4);
        text_add(shader, "#define SILT_WRITES_TRIAL\n");
    }
}

void gpu_declare_trial(uint32_t uses, text *shader) {
    if (uses & (GPU_READS_TRIAL | GPU_WRITES_TRIAL)) {
        gpu_include(shader, &trial_glsl);
    }
}

gpu_array **gpu_list_trial(gpu_trial *trial, gpu_particles *particles, uint32_t uses,
                           uint32_t count, gpu_array **arrays) {
    if (uses & GPU_READS_TRIAL) {
        gpu_array_reserve_zeros(particles->gpu, &trial->sums, GPU_VEC4, 2 * rows_of(particles));
        *arrays++ = &trial->sums;
    }
    for (int k = 0; k < 2 && (uses & GPU_WRITES_TRIAL); k++) {
        gpu_array_reserve(particles->gpu, &trial->tried[k], GPU_VEC4, count, 0);
        *arrays++ = &trial->tried[k];
    }
    return arrays;
}

static void compile(gpu_trial *trial, const gpu_particles *particles) {
    static const gpu_ports first = {{{GPU_EXTENTS_IN},
                                     {"silt_table", GPU_IN, GPU_UVEC4},
                                     {"tried0", GPU_IN, GPU_VEC4},
                                     {"tried1", GPU_IN, GPU_VEC4},
                                     {"result", GPU_OUT, GPU_VEC4}}};
    static const gpu_ports later = {{{"lanes", GPU_IN, GPU_VEC4}, {"result", GPU_OUT, GPU_VEC4}}};
    text shader = {0};
    text_add(&shader, "#define SILT_FIRST_STAGE\n#define SILT_HAS_TABLE\n");
    gpu_declare_world(particles->globals, &shader);
    gpu_include(&shader, &transform_glsl);
    gpu_pass_delete(particles->gpu, &trial->first);
    trial->first = gpu_pass_new(particles->gpu, "sum trial", &first, &shader, &sum_trial_glsl);
    trial->later = gpu_pass_new(particles->gpu, "sum trial", &later, NULL, &sum_trial_glsl);
}

void gpu_trial_sum(gpu_trial *trial, gpu_particles *particles, gpu_span span) {
    gpu_context *gpu = particles->gpu;
    if (!has_bodies(particles)) {
        return;
    }
    if (!trial->later) {
        compile(trial, particles);
    }
    uint32_t runs = 2 * rows_of(particles);
    uint32_t lanes = gpu_min(span.typical / RADIX + 1, gpu_blocks(MOST_LANES / 2, runs));
    gpu_array_reserve(gpu, &particles->sets.map.extents, GPU_UVEC4, 1, 0);
    gpu_array_reserve(gpu, &trial->sums, GPU_VEC4, runs * lanes, 0);
    gpu_array_reserve(gpu, &trial->back, GPU_VEC4, runs * lanes, 0);
    gpu_pass_run(gpu, trial->first,
                 (gpu_array *[]){&particles->sets.map.extents, &particles->scenery.table,
                                 &trial->tried[0], &trial->tried[1], &trial->sums},
                 runs * lanes, (const uint32_t[4]){span.count, lanes, (uint32_t)span.level});
    for (; lanes > 1; lanes = gpu_blocks(lanes, RADIX)) {
        gpu_pass_run(gpu, trial->later, (gpu_array *[]){&trial->sums, &trial->back},
                     runs * gpu_blocks(lanes, RADIX),
                     (const uint32_t[4]){lanes, gpu_blocks(lanes, RADIX)});
        gpu_array_swap(&trial->sums, &trial->back);
    }
}

void gpu_trial_free(gpu_context *gpu, gpu_trial *trial) {
    gpu_arrays_free(gpu, trial->tried, SILT_COUNT(trial->tried));
    gpu_array_free(gpu, &trial->sums);
    gpu_array_free(gpu, &trial->back);
    gpu_pass_delete(gpu, &trial->first);
    gpu_pass_delete(gpu, &trial->later);
}
