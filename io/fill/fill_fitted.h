// A fill for a solver that joins its particles into a solid. See SILT_FIELD_VOLUME.
#pragma once

#include "fill_region.h"
#include "io/particles/point_cloud.h"

// What was lost because parts of the region are thinner than two particles.
typedef struct fill_losses {
    double share;    // of its volume
    uint32_t breaks; // how many more pieces there are than it has
} fill_losses;

double fitted_estimate(const fill *region, sticky_error *errors);
fill_losses fitted_points(const fill *region, point_cloud *particles, sticky_error *errors);
