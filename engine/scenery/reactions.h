// Handing colliders the impulses that a group's particles give them.
#ifndef ENGINE_REACTIONS_H
#define ENGINE_REACTIONS_H

#include "collider.h"

// Before a frame: chooses whether its impulses can be summed on the GPU. See deferred_colliders.
void impulses_begin_frame(silt_group *group);
// Sums the hit records that the group's last kernel left.
void impulses_collect(silt_group *group);
void impulses_end_frame(silt_group *group);
// Waits for the last frame's sums, if the GPU has any, and adds them to the colliders' states.
void impulses_take(silt_group *group);

#endif
