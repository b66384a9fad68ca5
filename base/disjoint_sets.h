// Union-find with path halving. Each set is known by its least member.
#pragma once

#include "allocate.h"

// Each of `count` items alone, or NULL with the failure reported.
static inline uint32_t *disjoint_sets(sticky_error *errors, size_t count) {
    uint32_t *parents = allocate(errors, count, sizeof *parents);
    for (size_t i = 0; parents && i < count; i++) {
        parents[i] = (uint32_t)i;
    }
    return parents;
}

static inline uint32_t root_of(uint32_t *parents, uint32_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

static inline void unite(uint32_t *parents, uint32_t a, uint32_t b) {
    a = root_of(parents, a);
    b = root_of(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
