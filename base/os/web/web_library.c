// Solvers as Emscripten's side modules. One cannot be unloaded, and its file never changes, so to
// open it again is to share it.
#include "base/os/library.h"

#include <dlfcn.h>

os_library os_library_open(const char *path, bool from_copy, silt_error *error) {
    (void)from_copy;
    os_library library = {dlopen(path, RTLD_NOW | RTLD_LOCAL), 0};
    if (!library.handle) {
        silt_fail(error, SILT_ERROR_SOLVER, "cannot load a solver: %s", dlerror());
    }
    return library;
}

const void *os_library_symbol(os_library library, const char *name) {
    return dlsym(library.handle, name);
}

void os_library_close(os_library library) {
    (void)library;
}

char *os_own_directory(void) {
    return NULL;
}
