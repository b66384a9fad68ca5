#include "diagnosis.h"

#include "snapshot.h"

#include <math.h>

static void report_broken(particle_set *set) {
    gpu_context *gpu = set->data.gpu;
    silt_snapshot *snapshot = snapshot_take(set, GPU_FIELD(GPU_FIELD_AGE) - 1);
    for (uint32_t i = 0; snapshot && i < silt_snapshot_count(snapshot) && gpu_ok(gpu); i++) {
        for (uint32_t f = GPU_FIELD_POSITION; f <= GPU_FIELD_MASS; f++) {
            const silt_field *field = &gpu_engine_fields[f];
            const float *values = silt_snapshot_field(snapshot, field->name);
            for (size_t k = 0, words = gpu_host_words(field); k < words; k++) {
                float value = values[i * words + k];
                if (!isfinite(value) || (words == 1 && value <= 0)) {
                    sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                                "group '%s' broke down in frame %u: the %s of particle %u is %g",
                                set->name, set->data.globals->frames, field->name,
                                ((const uint32_t *)silt_snapshot_field(snapshot, "id"))[i], value);
                }
            }
        }
    }
    silt_snapshot_destroy(snapshot);
    // A value too small for the GPU is zero there, and is not on the host.
    sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                "group '%s' broke down in frame %u: %u particles have no radius or mass", set->name,
                set->data.globals->frames, set->summary.broken);
}

bool particles_are_sound(particle_set *set) {
    gpu_context *gpu = set->data.gpu;
    const silt_stats *stats = &set->summary.stats;
    if (set->children.refusal.code != SILT_OK) {
        sticky_fail(gpu->errors, set->children.refusal.code, "%s", set->children.refusal.message);
    } else if (set->summary.loops_cut) {
        sticky_fail(gpu->errors, SILT_ERROR_LIMIT,
                    "group '%s', frame %u: a kernel passed the software renderer's limit of 65,535 "
                    "loop iterations, most likely because too many particles share a neighbourhood",
                    set->name, set->data.globals->frames);
    } else if (set->summary.broken && gpu_ok(gpu)) {
        report_broken(set);
    } else if (!isfinite(stats->mass + stats->kinetic_energy + stats->potential_energy)) {
        sticky_fail(gpu->errors, SILT_ERROR_UNSTABLE,
                    "group '%s', frame %u: its mass or energy is too large for 32-bit floats",
                    set->name, set->data.globals->frames);
    }
    return gpu_ok(gpu);
}

double particles_reduce(particle_set *set, const char *field, silt_reduction reduction) {
    int scalar = schema_find_scalar(set->schema, field);
    if (scalar >= 0) {
        float values[2];
        gpu_scalars_read(set->data.gpu, &set->data.sets, (uint32_t)scalar, values);
        return values[0];
    }
    int index = schema_find_field(set->schema, field);
    if (index < 0 || reduction > SILT_MAX || set->schema->fields[index].type == SILT_MATRIX) {
        sticky_fail(set->errors, SILT_ERROR_SOLVER, "the %s solver has no field '%s' to reduce",
                    set->schema->solver, field ? field : "");
        return 0;
    }
    if (index == GPU_FIELD_LIFETIME && !gpu_has_life(&set->data)) {
        return 0; // asking whether any can die does not make them age
    }
    particles_require(set, GPU_FIELD(index));
    silt_spread spread =
        gpu_reduce_quantity(&set->reducer, &set->data, (gpu_quantity){(uint32_t)index, -1});
    if (isnan(spread.sum) && sticky_ok(set->errors)) {
        snapshot_find_nan(set, GPU_FIELD(index));
    }
    const double results[] = {[SILT_SUM] = spread.sum,
                              [SILT_MEAN] = spread.mean,
                              [SILT_MIN] = spread.min,
                              [SILT_MAX] = spread.max};
    return results[reduction];
}
