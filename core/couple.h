// Groups that touch: who couples each pair, and their part of a substep.
#pragma once

#include "handles.h"

void plan_pairs(silt_world *world, double seconds);
void step_pairs(silt_world *world, const silt_group *island, double seconds, uint32_t substep);
