// Shared objects, and the directories that hold them.
#ifndef CORE_OS_LIBRARY_H
#define CORE_OS_LIBRARY_H

#include <silt/base.h>

#define OS_LIBRARY_SUFFIX ".so"
#define OS_PATH_LIST_SEPARATOR ":"

void *os_library_open(const char *path, silt_error *error);
const void *os_library_symbol(void *library, const char *name);
void os_library_close(void *library);
// The directory that libsilt was loaded from, to be freed; NULL if it cannot be told.
char *os_own_directory(void);
// Calls `visit` with each entry's name. Returns false if the directory cannot be read.
bool os_list_directory(const char *path, void (*visit)(void *user, const char *name), void *user);

#endif
