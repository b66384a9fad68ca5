// Copies of a set's living particles on the host, in order of id.
#pragma once

#include "particle_set.h"

#include <silt/debug.h>

// These return NULL on failure. The first does not wait for the GPU.
silt_snapshot *snapshot_begin(particle_set *set, gpu_field_set fields, bool hits);
silt_snapshot *snapshot_take(particle_set *set, gpu_field_set fields);
// These fail, naming the particle, if one of the solver's visible fields is not a number.
void snapshot_check(const particle_set *set, const silt_snapshot *snapshot);
void snapshot_find_nan(particle_set *set, gpu_field_set fields);

// The distance to the first particle, or infinity. The snapshot must have their positions.
double snapshot_ray_cast(const silt_snapshot *snapshot, const silt_ray *ray, int dimensions);
