// Joining the particles of a lattice into tetrahedra, or in 2D triangles.
#pragma once

#include "sites.h"

// Makes the set `tetrahedra` with its state at rest, and fills in the particles' fields that
// describe their body. Returns false if memory runs out.
bool join_sites(const site_map *map, silt_batch *batch);
