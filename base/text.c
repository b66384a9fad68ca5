#include "text.h"

#include "list.h"

#include <stdlib.h>
#include <string.h>

void text_add(text *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int added = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (added < 0 ||
        !array_grow(&string->data, &string->capacity, string->length + (size_t)added + 1, 1)) {
        string->failed = true;
        return;
    }
    va_start(arguments, format);
    vsnprintf(string->data + string->length, (size_t)added + 1, format, arguments);
    va_end(arguments);
    string->length += (size_t)added;
}

void text_add_json(text *string, const char *value) {
    text_add(string, "\"");
    for (const unsigned char *c = (const unsigned char *)value; *c; c++) {
        text_add(string, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    }
    text_add(string, "\"");
}

const char *text_get(const text *string) {
    return string->data ? string->data : "";
}

void text_free(text *string) {
    free(string->data);
    *string = (text){0};
}

bool next_word(const char **cursor, const char **word, int *length) {
    if (!*cursor) {
        return false;
    }
    *word = *cursor + strspn(*cursor, " ");
    *length = (int)strcspn(*word, " ");
    *cursor = *word + *length;
    return *length > 0;
}

bool is_listed(const char *words, const char *name) {
    const char *word = NULL;
    int length = 0;
    while (next_word(&words, &word, &length)) {
        if (strncmp(word, name, (size_t)length) == 0 && name[length] == '\0') {
            return true;
        }
    }
    return false;
}
