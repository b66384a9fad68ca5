// Reading a text file as UTF-8, however it was saved.
#pragma once

#include <silt/base.h>

// Takes UTF-8, UTF-16, or else Windows-1252, with or without a byte-order mark. The text is to be
// freed.
char *text_file_read(const char *path, uint64_t limit, silt_error *error);
