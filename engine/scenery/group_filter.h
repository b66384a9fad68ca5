// Which groups a collider or force acts on.
#pragma once

#include <silt/scenery.h>

// Replaces the caller's names by a copy, which group_filter_free frees.
bool group_filter_copy(silt_group_names *names, silt_error *error);
void group_filter_free(silt_group_names *names);
bool group_filter_passes(const silt_group_names *names, const char *name);
