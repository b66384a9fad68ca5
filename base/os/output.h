// Writing a file so that it appears whole or not at all.
#pragma once

#include "file.h"

typedef struct os_output {
    FILE *stream;
    char path[OS_PATH_MAX];
    char temporary[OS_PATH_MAX]; // empty if the stream writes to `path` itself
    bool nameless;               // until it is closed
} os_output;

// Makes the directories above `path`. With `whole`, nothing appears there until it is closed.
bool os_output_open(os_output *output, const char *path, bool whole, silt_error *error);
bool os_output_check(const char *path, silt_error *error); // fails as opening would
bool os_output_sync(os_output *output, silt_error *error); // so that it would survive a power cut
bool os_output_flush(os_output *output, silt_error *error);
// Puts the file in place if `keep` and every write succeeded, and says whether it did.
bool os_output_close(os_output *output, bool keep, silt_error *error);

// A file to write and read back, on the disk that `path` would be on. It is gone once it is closed.
FILE *os_open_scratch(const char *path, silt_error *error);

// Keeps this many bytes of a file, which it makes if need be, and adds all of `data` or none.
#define OS_KEEP_ALL UINT64_MAX
bool os_output_append(const char *path, uint64_t kept, const void *data, size_t size,
                      silt_error *error);
// Removes the temporary files that killed programs have left in the directory that holds `path`.
void os_output_sweep(const char *path);
