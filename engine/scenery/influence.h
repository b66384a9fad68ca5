// What the colliders that a group could meet in a frame ask of its plan. The others have no say.
#pragma once

#include "collider.h"

typedef struct collider_influence {
    double substeps;      // the fewest that their turning allows
    double body_pressure; // see silt_host
} collider_influence;

// Also raises the group's expected speed by what they can add.
collider_influence colliders_predict(const scenery *owner, const char *group, silt_stats *expected,
                                     double seconds);
