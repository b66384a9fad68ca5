// Wind, attractors, vortices and turbulence. See forces.glsl.
#pragma once

#include "scenery_state.h"

#include <silt/scenery.h>

struct silt_force {
    scenery *owner;
    silt_force_desc desc; // which owns its name and groups
    gpu_force row;
};

silt_force *force_create(scenery *owner, const silt_force_desc *desc, silt_error *error);
// Raises a group's expected speed by what the forces can add in this time. Returns the fewest
// substeps that they allow.
double forces_predict(const scenery *owner, const char *group, silt_stats *expected,
                      double seconds);
