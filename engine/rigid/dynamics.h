// The motion of dynamic spheres and boxes among the walls, one another and the other colliders.
#pragma once

#include "rigid_body.h"

// Moves the dynamic bodies through a step under gravity. The others are at the start of the step,
// with the velocity and spin that they have through it, and are not changed. Returns false if
// memory ran out.
bool bodies_advance(body *const *bodies, size_t count, const silt_world_desc *world, double dt);
