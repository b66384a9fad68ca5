// Adding particles: checking them, and filling in what the caller left out.
#pragma once

#include "batch.h"

// What the engine asks a solver about new particles.
typedef struct solver_hooks {
    void *user;
    double (*mass)(void *user, double radius);
    void (*prepare)(void *user, silt_batch *added); // or NULL
} solver_hooks;

void batch_copy_values(batch *added, const silt_values *given);
void batch_insert(batch *added, solver_hooks solver);
