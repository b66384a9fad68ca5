// Where a ray first meets a body, as that is drawn.
#pragma once

#include "rigid_body.h"

#include <silt/debug.h>

// Infinite if it misses. `reach` is from the body's position to its furthest point.
double body_ray_cast(const body *solid, double reach, const silt_world_desc *world,
                     const silt_ray *ray);
