#include "list.h"

#include <stdlib.h>

bool list_add(list *all, void *item) {
    if (all->count == all->capacity) {
        size_t capacity = 2 * all->capacity + 4;
        void **items = realloc(all->items, capacity * sizeof *items);
        if (!items) {
            return false;
        }
        all->items = items;
        all->capacity = capacity;
    }
    all->items[all->count++] = item;
    return true;
}

// From the end, so that emptying a list backwards is quick.
static size_t find(const list *all, const void *item) {
    size_t after = all->count;
    while (after > 0 && all->items[after - 1] != item) {
        after--;
    }
    return after;
}

bool list_has(const list *all, const void *item) {
    return find(all, item) > 0;
}

void list_remove(list *all, const void *item) {
    size_t after = find(all, item);
    if (after > 0) {
        memmove(all->items + after - 1, all->items + after, (all->count - after) * sizeof(void *));
        all->count--;
    }
}

void list_free(list *all) {
    free(all->items);
    *all = (list){0};
}
