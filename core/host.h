// Calling a solver's callbacks, and the services that they call back.
#pragma once

#include "handles.h"

solver_hooks host_hooks(silt_group *group);
batch host_generate(silt_group *group, const generation *asked);
// Asks the group's solver whether it will couple the pair in this frame, and then has it do so.
void host_plan_coupling(silt_group *group, silt_group *other, pair *both, double seconds);
void host_couple(silt_group *group, silt_group *other, pair *both, double seconds,
                 uint32_t substep);
// Lays out the grid and returns the substeps for a frame of this length: 0 for an empty group, or
// on failure. The group's summary must be up to date.
uint32_t host_plan(silt_group *group, double seconds);
void host_start(silt_group *group);
void host_step(silt_group *group, double seconds, uint32_t substep);
void host_spawn(silt_group *group, double seconds);
