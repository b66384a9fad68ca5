// Vector fields in the FGA format of game engines: the cells along each axis, the least and the
// greatest corner, and then a vector for each cell, all as numbers with commas between them.
#pragma once

#include <silt/scenery.h>

// Returns the field's vectors, which are to be freed, or NULL. Call it in the C locale.
float *import_fga(const char *path, silt_vector_field *field, silt_error *error);
