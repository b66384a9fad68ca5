// Moving the colliders through a frame, and handing them what the particles give.
#ifndef ENGINE_KINEMATICS_H
#define ENGINE_KINEMATICS_H

#include "collider.h"

// Finds each one's limits for the frame. Returns the fewest substeps that dynamic ones need, or 0
// if there are none: only then may groups go through the frame one after another.
double colliders_begin_frame(silt_world *world, span frame);
// Raises a group's expected speed by what the colliders can add. Returns the fewest substeps that
// their turning allows.
double colliders_foresee(silt_group *group, double seconds);
void colliders_begin_step(silt_world *world, span step);

void colliders_end_step(silt_world *world);
void colliders_end_frame(silt_world *world, span frame);

#endif
