// What the trees of <search.h> lack in some C libraries.
#pragma once

#include "hash.h"

#include <search.h>

// Only glibc balances them. Ordered by a hash, they stay shallow however their keys arrive.
static inline int compare_by_hash(const void *a, size_t a_size, const void *b, size_t b_size) {
    uint32_t first = hash_word((uint32_t)hash_bytes(HASH_START, a, a_size));
    uint32_t second = hash_word((uint32_t)hash_bytes(HASH_START, b, b_size));
    return (first > second) - (first < second);
}

static inline int compare_as_equal(const void *a, const void *b) {
    (void)a, (void)b;
    return 0;
}

// Frees the tree, and leaves its items alone.
static inline void search_tree_clear(void **root) {
    while (*root) {
        tdelete("any item", root, compare_as_equal);
    }
}
