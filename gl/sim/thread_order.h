// An order in which to run a kernel, with the particles that are near a mesh together. See
// thread_order.glsl.
#pragma once

#include "services.h"

// Whether that would pay, for a kernel with these services.
bool gpu_wants_thread_order(const gpu_particles *particles, gpu_services services);
// Fills in the workspace's thread_order. The world must be bound.
void gpu_order_threads(gpu_particles *particles);
