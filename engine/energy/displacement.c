#include "displacement.h"

// In radii: how far particles at rest may creep in a frame, and the least move that needs a limit.
static const double creep = 0.5, least_move = 0.05;
// The limit lasts long enough to creep several times as far as any was moved, and then to settle.
static const double creep_margin = 4, settling_frames = 10, most_frames = 120;

// What a plane or container forbids has no end.
static double reach_of(const silt_collider *collider) {
    bool endless = collider->solid.shape == GPU_SHAPE_PLANE || collider->solid.side < 0;
    return endless ? 1e30 : collider->reach;
}

void displacement_apply(displacement *state, scenery_binding *binding, particle_set *set,
                        const silt_collider *before, const silt_collider *after) {
    uint32_t row = 0;
    while (row < binding->colliders.count && binding->colliders.items[row] != after) {
        row++;
    }
    if (row == binding->colliders.count || set->data.columns.slots == 0 ||
        !(set->schema->uses & GPU_USES_COLLIDERS)) {
        return;
    }
    binding_update(binding, after->owner, set, 0);
    binding->revision = 0;
    gpu_collider was = collider_row(before);
    float furthest = gpu_reshape(&state->reshape, &set->data, row, &was,
                                 (float)fmax(reach_of(before), reach_of(after)));
    state->furthest = fmax(state->furthest, furthest);
    if (furthest > 0 && set->state != PARTICLES_ADDED) {
        particles_measure(set);
    }
}

void displacement_begin_frame(displacement *state, const particle_set *set, const supply *given,
                              double seconds) {
    const silt_stats *now = &set->summary.stats;
    state->frames -= state->frames > 0;
    if (now->count > 0 && state->furthest > least_move * now->min_radius) {
        double stride = creep * now->min_radius;
        double frames = settling_frames + creep_margin * state->furthest / stride;
        state->frames = (uint32_t)fmax(state->frames, fmin(frames, most_frames));
        state->speed = fmax(now->max_speed, stride / seconds);
        state->fall = 0;
    }
    state->furthest = 0;
    if (state->frames > 0) {
        double body_speed =
            given->body_mass > 0 ? sqrt(2 * given->body_energy / given->body_mass) : 0;
        double supplied = fmax(fmax(given->wind_speed, given->birth_speed),
                               2 * fmax(given->surface_speed, body_speed));
        state->speed = fmax(state->speed, supplied) + given->acceleration * seconds;
        state->fall += length(from_floats(set->data.globals->domain.gravity)) * seconds;
    }
}

void displacement_end_step(displacement *state, particle_set *set) {
    if (state->frames == 0) {
        return;
    }
    if (!state->limit_speed.desc) {
        gpu_kernel_create(&state->limit_speed, &set->data, &gpu_limit_speed);
    }
    const float limits[2] = {(float)state->speed, (float)state->fall};
    memcpy(&state->limit_speed.args[2], limits, sizeof limits);
    gpu_kernel_run(&state->limit_speed, &set->data, NULL);
}

void displacement_forget_passes(displacement *state, gpu_context *gpu) {
    gpu_variants_free(gpu, &state->reshape);
    gpu_variants_free(gpu, &state->limit_speed.variants);
    state->limit_speed.desc = NULL;
}

void archive_displacement(archive *file, displacement *state) {
    archive_numbers(file, &state->furthest, 1);
    archive_numbers(file, &state->speed, 1);
    archive_numbers(file, &state->fall, 1);
    archive_count(file, &state->frames);
}
