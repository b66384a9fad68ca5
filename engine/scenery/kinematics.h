// Moving the colliders through a frame, and handing them what the particles give.
#pragma once

#include "collider.h"

// Finds each one's limits for the frame. Returns the fewest substeps that dynamic ones need, or 0
// if there are none: only then may groups go through the frame one after another.
double colliders_begin_frame(scenery *owner, interval frame);
// Raises a group's expected speed by what the colliders can add. Returns the fewest substeps that
// their turning allows.
double colliders_predict(const scenery *owner, const char *group, silt_stats *expected,
                         double seconds);
void colliders_begin_step(scenery *owner, interval step);

void colliders_end_step(scenery *owner);
void colliders_end_frame(scenery *owner, interval frame);
