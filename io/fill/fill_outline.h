// The surface of a filled box, sphere or cylinder, for a solid to carry as it does a filled mesh.
#pragma once

#include "fill_region.h"

// A mesh about the origin, as fine as suits `count` particles, and the rows that put it in place.
silt_mesh *fill_outline(const fill *region, uint32_t count, double transform[3][4],
                        silt_error *error);
