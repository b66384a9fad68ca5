// Forces, as the files of the core see them.
#ifndef ENGINE_FORCE_H
#define ENGINE_FORCE_H

#include "core/internal.h"

#include <silt/scenery.h>

struct silt_force {
    silt_world *world;
    silt_group_names groups;
    gpu_force row;
};

// Raises a group's expected speed by what the forces can add in this time. Returns the fewest
// substeps that they allow.
double forces_foresee(silt_group *group, double seconds);

#endif
