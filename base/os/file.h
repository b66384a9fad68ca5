// Reading and writing whole files.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <silt/io.h>

// The file's bytes and a terminating zero, to be freed. Failure is SILT_ERROR_INPUT or _LIMIT.
char *os_read_file(const char *path, size_t limit, size_t *size, silt_error *error);
// Of a regular file. A negative offset counts from its end.
bool os_read_part(const char *path, long offset, void *data, size_t size);
bool os_is_readable(const char *path, silt_error *error);
bool os_has_extension(const char *path, const char *extension); // in any letter case
// `path` as seen from the directory that holds `file`.
bool os_path_beside(const char *file, const char *path, char joined[SILT_PATH_MAX]);
// Returns false if there is no such file.
bool os_absolute_path(const char *path, char absolute[SILT_PATH_MAX]);

typedef struct os_output {
    FILE *stream;
    char path[SILT_PATH_MAX];
    char temporary[SILT_PATH_MAX]; // empty if the stream writes to `path` itself
    bool nameless;                 // until it is closed
} os_output;

// Makes the directories above `path`. With `whole`, nothing appears there until it is closed.
bool os_output_open(os_output *output, const char *path, bool whole, silt_error *error);
// The same, but another program can write to it as `temporary`, if that is not empty.
bool os_output_open_named(os_output *output, const char *path, silt_error *error);
// Keeps this many bytes of a file, and writes on from there.
bool os_output_open_after(os_output *output, const char *path, size_t kept, silt_error *error);
bool os_output_sync(os_output *output, silt_error *error); // so that it would survive a power cut
bool os_output_flush(os_output *output, silt_error *error);
// Puts the file in place if `keep` and every write succeeded, and says whether it did.
bool os_output_close(os_output *output, bool keep, silt_error *error);

#endif
