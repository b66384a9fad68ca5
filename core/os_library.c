#include "os_library.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void *os_library_open(const char *path, silt_error *error) {
    // Given a bare file name, dlopen would search the system's directories.
    char *absolute = realpath(path, NULL);
    if (!absolute) {
        silt_fail(error, SILT_ERROR_SOLVER, "cannot load %s: %s", path, strerror(errno));
        return NULL;
    }
    void *library = dlopen(absolute, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        silt_fail(error, SILT_ERROR_SOLVER, "cannot load a solver from %s", dlerror());
    }
    free(absolute);
    return library;
}

const void *os_library_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

void os_library_close(void *library) {
    if (library) {
        dlclose(library);
    }
}

char *os_own_directory(void) {
    static const char anchor = 0;
    Dl_info info;
    char *path = dladdr(&anchor, &info) ? realpath(info.dli_fname, NULL) : NULL;
    if (path) {
        *strrchr(path, '/') = '\0';
    }
    return path;
}

bool os_list_directory(const char *path, void (*visit)(void *user, const char *name), void *user) {
    DIR *directory = opendir(path);
    if (!directory) {
        return false;
    }
    for (const struct dirent *entry = readdir(directory); entry; entry = readdir(directory)) {
        visit(user, entry->d_name);
    }
    closedir(directory);
    return true;
}
