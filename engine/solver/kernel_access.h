// A solver's sets, and what a row of its kernels says that the kernel runs over, reads and writes.
#pragma once

#include "engine/particles/particle_set.h"

// Adds a set that has no fields yet.
bool schema_add_set(particle_schema *schema, const silt_set *set, silt_error *error);
// Fills in `read`, and notes in the schema that the kernel of this index writes its fields.
bool read_kernel_access(particle_schema *schema, const silt_kernel *kernel, uint32_t index,
                        gpu_kernel_desc *read, silt_error *error);
