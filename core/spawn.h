// The parts of a frame that make particles from particles.
#pragma once

#include "handles.h"

void watch_parents(silt_world *world);
// Every group then asks for its next summary.
void spawn_children(silt_world *world, interval frame);
