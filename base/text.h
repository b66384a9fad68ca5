// A growing string, and lists of words.
#pragma once

#include <silt/base.h>
#include <string.h>

typedef struct text {
    char *data;
    size_t length, capacity;
    bool failed; // memory ran out, and something is missing
} text;

SILT_PRINTF(2) void text_add(text *string, const char *format, ...);
void text_add_json(text *string, const char *value); // as a JSON string, in its quotes
const char *text_get(const text *string);
void text_free(text *string);

// Finds the next word of a list separated by spaces, and moves the cursor past it.
bool next_word(const char **cursor, const char **word, int *length);
bool is_listed(const char *words, const char *name); // among words that spaces separate

static inline bool same_text(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}
