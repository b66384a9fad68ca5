// Writing the colliders and forces that act on a group into its table on the GPU.
#ifndef ENGINE_BROAD_PHASE_H
#define ENGINE_BROAD_PHASE_H

#include "core/internal.h"

// Lists the group's colliders, and finds which features its kernels need.
void stage_features(silt_group *group);
// Brings the table up to date with the colliders' present step, which lasts world->state.dt.
void stage_scenery(silt_group *group);

#endif
