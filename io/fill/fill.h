// Filling a region with loose particles.
#pragma once

#include "fill_region.h"
#include "io/particles/point_cloud.h"

// About how many it makes, found quickly.
double fill_estimate(const fill *region, sticky_error *errors);
// Gives an empty point cloud its count, positions and radii. The estimate must be within the limit.
void fill_points(const fill *region, uint64_t *random, point_cloud *particles,
                 sticky_error *errors);
