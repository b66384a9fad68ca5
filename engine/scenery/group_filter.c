#include "group_filter.h"

#include <stdlib.h>

// One block: the pointers, then the text.
bool group_filter_copy(silt_group_names *names, silt_error *error) {
    silt_group_names given = *names;
    *names = (silt_group_names){0};
    if (!given.names) {
        return true;
    }
    size_t size = given.count * sizeof(char *) + 1;
    for (size_t i = 0; i < given.count; i++) {
        if (!given.names[i]) {
            return silt_fail(error, SILT_ERROR_INPUT, "the name of a group is NULL");
        }
        size += strlen(given.names[i]) + 1;
    }
    char **copy = malloc(size);
    if (!copy) {
        return silt_out_of_memory(error);
    }
    char *next = (char *)(copy + given.count);
    for (size_t i = 0; i < given.count; i++) {
        size_t length = strlen(given.names[i]) + 1;
        copy[i] = memcpy(next, given.names[i], length);
        next += length;
    }
    *names = (silt_group_names){(const char *const *)copy, given.count};
    return true;
}

void group_filter_free(silt_group_names *names) {
    free((void *)names->names);
}

bool group_filter_passes(const silt_group_names *names, const char *name) {
    bool included = !names->names;
    for (size_t i = 0; !included && i < names->count; i++) {
        included = strcmp(names->names[i], name) == 0;
    }
    return included;
}
