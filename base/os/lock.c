// Each lock is a byte far past the file's end.
#include "lock.h"

#include "native.h"

#include <unistd.h>

#define FIRST_BYTE OS_LOCK_COUNT
// Everyone who has the file open shares this one.
#define PRESENCE (FIRST_BYTE + OS_LOCK_COUNT)

// The name is opened again, since NFS may answer a mere stat from its cache.
static bool has_its_name(const os_locks *locks) {
    file_status held;
    file_status named;
    int again = native_open(locks->path, OPEN_READ);
    bool same = again >= 0 && native_file_status(again, &named) &&
                native_file_status(locks->file, &held) && held.index == named.index;
    if (again >= 0) {
        close(again);
    }
    return same;
}

static void remove_if_empty(const os_locks *locks) {
    file_status found;
    if (native_file_status(locks->file, &found) && found.size == 0 && has_its_name(locks)) {
        os_remove(locks->path);
    }
}

bool os_locks_open(os_locks *locks, const char *path, silt_error *error) {
    *locks = (os_locks){0};
    snprintf(locks->path, sizeof locks->path, "%s", path);
    int cause = ESTALE;
    // The last holder may remove the file between the opening and the locking.
    for (int tries = 0; tries < 100 && cause == ESTALE && !locks->open; tries++) {
        locks->file = native_open(path, OPEN_LOCKS);
        if (locks->file < 0) {
            cause = errno;
            continue;
        }
        bool present = native_lock(locks->file, PRESENCE, SHARED_LOCK, true);
        cause = present ? ESTALE : errno;
        locks->open = present && has_its_name(locks);
        if (cause != ESTALE) {
            remove_if_empty(locks);
        }
        if (!locks->open) {
            close(locks->file);
        }
    }
    errno = cause;
    return locks->open ||
           silt_fail(error, SILT_ERROR_FILE, "cannot lock %s: %s", path, os_reason(errno));
}

// Letting go comes first, or two that close at once would each leave the file to the other.
void os_locks_close(os_locks *locks) {
    if (locks->open) {
        native_unlock(locks->file, PRESENCE);
        if (native_lock(locks->file, PRESENCE, SOLE_LOCK, false)) {
            remove_if_empty(locks);
        }
        close(locks->file);
        locks->open = false;
    }
}

void os_lock_take(os_locks *locks, uint64_t number, bool shared) {
    if (locks->open) {
        native_lock(locks->file, FIRST_BYTE + number, shared ? SHARED_LOCK : SOLE_LOCK, true);
    }
}

void os_lock_release(os_locks *locks, uint64_t number) {
    if (locks->open) {
        native_unlock(locks->file, FIRST_BYTE + number);
    }
}

bool os_lock_is_taken(os_locks *locks, uint64_t first, uint64_t count) {
    return locks->open && count > 0 && native_is_locked(locks->file, FIRST_BYTE + first, count);
}
