// Adding particles: checking them, and filling in what the caller left out.
#pragma once

#include "batch.h"

// What the engine asks a solver about new particles.
typedef struct solver_hooks {
    void *user;
    double (*mass)(void *user, double radius);
    void (*prepare)(void *user, silt_batch *added); // or NULL
} solver_hooks;

typedef struct generation {
    const silt_generator *generator;
    const silt_mesh *mesh; // or NULL
    float radius;
    uint64_t seed;
} generation;

batch batch_generate(particle_set *set, const generation *asked, const silt_host *host);
void batch_copy_values(batch *added, const silt_values *given);
// Adds the values that it holds to `hashes`, one for each field. Zeros add nothing.
void batch_hash(const batch *added, uint64_t *hashes);
void batch_insert(batch *added, solver_hooks solver);
// Gives the living, in order of id, new values, which are checked as those of new particles are.
bool particles_overwrite(particle_set *set, uint32_t count, const silt_values *values,
                         size_t value_count);
