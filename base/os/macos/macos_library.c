#include "base/os/posix/loader.h"

#include "base/os/output.h"

#include <dlfcn.h>

// dyld checks each segment against the file's length, and explains.
bool posix_library_is_truncated(const char *data, size_t size) {
    (void)data, (void)size;
    return false;
}

// A new file also spares the kernel's cache of code signatures, which kills a program that maps a
// file that has been written over.
os_library posix_library_open_copy(const char *data, size_t size) {
    char directory[OS_PATH_MAX];
    char path[OS_PATH_MAX + 16];
    os_library library = {0};
    if (os_make_temporary_directory(directory, NULL)) {
        snprintf(path, sizeof path, "%s/solver.so", directory);
        if (os_output_append(path, 0, data, size, NULL)) {
            library.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
        }
        os_remove(path);
        os_remove(directory);
    }
    return library;
}
