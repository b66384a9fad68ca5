// The names that users give to one number of a particle.
#pragma once

#include "particle_set.h"

enum { SCALAR_NAME_SIZE = SILT_NAME_MAX + 3 };

// A field's own name, or for a vector's component x, vx or NAME_x and so on.
void schema_name_scalar(const particle_schema *schema, gpu_quantity scalar,
                        char name[SCALAR_NAME_SIZE]);
// Finds a scalar, a vector's length or "speed". Hidden fields have none.
bool schema_find_quantity(const particle_schema *schema, const char *name, gpu_quantity *quantity,
                          silt_error *error);
