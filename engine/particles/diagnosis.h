// What reductions tell of particles, and the faults that they find.
#pragma once

#include "particle_set.h"

// Fails, naming the particle, if the summary shows one that is not finite.
bool particles_are_sound(particle_set *set);
// A vector counts by its length.
double particles_reduce(particle_set *set, const char *field, silt_reduction reduction);
