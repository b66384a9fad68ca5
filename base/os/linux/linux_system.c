#include "base/os/posix/posix.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

struct timespec posix_modified(const struct stat *found) {
    return found->st_mtim;
}

char **posix_environment(void) {
    return environ;
}

bool posix_socket_pair(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

int native_open_nameless(const char *directory) {
    return access("/proc/self/fd", X_OK) == 0
               ? open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666)
               : -1;
}

bool native_give_name(int file, const char *path) {
    char own[32];
    snprintf(own, sizeof own, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, own, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

bool native_sync(int file) {
    return fsync(file) == 0;
}
