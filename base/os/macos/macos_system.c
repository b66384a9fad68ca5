#include "base/os/posix/posix.h"

#include <crt_externs.h>
#include <fcntl.h>
#include <sys/socket.h>

struct timespec posix_modified(const struct stat *found) {
    return found->st_mtimespec;
}

// A library cannot name `environ`.
char **posix_environment(void) {
    return *_NSGetEnviron();
}

bool posix_socket_pair(int ends[2]) {
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    fcntl(ends[0], F_SETNOSIGPIPE, 1);
    // By default it holds so little that a frame would take a thousand turns.
    setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){1 << 20}, sizeof(int));
    setsockopt(ends[1], SOL_SOCKET, SO_RCVBUF, &(int){1 << 20}, sizeof(int));
    return true;
}

int native_open_nameless(const char *directory) {
    (void)directory;
    errno = ENOTSUP;
    return -1;
}

bool native_give_name(int file, const char *path) {
    (void)file, (void)path;
    errno = ENOTSUP;
    return false;
}

// fsync stops at the drive's own cache, but is all that some file systems have.
bool native_sync(int file) {
    return fcntl(file, F_FULLFSYNC) == 0 || fsync(file) == 0;
}
