// Where the loaders of Linux and macOS differ.
#pragma once

#include "base/os/library.h"

// Whether the loader would crash on a shared object with these bytes, for want of the rest.
bool posix_library_is_truncated(const char *data, size_t size);
// Loads them under a name that the loader has not seen. It may keep one that was closed.
os_library posix_library_open_copy(const char *data, size_t size);
