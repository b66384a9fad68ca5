// Which way the camera of a view is turned.
#pragma once

#include "vector.h"

typedef struct camera_axes {
    dvec3 right, up, ahead;
} camera_axes;

// Those of a 2D picture.
static inline camera_axes flat_axes(void) {
    return (camera_axes){AXES[0], AXES[1], dvec3_of(0, 0, -1)};
}

// What is straight ahead cannot be the top of the picture. Then -z is, or else y.
static inline camera_axes look_at(const float position[3], const float target[3],
                                  const float up[3]) {
    dvec3 ahead = normalize(vsub(from_floats(target), from_floats(position)));
    dvec3 right = cross(ahead, normalize(from_floats(up)));
    if (length(right) < 1e-4) {
        right = cross(ahead, fabs(ahead.z) < 0.9 ? dvec3_of(0, 0, -1) : AXES[1]);
    }
    right = normalize(right);
    return (camera_axes){right, cross(right, ahead), ahead};
}
