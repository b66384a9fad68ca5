// Numbered locks in a file, which programs on any machine that sees it can share. The system
// releases them when their holder ends, however it ends. They say nothing about the file's bytes.
#pragma once

#include "file.h"

#define OS_LOCK_COUNT ((uint64_t)1 << 61)

// Zeroed, or after a failure to open, it is closed, and the other functions do nothing.
typedef struct os_locks {
    bool open;
    int file;
    char path[OS_PATH_MAX];
} os_locks;

// Makes the file if need be, but not its directory. Fails too if its file system has no locks.
bool os_locks_open(os_locks *locks, const char *path, silt_error *error);
// Releases them all. The last to close the file removes it, if it is empty.
void os_locks_close(os_locks *locks);

void os_lock_take(os_locks *locks, uint64_t number, bool shared); // waits for it
void os_lock_release(os_locks *locks, uint64_t number);
// Whether anyone else has one of these.
bool os_lock_is_taken(os_locks *locks, uint64_t first, uint64_t count);
