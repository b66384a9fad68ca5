// How much room a group's particles have.
#include "particles.h"

#include "gl/device/backend.h"

#include <stdlib.h>

// Room is given back after this many simulated seconds in which at most a quarter of it was used.
static const double low_spell = 10;

static uint32_t power_of_two_for(const gpu_particles *particles, uint32_t slots) {
    uint32_t capacity = GPU_TEXTURE_WIDTH;
    while (capacity < slots) {
        capacity *= 2;
    }
    return gpu_min(capacity, particles->gpu->info.max_particles);
}

void gpu_particles_resize(gpu_particles *particles, uint32_t capacity) {
    for (uint32_t c = 0; c < particles->column_count; c++) {
        gpu_column *column = &particles->columns[c];
        if (gpu_awake_columns(particles) & GPU_COLUMN(c)) {
            gpu_array_resize(particles->gpu, &column->front, column->format, capacity,
                             particles->slots);
            gpu_array_free(particles->gpu, &column->back);
        }
    }
    gpu_particles_free_temporaries(particles);
    // After a failure, some arrays have the old size and some the new.
    particles->capacity =
        gpu_ok(particles->gpu) ? capacity : gpu_min(capacity, particles->capacity);
}

void gpu_particles_reserve(gpu_particles *particles, uint32_t slots) {
    if (slots > particles->capacity) {
        gpu_particles_resize(particles, power_of_two_for(particles, slots));
    }
}

bool gpu_particles_have_room(const gpu_particles *particles, uint32_t count) {
    gpu_context *gpu = particles->gpu;
    unsigned long long slots = (unsigned long long)particles->slots + count;
    return slots <= gpu->info.max_particles ||
           sticky_fail(
               gpu->errors, SILT_ERROR_LIMIT,
               "%llu particles are too many: on this device the %s backend holds %u in a group",
               slots, gpu->backend->name, gpu->info.max_particles);
}

void gpu_particles_count_in(gpu_particles *particles, uint32_t count) {
    if (gpu_ok(particles->gpu)) {
        particles->slots += count;
        particles->alive += count;
        particles->sorted = false;
    }
}

bool gpu_particles_trim(gpu_particles *particles) {
    double now = particles->world->time;
    particles->low_peak =
        particles->slots > particles->low_peak ? particles->slots : particles->low_peak;
    uint32_t enough = power_of_two_for(particles, 2 * particles->low_peak);
    bool low = enough <= particles->capacity / 2;
    bool shrinks = low && now - particles->low_since >= low_spell;
    if (shrinks) {
        gpu_particles_resize(particles, enough);
    }
    if (shrinks || !low) {
        particles->low_since = now;
        particles->low_peak = 0;
    }
    return shrinks;
}

static bool fill_with_zeros(gpu_particles *particles, gpu_column *column) {
    gpu_context *gpu = particles->gpu;
    gpu_array_reserve(gpu, &column->front, column->format, particles->capacity, 0);
    void *zeros = allocate(gpu->errors, particles->slots, GPU_TEXEL);
    if (gpu_ok(gpu)) {
        gpu->backend->upload(gpu, &column->front, 0, particles->slots, zeros);
    }
    free(zeros);
    return gpu_ok(gpu);
}

void gpu_particles_wake(gpu_particles *particles) {
    particles->has_life = fill_with_zeros(particles, &particles->columns[GPU_LIFE_COLUMN]);
}

void gpu_particles_add_impacts(gpu_particles *particles) {
    if (particles->column_count + 2 > GPU_MAX_COLUMNS) {
        sticky_fail(particles->gpu->errors, SILT_ERROR_LIMIT,
                    "the solver's fields leave none of the %d arrays for hits", GPU_MAX_COLUMNS);
        return;
    }
    gpu_column *added = &particles->columns[particles->column_count];
    added[0].format = added[1].format = GPU_UVEC4;
    if (fill_with_zeros(particles, &added[0]) && fill_with_zeros(particles, &added[1])) {
        particles->impact_column = (int)particles->column_count;
        particles->column_count += 2;
    } else {
        gpu_array_free(particles->gpu, &added[0].front);
    }
}
