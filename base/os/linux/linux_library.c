#include "base/os/posix/loader.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

// The loader would map a segment that the file lacks, and crash on it.
bool posix_library_is_truncated(const char *data, size_t size) {
    ElfW(Ehdr) header;
    if (size < sizeof header || memcmp(data, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&header, data, sizeof header);
    return header.e_ehsize == sizeof header &&
           (header.e_shoff > size ||
            size - header.e_shoff < (size_t)header.e_shnum * header.e_shentsize);
}

os_library posix_library_open_copy(const char *data, size_t size) {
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
        if (stale) {
            dlclose(stale);
        }
        close(library.copy);
        written = stale != NULL;
        lowest = library.copy + 1;
    }
    if (file >= 0) {
        close(file);
    }
    return library.handle ? library : (os_library){0};
}
