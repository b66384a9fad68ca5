// Arrays that grow, and a list of pointers that keeps its order.
#pragma once

#include <silt/base.h>

// Makes room for `count` items in the array that `items_at` points to the pointer of, and which has
// room for `capacity`. New room is not cleared. If memory runs out, it returns false and changes
// nothing.
bool array_grow(void *items_at, size_t *capacity, size_t count, size_t item_size);

typedef struct list {
    void **items;
    size_t count, capacity;
} list;

bool list_add(list *all, void *item); // false if memory ran out
// Appends a new, zeroed object, and returns it. The other removes one and frees it.
void *list_new(list *all, size_t size, silt_error *error);
void list_delete(list *all, void *item);
bool list_has(const list *all, const void *item);
void list_remove(list *all, const void *item);
void list_free(list *all);

// NULL past the last.
static inline void *list_at(const list *all, size_t index) {
    return index < all->count ? all->items[index] : NULL;
}

// Declares `item` as a pointer to `type`, for each in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in them
#define EACH(type, item, all)                                                                      \
    for (type *item = NULL, *const *item##_at = (type *const *)(all).items;                        \
         (all).count && item##_at < (type *const *)(all).items + (all).count &&                    \
         (item = *item##_at);                                                                      \
         item##_at++)
// NOLINTEND(bugprone-macro-parentheses)
