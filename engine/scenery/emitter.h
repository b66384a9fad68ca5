// Adding, changing and removing emitters.
#pragma once

#include "base/animator.h"
#include "engine/particles/particle_set.h"
#include "mesh_pool.h"
#include "opening.h"

struct silt_emitter {
    scenery *owner;
    list *siblings;       // its group's emitters
    particle_set *target; // and particles
    uint32_t id;
    silt_emitter_desc desc; // with its own bursts; a nozzle has both its speed and its flow
    trajectory path;
    animator animated; // over `given`
    opening opening;   // with no sites if its particles are placed at random
    pooled_mesh *pooled, *paint;
    uint32_t start_values[GPU_MAX_COLUMNS][4];

    // For silt_emitter_get_desc.
    silt_emitter_desc given;
    silt_values given_values[GPU_MAX_FIELDS];
    uint32_t given_words[GPU_MAX_FIELDS][4];

    double owed;     // the share of a particle, or of a nozzle's layer, that its rate has built up
    uint32_t serial; // how many it has made
    float mass[2], mass_power; // in this frame; see gpu_emitter
};

static inline bool is_sub_emitter(const silt_emitter *emitter) {
    return emitter->desc.shape == SILT_EMIT_PARTICLES;
}

silt_emitter *emitter_create(scenery *owner, list *siblings, particle_set *target,
                             const silt_emitter_desc *desc, silt_error *error);
uint32_t emitter_color(const silt_emitter *emitter); // that it gives its particles, or 0
// Wakes the fields that its particles need.
void emitter_require_fields(const silt_emitter *emitter);
// Gives its animated members their values for this stretch of its own time.
void emitter_sample(silt_emitter *emitter, sampling how, interval own);
// Keeps its opening right for the group's solver and the world's gravity, which may change.
bool emitter_update_opening(silt_emitter *emitter, silt_error *error);
double emitter_max_rate(const silt_emitter_desc *desc, bool even_births,
                        const silt_world_desc *world, silt_error *error);
// Carries its start values from the fields of `old` to those of `set`. See migration.h.
void emitter_migrate(silt_emitter *emitter, const particle_set *set, const particle_set *old,
                     bool rebuilt);
void archive_emitter(archive *file, silt_emitter *emitter);
