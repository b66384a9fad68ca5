// Choosing a set's neighbour grid and lists for a frame.
#pragma once

#include "list_choice.h"

void plan_neighbors(particle_set *set, const neighbor_needs *needs);
// Fails if a solver's reach is no length, or if a particle could reach the same neighbour from both
// sides of a periodic domain.
bool check_reach(const particle_set *set, double reach, bool has_peers);
