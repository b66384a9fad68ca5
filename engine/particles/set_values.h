// A set's fields on the host.
#pragma once

#include "particle_set.h"

typedef struct set_values {
    uint32_t count;
    void *values[GPU_MAX_FIELDS]; // each a private copy, or NULL for zeros
} set_values;

size_t set_field_size(const silt_field *field, uint64_t count);
void set_values_free(set_values *contents);
set_values set_download(gpu_context *gpu, gpu_set *set);
// Puts them in place of the set's own. Elements must name slots that `particles` has.
void set_upload(gpu_particles *particles, gpu_set *set, const set_values *contents);
// Adds elements whose corners count from the slot `first`.
void set_append(gpu_particles *particles, gpu_set *set, const set_values *added, uint32_t first);
