// The closed surface of particles, each of which stands for a cube of liquid a diameter across.
#pragma once

#include "particle_cells.h"

// Its triangles are welded, and face outwards. It is to be freed with free().
silt_surface *liquid_surface_create(particle_cells *cells, silt_error *error);
