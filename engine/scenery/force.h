// Adding, changing and animating forces. Most act within a solver's kernels; see forces.glsl.
#pragma once

#include "base/animator.h"
#include "base/archive.h"
#include "scenery_state.h"

#include <silt/scenery.h>

struct silt_force {
    scenery *owner;
    silt_force_desc desc; // which owns its name, groups, mesh and field
    double began;
    animator animated;
    track speed;        // of a wind whose velocity is animated, by which its gusts travel
    double longest;     // of its field's vectors
    gpu_array geometry; // its mesh, or a texel for each cell of its field

    // In the time that it was last sampled for.
    bool is_on;
    gpu_force row;
};

// Whether it acts by a pass of its own, between a solver's steps. See kicks.h.
static inline bool force_kicks(const silt_force *force) {
    return force->desc.kind >= SILT_FORCE_SURFACE;
}

silt_force *force_create(scenery *owner, const silt_force_desc *desc, silt_error *error);
// A mean counts the time before its start and after its stop as having no strength.
void force_sample(silt_force *force, sampling how, interval time);
void forces_sample(scenery *owner, sampling how, interval time);
// Whether any that acts on the group starts, stops or changes in this time.
bool forces_change(const scenery *owner, const char *group, interval time);
// The most acceleration that it gives of itself, m/s^2, and the speed of the wind that it drags
// towards. Turbulence and gusts count at their nominal size.
double force_pull(const silt_force *force);
double force_wind_speed(const silt_force *force);
double force_drag(const silt_force *force); // 1/s
// Raises a group's expected speed by what the forces can add in this time. Returns the fewest
// substeps that they allow.
double forces_predict(const scenery *owner, const char *group, silt_stats *expected,
                      double seconds);
// When each was added. A world may have other forces than the state has.
void archive_forces(archive *file, scenery *owner);
