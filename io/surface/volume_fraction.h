// How full of liquid space is, from anisotropic kernels with smoothed centres (Yu and Turk 2013).
#pragma once

#include "particle_cells.h"
#include "voxels.h"

// Where the surface is. At this level a drop, a stream and a sheet all keep their volumes.
#define SURFACE_LEVEL 0.39F

// The field's nodes are a largest radius apart. False if memory ran out.
bool volume_fraction_splat(particle_cells *cells, voxels *field);
