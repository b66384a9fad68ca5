// Particles on the host: new ones as the engine and their solver fill them in, or a copy of a set.
#pragma once

#include "set_values.h"

typedef struct batch {
    silt_batch shown; // first, so that a service can find the rest
    particle_set *set;
    void *values[GPU_MAX_FIELDS]; // each a private copy, or NULL for zeros
    set_values elements[GPU_MAX_SETS];
    silt_welded_mesh carried; // in the world's axes, for its solid elements; or with no faces
    embedded_mesh embedded;
    uint64_t random;
} batch;

batch batch_begin(particle_set *set, uint32_t count);
void batch_free(batch *added);
// Makes the field's array if there is none: of -1 for a link, and otherwise of zeros.
void *batch_field(batch *added, uint32_t field);

// All that a set's slots hold, in their order: the removed and the hidden too. A field that is
// asleep, or scratch that has expired, is NULL.
batch batch_download(particle_set *set);
// Puts them in place of the set's own. The solver sees them anew unless they are `whole`.
void batch_upload(const batch *contents, bool whole);

// Rearranges host arrays of a solver's fields, of which any but id and radius may be NULL, to hold
// the living in order of id. Returns how many those are.
uint32_t order_by_id(sticky_error *errors, const silt_field *fields, uint32_t field_count,
                     void **values, uint32_t count);
