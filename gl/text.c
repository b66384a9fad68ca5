#include "text.h"

#include <stdlib.h>

void text_add(text *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (added < 0) {
        string->failed = true;
        return;
    }

    size_t needed = string->length + (size_t)added + 1;
    if (needed > string->capacity) {
        char *grown = realloc(string->data, 2 * needed);
        if (!grown) {
            string->failed = true;
            return;
        }
        string->data = grown;
        string->capacity = 2 * needed;
    }
    va_start(arguments, format);
    vsnprintf(string->data + string->length, (size_t)added + 1, format, arguments);
    va_end(arguments);
    string->length += (size_t)added;
}

const char *text_get(const text *string) {
    return string->data ? string->data : "";
}

void text_free(text *string) {
    free(string->data);
    *string = (text){0};
}
