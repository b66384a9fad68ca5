// Whether a world with a period comes to repeat. It does if each particle is mortal, and its path
// depends only on its birth and on scenery that repeats: once those that were born before the first
// whole period are dead, nothing remembers how many periods have passed.
#pragma once

#include "engine/scenery/emission.h"

typedef struct periodicity {
    const silt_world_desc *world;
    double steady;   // from this time, births and scenery repeat
    double lifetime; // the longest
    double descent;  // how long a particle's descendants may outlive it
    list sub_emitters;
    silt_error *error;
} periodicity;

bool period_check(const silt_world_desc *world, silt_error *error);

// Each of these fails with the reason that the world will not repeat.
bool periodicity_begin(periodicity *found, const scenery *owner, silt_error *error);
bool periodicity_add_animations(periodicity *found, const animator *all, double began);
// The summary of its particles must be up to date. `animated` is over its parameters.
bool periodicity_add_group(periodicity *found, particle_set *set, const emission *sources,
                           const gpu_params *params, const animator *animated, bool independent,
                           bool touches);
// Frees it, and gives the time from which the world repeats, if it `repeats` so far.
bool periodicity_end(periodicity *found, bool repeats, double *time);
