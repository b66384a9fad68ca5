// Reading files, and asking about them.
#pragma once

#include "directory.h"

// The file's bytes and a terminating zero, to be freed. Failure is SILT_ERROR_INPUT or _LIMIT.
char *os_read_file(const char *path, uint64_t limit, size_t *size, silt_error *error);
// Of a regular file. A negative offset counts from its end.
bool os_read_part(const char *path, long offset, void *data, size_t size);

bool os_is_readable(const char *path, silt_error *error);
bool os_exists(const char *path);
bool os_is_directory(const char *path);
// A pipe, a device, or what standard output or error is sent to: it can only be written in order.
bool os_is_stream(const char *path);
bool os_same_file(const char *a, const char *b);
// These are 0 if there is no such file.
uint64_t os_file_size(const char *path);
uint64_t os_modified(const char *path);   // in nanoseconds
uint64_t os_file_stamp(const char *path); // changes whenever the file does
