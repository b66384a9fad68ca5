// Each lock is a byte far past the file's end. They belong to the open file and not to the process,
// so that reading the file elsewhere in the program does not drop them.
#include "lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

// Everyone who has the file open shares this one.
#define PRESENCE OS_LOCK_COUNT

static struct flock range_of(short type, uint64_t first, uint64_t count) {
    return (struct flock){.l_type = type,
                          .l_whence = SEEK_SET,
                          .l_start = (off_t)(OS_LOCK_COUNT + first),
                          .l_len = (off_t)count};
}

static bool set(const os_locks *locks, int command, short type, uint64_t number) {
    struct flock range = range_of(type, number, 1);
    while (fcntl((int)locks->file, command, &range) != 0) {
        if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

// The name is opened again, since NFS may answer a mere stat from its cache.
static bool has_its_name(const os_locks *locks) {
    struct stat held;
    struct stat named;
    int again = open(locks->path, O_RDONLY | O_CLOEXEC);
    bool same = again >= 0 && fstat(again, &named) == 0 && fstat((int)locks->file, &held) == 0 &&
                held.st_ino == named.st_ino;
    if (again >= 0) {
        close(again);
    }
    return same;
}

static void remove_if_empty(const os_locks *locks) {
    struct stat found;
    if (fstat((int)locks->file, &found) == 0 && found.st_size == 0 && has_its_name(locks)) {
        unlink(locks->path);
    }
}

bool os_locks_open(os_locks *locks, const char *path, silt_error *error) {
    *locks = (os_locks){0};
    snprintf(locks->path, sizeof locks->path, "%s", path);
    int cause = ESTALE;
    // The last holder may remove the file between the opening and the locking.
    for (int tries = 0; tries < 100 && cause == ESTALE && !locks->open; tries++) {
        locks->file = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (locks->file < 0) {
            cause = errno;
            continue;
        }
        bool present = set(locks, F_OFD_SETLKW, F_RDLCK, PRESENCE);
        cause = present ? ESTALE : errno;
        locks->open = present && has_its_name(locks);
        if (cause != ESTALE) {
            remove_if_empty(locks);
        }
        if (!locks->open) {
            close((int)locks->file);
        }
    }
    return locks->open ||
           silt_fail(error, SILT_ERROR_FILE, "cannot lock %s: %s", path, strerror(cause));
}

// Letting go comes first, or two that close at once would each leave the file to the other.
void os_locks_close(os_locks *locks) {
    if (locks->open) {
        set(locks, F_OFD_SETLK, F_UNLCK, PRESENCE);
        if (set(locks, F_OFD_SETLK, F_WRLCK, PRESENCE)) {
            remove_if_empty(locks);
        }
        close((int)locks->file);
        locks->open = false;
    }
}

void os_lock_take(os_locks *locks, uint64_t number, bool shared) {
    if (locks->open) {
        set(locks, F_OFD_SETLKW, shared ? F_RDLCK : F_WRLCK, number);
    }
}

void os_lock_release(os_locks *locks, uint64_t number) {
    if (locks->open) {
        set(locks, F_OFD_SETLK, F_UNLCK, number);
    }
}

bool os_lock_is_taken(os_locks *locks, uint64_t first, uint64_t count) {
    struct flock range = range_of(F_WRLCK, first, count);
    return locks->open && count > 0 && fcntl((int)locks->file, F_OFD_GETLK, &range) == 0 &&
           range.l_type != F_UNLCK;
}
