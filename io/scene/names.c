#include "names.h"

#include <stdlib.h>

// The owner's address also salts the hash, so a file cannot choose names that collide.
static name_entry *find(const name_table *table, const void *owner, const char *name) {
    uint64_t hash = (uintptr_t)owner * 0x9e3779b97f4a7c15U;
    for (const char *c = name; *c; c++) {
        hash = ((hash ^ hash >> 29) + (unsigned char)*c) * 0xbf58476d1ce4e5b9U;
    }
    for (size_t at = hash >> 32;; at++) {
        name_entry *entry = &table->entries[at & (table->capacity - 1)];
        if (!entry->value || (entry->owner == owner && strcmp(entry->name, name) == 0)) {
            return entry;
        }
    }
}

const void *names_get(const name_table *table, const void *owner, const char *name) {
    return table->count ? find(table, owner, name)->value : NULL;
}

bool names_put(name_table *table, const void *owner, const char *name, const void *value,
               silt_error *error) {
    if (2 * table->count >= table->capacity) {
        name_table grown = {.count = table->count,
                            .capacity = table->capacity ? 2 * table->capacity : 64};
        grown.entries = calloc(grown.capacity, sizeof *grown.entries);
        if (!grown.entries) {
            return silt_out_of_memory(error);
        }
        for (size_t i = 0; i < table->capacity; i++) {
            const name_entry *old = &table->entries[i];
            if (old->value) {
                *find(&grown, old->owner, old->name) = *old;
            }
        }
        free(table->entries);
        *table = grown;
    }
    name_entry *entry = find(table, owner, name);
    table->count += !entry->value;
    *entry = (name_entry){owner, name, value};
    return true;
}

void names_clear(name_table *table) {
    free(table->entries);
    *table = (name_table){0};
}
