// Choosing a set's neighbour grid and lists for a frame.
#pragma once

#include "list_choice.h"

void plan_neighbors(particle_set *set, const neighbor_needs *needs);
