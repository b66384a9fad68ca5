// Choosing a group's neighbour grid for a frame.
#ifndef ENGINE_GRID_CHOICE_H
#define ENGINE_GRID_CHOICE_H

#include "core/internal.h"

gpu_grid layout_for(silt_group *group, const silt_plan *plan);

#endif
