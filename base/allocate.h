// Allocation. All of it is freed with free(), and asking for nothing is no failure.
#pragma once

#include "error.h"

#include <stdlib.h>

// Zeroed memory, or NULL with the failure recorded.
static inline void *allocate(sticky_error *errors, size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        silt_out_of_memory(sticky_slot(errors));
    }
    return memory;
}

// A copy, or NULL if memory ran out.
static inline void *duplicate(const void *items, size_t count, size_t size) {
    void *copy = calloc(count ? count : 1, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}
