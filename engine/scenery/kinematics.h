// Moving the colliders through a frame, and handing them what the particles give.
#pragma once

#include "collider.h"

// Finds each one's limits for the frame. Returns whether any is dynamic: only if none is may groups
// go through the frame one after another.
bool colliders_begin_frame(scenery *owner, interval frame);
void colliders_begin_step(scenery *owner, interval step);

void colliders_end_step(scenery *owner);
void colliders_end_frame(scenery *owner, interval frame);
