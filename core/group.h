// A group's life. These record a failure in the device, and run between gpu_enter and gpu_leave.
#pragma once

#include "handles.h"

// Makes, and frees, all of a group that depends on its solver.
void group_build(silt_group *group, const silt_solver *solver);
void group_unbuild(silt_group *group);
void group_destroy(silt_group *group);
// Lists the scenery that acts on it, and writes that to its table.
void group_select_scenery(silt_group *group);
void group_update_scenery(silt_group *group);
void group_watch_hits(silt_group *group, float least_speed);

// Brings the solver's fields and the summary up to date, which waits for the GPU. Fails if a
// particle is not finite.
bool group_sync(silt_group *group);
void world_sync(silt_world *world); // every group
