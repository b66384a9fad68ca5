// Directories, and where files really are.
#pragma once

#include "path.h"

// Calls `visit` with each entry's name, in order. Returns false if the directory cannot be read.
bool os_list_directory(const char *path, void (*visit)(void *user, const char *name), void *user);
bool os_make_temporary_directory(char path[OS_PATH_MAX], silt_error *error);
void os_remove(const char *path); // a file, or an empty directory

// Absolute and without links, to be freed; NULL if there is no such file.
char *os_real_path(const char *path);

// Likewise, of the directory that holds it.
static inline char *os_real_directory(const char *file) {
    char *path = os_real_path(file);
    if (path) {
        *strrchr(path, '/') = '\0';
    }
    return path;
}
