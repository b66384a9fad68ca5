// Particles on their way into a group, as the engine and its solver fill them in.
#ifndef ENGINE_BATCH_H
#define ENGINE_BATCH_H

#include "core/internal.h"

typedef struct batch {
    silt_batch shown; // first, so that a service can find the rest
    silt_group *group;
    gpu_context *gpu;
    void *values[GPU_MAX_FIELDS]; // each a private copy, or NULL for zeros
    uint64_t random;
} batch;

batch batch_begin(silt_group *group, uint32_t count);
void batch_free(batch *added);
// Makes the field's array if there is none: of -1 for a link, and otherwise of zeros.
void *batch_field(batch *added, uint32_t field);
// Rearranges host arrays of a solver's fields, of which any but id and radius may be NULL, to hold
// the living in order of id. Returns how many those are.
uint32_t order_by_id(gpu_context *gpu, const silt_field *fields, uint32_t field_count,
                     void **values, uint32_t count);
// For qsort, of ids or of structs that start with one.
int compare_ids(const void *a, const void *b);
// Checks the particles, fills in what they lack, and gives them to their group.
void batch_add(batch *added);

#endif
