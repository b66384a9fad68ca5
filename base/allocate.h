// Allocation. All of it is freed with free(), and asking for nothing is no failure.
#pragma once

#include "error.h"

#include <stdlib.h>

// Zeroed memory, or NULL with the failure reported.
static inline void *allocate_or_fail(size_t count, size_t size, silt_error *error) {
    void *memory = calloc(count ? count : 1, size);
    return memory || silt_out_of_memory(error) ? memory : NULL;
}

#define allocate(errors, count, size) allocate_or_fail(count, size, sticky_slot(errors))

// A copy, or NULL if memory ran out.
static inline void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = calloc(count ? count : 1, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}
