#include "list.h"

#include <stdlib.h>

bool array_grow(void *items_at, size_t *capacity, size_t count, size_t item_size) {
    if (count <= *capacity) {
        return true;
    }
    size_t most = PTRDIFF_MAX / item_size;
    size_t room = count + *capacity / 2 + 4;
    room = room < most ? room : most;
    void *items = NULL;
    memcpy(&items, items_at, sizeof items);
    items = count <= most ? realloc(items, room * item_size) : NULL;
    if (items) {
        memcpy(items_at, &items, sizeof items);
        *capacity = room;
    }
    return items != NULL;
}

bool list_add(list *all, void *item) {
    if (!array_grow(&all->items, &all->capacity, all->count + 1, sizeof *all->items)) {
        return false;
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

void *list_new(list *all, size_t size, silt_error *error) {
    void *item = calloc(1, size);
    if (!item || !list_add(all, item)) {
        free(item);
        silt_out_of_memory(error);
        return NULL;
    }
    return item;
}

void list_delete(list *all, void *item) {
    list_remove(all, item);
    free(item);
}

void list_free(list *all) {
    free(all->items);
    *all = (list){0};
}
