#include "loader.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_LIBRARY_BYTES = 1 << 30 };

os_library os_library_open(const char *path, bool from_copy, silt_error *error) {
    size_t size = 0;
    char *data = os_read_solver_file(path, MAX_LIBRARY_BYTES, &size, error);
    // Given a bare file name, dlopen would search the system's directories.
    char *absolute = data ? realpath(path, NULL) : NULL;
    os_library library = {0};
    if (data && (!absolute || posix_library_is_truncated(data, size))) {
        silt_fail(error, SILT_ERROR_SOLVER, "cannot load %s: the file is incomplete", path);
    } else if (data) {
        library = from_copy ? posix_library_open_copy(data, size) : library;
        // A copy cannot find libraries beside the original, which can be loaded only once.
        const char *message = from_copy && !library.handle ? dlerror() : NULL;
        char cause[512];
        snprintf(cause, sizeof cause, "%s", message ? message : "it cannot be copied");
        void *stale =
            from_copy && !library.handle ? dlopen(absolute, RTLD_NOW | RTLD_NOLOAD) : NULL;
        if (stale) {
            dlclose(stale);
            silt_fail(error, SILT_ERROR_SOLVER, "cannot load %s again: %s", path, cause);
        } else if (!library.handle && !(library.handle = dlopen(absolute, RTLD_NOW | RTLD_LOCAL))) {
            silt_fail(error, SILT_ERROR_SOLVER, "cannot load a solver from %s", dlerror());
        }
    }
    free(absolute);
    free(data);
    return library;
}

const void *os_library_symbol(os_library library, const char *name) {
    return dlsym(library.handle, name);
}

void os_library_close(os_library library) {
    if (library.handle) {
        dlclose(library.handle);
    }
    if (library.copy > 0) {
        close(library.copy);
    }
}

char *os_own_directory(void) {
    static const char anchor = 0;
    Dl_info info;
    return dladdr(&anchor, &info) ? os_real_directory(info.dli_fname) : NULL;
}
