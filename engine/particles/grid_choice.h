// Choosing a set's neighbour grid for a frame.
#ifndef ENGINE_GRID_CHOICE_H
#define ENGINE_GRID_CHOICE_H

#include "particle_set.h"

// `emitted` is the largest radius that may be born, of which there is no telling how many there
// will be.
gpu_grid choose_grid(particle_set *set, const silt_stats *stats, const silt_plan *plan,
                     double emitted);

#endif
