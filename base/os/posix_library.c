#include "library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_LIBRARY_BYTES = 1 << 30 };

// The loader would map a segment that the file lacks, and crash on it.
static bool is_truncated(const char *data, size_t size) {
    ElfW(Ehdr) header;
    if (size < sizeof header || memcmp(data, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&header, data, sizeof header);
    return header.e_ehsize == sizeof header &&
           (header.e_shoff > size ||
            size - header.e_shoff < (size_t)header.e_shnum * header.e_shentsize);
}

// The loader knows libraries by name, and may keep one that was closed. So the name must be new.
static os_library open_copy(const char *data, size_t size) {
    int file = memfd_create("silt solver", MFD_CLOEXEC);
    bool written = file >= 0 && write(file, data, size) == (ssize_t)size;
    os_library library = {0};
    for (int lowest = 3; written && (library.copy = fcntl(file, F_DUPFD_CLOEXEC, lowest)) > 0;) {
        char name[32];
        snprintf(name, sizeof name, "/proc/self/fd/%d", library.copy);
        void *stale = dlopen(name, RTLD_NOW | RTLD_NOLOAD);
        library.handle = stale ? NULL : dlopen(name, RTLD_NOW | RTLD_LOCAL);
        if (library.handle) {
            break;
        }
        os_library_close((os_library){stale, library.copy});
        written = stale != NULL;
        lowest = library.copy + 1;
    }
    if (file >= 0) {
        close(file);
    }
    return library.handle ? library : (os_library){0};
}

os_library os_library_open(const char *path, bool from_copy, silt_error *error) {
    size_t size = 0;
    char *data = os_read_solver_file(path, MAX_LIBRARY_BYTES, &size, error);
    // Given a bare file name, dlopen would search the system's directories.
    char *absolute = data ? realpath(path, NULL) : NULL;
    os_library library = {0};
    if (data && (!absolute || is_truncated(data, size))) {
        silt_fail(error, SILT_ERROR_SOLVER, "cannot load %s: the file is incomplete", path);
    } else if (data) {
        library = from_copy ? open_copy(data, size) : library;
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
