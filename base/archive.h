// Bytes that one walk over a world both writes and reads. Reading takes two walks, of which the
// first only checks, so that nothing changes unless all is well.
#pragma once

#include "error.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "numbers are stored as they lie in memory");

typedef enum archive_mode { ARCHIVE_WRITING, ARCHIVE_CHECKING, ARCHIVE_READING } archive_mode;

typedef struct archive {
    sticky_error *errors;
    archive_mode mode;
    uint8_t *data;
    size_t at, size;
} archive;

static inline bool archive_is_reading(const archive *file) {
    return file->mode == ARCHIVE_READING && sticky_ok(file->errors);
}

// Writes `value`, or passes over as many bytes. Returns where they are stored, or NULL after a
// failure.
const void *archive_bytes(archive *file, const void *value, size_t size);
// These return what is stored, and change nothing.
uint64_t archive_peek(archive *file, uint64_t value, uint64_t most);
const char *archive_name(archive *file, const char *name);

// These keep a variable: when reading, they set it.
void archive_numbers(archive *file, double *values, size_t count); // which must be finite
void archive_count(archive *file, uint32_t *value);
void archive_long(archive *file, uint64_t *value, uint64_t most);
void archive_flag(archive *file, bool *value);
