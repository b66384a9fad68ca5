// The scales of the smoothing kernels and of the walls.
#pragma once

#include <silt/plugin.h>

enum { METHOD_WCSPH, METHOD_DDR };

// Derives the factors that make the kernels exact on a lattice of this pitch.
void sph_normalize_kernels(const silt_host *host, double pitch, double support);
