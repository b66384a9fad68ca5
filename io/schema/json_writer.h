// Writing JSON, with its commas, quotes and indents. Use it in the C locale.
#pragma once

#include "base/text.h"

typedef struct json_writer {
    text written;
    char closers[32]; // of what is open
    int depth;
    bool follows; // a value, and so needs a comma
} json_writer;

// Each takes the value's key, or NULL in a list.
void json_map(json_writer *out, const char *key);
void json_list(json_writer *out, const char *key);
void json_close(json_writer *out, int levels);
void json_string(json_writer *out, const char *key, const char *string);
void json_strings(json_writer *out, const char *key, const char *const *strings); // up to a NULL
void json_number(json_writer *out, const char *key, double number);
void json_flag(json_writer *out, const char *key, bool flag);
