// Checking and keeping what a descriptor holds.
#ifndef ENGINE_GROUP_FILTER_H
#define ENGINE_GROUP_FILTER_H

#include <silt/scenery.h>

bool all_finite(const float *values, int count);
bool all_positive(const float *values, int count);
// Names the fault, or returns NULL. Either may be SILT_UNSET.
const char *fault_of_material(float restitution, float friction);

// Replaces the caller's names by a copy, which names_free frees.
bool names_keep(silt_group_names *names, silt_error *error);
void names_free(silt_group_names *names);
bool names_include(const silt_group_names *names, const char *name);

#endif
