// Calling a solver's callbacks, and the services that they call back.
#ifndef CORE_HOST_H
#define CORE_HOST_H

#include "internal.h"

double host_mass(silt_group *group, double radius);
// Calls `prepare` or `generate`.
void host_lend(silt_group *group, void (*callback)(const silt_host *, silt_batch *),
               silt_batch *batch);
// Lays out the grid and returns the substeps for a frame of this length: 0 for an empty group, or
// on failure. The group's summary must be up to date.
uint32_t host_plan(silt_group *group, double seconds);
void host_start(silt_group *group);
void host_step(silt_group *group, double seconds, uint32_t substep);

#endif
