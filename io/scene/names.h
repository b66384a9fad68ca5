// A hash table from an owner and a name to a pointer. It keeps neither a copy nor ownership.
#ifndef IO_NAMES_H
#define IO_NAMES_H

#include <silt/base.h>

typedef struct name_entry {
    const void *owner;
    const char *name;
    const void *value; // NULL if the entry is unused
} name_entry;

typedef struct name_table {
    name_entry *entries;
    size_t count, capacity;
} name_table;

const void *names_get(const name_table *table, const void *owner, const char *name); // or NULL
bool names_put(name_table *table, const void *owner, const char *name, const void *value,
               silt_error *error);
void names_clear(name_table *table);

#endif
