// Choosing a group's neighbour grid for a frame.
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "world.h"

gpu_grid layout_for(silt_group *group, const silt_plan *plan);

#endif
