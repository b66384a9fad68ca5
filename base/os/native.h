// The calls that each system supplies, from which the rest of this folder builds its files, outputs
// and locks. Paths are UTF-8, files are the C library's descriptors, and a failure sets errno.
#pragma once

#include "directory.h"

#include <errno.h>
#include <unistd.h>

#ifndef ESTALE
#define ESTALE EAGAIN
#endif

typedef enum file_kind { KIND_REGULAR, KIND_DIRECTORY, KIND_DEVICE, KIND_OTHER } file_kind;

typedef struct file_status {
    file_kind kind;
    uint64_t volume, index; // which tell it from any other
    uint64_t size;
    uint64_t modified; // in nanoseconds since 1970
} file_status;

bool native_status(const char *path, file_status *status);
bool native_link_status(const char *path, file_status *status); // a link is KIND_OTHER
bool native_file_status(int file, file_status *status);
bool native_is_readable(const char *path); // without opening a pipe

typedef enum open_mode {
    OPEN_READ,
    OPEN_UPDATE, // to write one that is there
    OPEN_REPLACE,
    OPEN_APPEND,
    OPEN_LOCKS, // to read and write, but never through a link
} open_mode;

// These are binary, and no other program inherits them. They return -1 on failure.
int native_open(const char *path, open_mode mode);
int native_duplicate(int file);
// Such a file leaves nothing behind if the program is killed. Not every system has them.
int native_open_nameless(const char *directory);
bool native_give_name(int file, const char *path);

bool native_truncate(int file, uint64_t size);
bool native_sync(int file);
bool native_make_directory(const char *path);
bool native_rename(const char *from, const char *to); // over whatever is there

// Locks on bytes. They belong to the open file and not to the process, so that reading the file
// elsewhere in the program does not drop them.
typedef enum lock_kind { SHARED_LOCK, SOLE_LOCK } lock_kind;
bool native_lock(int file, uint64_t byte, lock_kind kind, bool wait);
void native_unlock(int file, uint64_t byte);
bool native_is_locked(int file, uint64_t first, uint64_t count);

uint32_t native_machine_hash(void);
uint64_t native_random(void);

// As fopen, for OPEN_READ or OPEN_REPLACE.
static inline FILE *open_stream(const char *path, open_mode mode) {
    int file = native_open(path, mode);
    FILE *stream = file >= 0 ? fdopen(file, mode == OPEN_READ ? "rb" : "wb") : NULL;
    if (file >= 0 && !stream) {
        close(file);
    }
    return stream;
}
