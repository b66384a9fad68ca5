// Sparing the particles that are far from every collider.
//
// Code for colliders takes so many registers that it slows all of a kernel, whether or not it runs.
// So the kernel first runs for everyone as if there were none, and notes the ball of space that
// each particle asked about. Those whose ball meets a collider then run it again, in full.
#pragma once

#include "services.h"

// Whether that would pay, for a kernel with these services. A `gathering` one reads much of others.
bool gpu_wants_collider_cull(const gpu_particles *particles, gpu_services services, bool gathering);
// Lists the particles that must run again. The world must be bound.
void gpu_select_near_colliders(gpu_particles *particles);
