// A growing string.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <silt/base.h>

typedef struct text {
    char *data;
    size_t length, capacity;
    bool failed; // memory ran out, and something is missing
} text;

SILT_PRINTF(2) void text_add(text *string, const char *format, ...);
const char *text_get(const text *string);
void text_free(text *string);

#endif
