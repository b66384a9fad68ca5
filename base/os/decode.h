// Text in other encodings.
#pragma once

#include <stddef.h>

// Returns the end of the UTF-8 that it wrote, which is at most three bytes for each one, or NULL.
// Given the size of the encoding's `unit`, it replaces one that is invalid instead of failing.
char *os_decode(const char *encoding, size_t unit, char *in, size_t size, char *out);
