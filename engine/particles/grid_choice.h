// Choosing a set's neighbour grid for a frame.
#pragma once

#include "particle_set.h"

// `emitted` is the largest radius that may be born, of which there is no telling how many there
// will be.
gpu_grid choose_grid(particle_set *set, const silt_stats *stats, const silt_plan *plan,
                     double emitted);
