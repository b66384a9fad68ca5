// Filling a box or a sphere with particles.
#pragma once

#include "io/particles/point_cloud.h"

typedef struct fill {
    int dimensions;
    float min[3], max[3];
    bool round;      // the sphere inside the box
    float radius[2]; // of the particles, drawn evenly between these
    bool counted;    // `count` particles spread evenly, rather than a lattice of touching ones
    uint32_t count;
} fill;

// About how many it makes, found at once.
double fill_estimate(const fill *region);
// Gives an empty point cloud its count, positions and radii. The estimate must be within the limit.
bool fill_points(const fill *region, uint64_t *random, point_cloud *particles, silt_error *error);
