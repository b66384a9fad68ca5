// The places at which an emitter lays particles side by side.
#pragma once

#include "base/vector.h"

#include <silt/scenery.h>
#include <stdlib.h>

// In the emitter's own space.
typedef struct site {
    dvec3 position, heading;
    dvec3 offset;       // from the middle of the opening, across the flow
    double depth;       // how far the emitter reaches either way along the flow
    double speed_share; // of the range of speeds
    double phase;       // sites take their turns in this order
    int index[2];       // on the lattice
    uint32_t triangle;  // of a mesh
    uint32_t next;      // in its bucket, while those of a mesh are being found
} site;

typedef struct site_list {
    site *items;
    size_t count, capacity;
} site_list;

// Two unit vectors at right angles to each other and to `axis`. In 2D the second is z.
static inline void axes_across(dvec3 axis, int dimensions, dvec3 across[2]) {
    int least = dimensions == 2 ? 2 : 0;
    for (int k = 1; dimensions == 3 && k < 3; k++) {
        least = fabs(axis.at[k]) < fabs(axis.at[least]) ? k : least;
    }
    across[0] = normalize(cross(AXES[least], axis));
    across[1] = cross(axis, across[0]);
}

// The part of `v` that is at right angles to the unit vector `axis`.
static inline dvec3 reject(dvec3 v, dvec3 axis) {
    return vsub(v, vscale(axis, dot(v, axis)));
}

static inline double fraction(double x) {
    return x - floor(x);
}
