#include "schema_forms.h"

#include <ctype.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

dotted join_names(const char *first, const char *second) {
    dotted joined;
    snprintf(joined.name, sizeof joined.name, "%.63s.%.63s", first, second);
    return joined;
}

static void write_pair(json_writer *out, const char *key, const char *keyword, const char *value) {
    json_map(out, key);
    json_string(out, keyword, value);
    json_close(out, 1);
}

void write_type(json_writer *out, const char *key, const char *type) {
    write_pair(out, key, "type", type);
}

void write_ref(json_writer *out, const char *key, const char *definition) {
    char pointer[2 * sizeof(dotted)];
    snprintf(pointer, sizeof pointer, "#/definitions/%s", definition);
    write_pair(out, key, "$ref", pointer);
}

// A pattern has no flag for letter case.
static void write_any_case(json_writer *out, const char *key, const char *const *words) {
    text pattern = {0};
    text_add(&pattern, "^(");
    for (const char *const *word = words; *word; word++) {
        text_add(&pattern, "%s", word == words ? "" : "|");
        for (const unsigned char *c = (const unsigned char *)*word; *c; c++) {
            text_add(&pattern, isalpha(*c) ? "[%c%c]" : "[%c]", tolower(*c), toupper(*c));
        }
    }
    text_add(&pattern, ")$");
    json_map(out, key);
    json_string(out, "type", "string");
    json_string(out, "pattern", text_get(&pattern));
    json_close(out, 1);
    out->written.failed |= pattern.failed;
    text_free(&pattern);
}

// Editors complete words from the `enum`.
void write_words(json_writer *out, const char *key, const char *const *words) {
    if (!words[0]) {
        json_flag(out, key, false);
        return;
    }
    json_map(out, key);
    json_list(out, "anyOf");
    json_map(out, NULL);
    json_strings(out, "enum", words);
    json_close(out, 1);
    write_any_case(out, NULL, words);
    json_close(out, 2);
}

void write_having(json_writer *out, const char *key, const char *its_key, const char *word) {
    json_map(out, key);
    json_strings(out, "required", (const char *[]){its_key, NULL});
    if (word) {
        json_map(out, "properties");
        write_any_case(out, its_key, (const char *[]){word, NULL});
        json_close(out, 1);
    }
    json_close(out, 1);
}

static void write_named(json_writer *out, const char *key, const char *name, const meaning *value) {
    bool bounded = value->min != 0 || value->max != 0;
    if (is_listed("string boolean object", name)) {
        write_type(out, key, name);
    } else if (is_listed("number whole", name)) {
        json_map(out, key);
        json_string(out, "type", strcmp(name, "whole") == 0 ? "integer" : "number");
        if (value->min == FLT_MIN) {
            json_number(out, "exclusiveMinimum", 0);
        } else if (bounded && value->min > -FLT_MAX) {
            json_number(out, "minimum", value->min);
        }
        if (bounded && value->max < FLT_MAX) {
            json_number(out, "maximum", value->max);
        }
        json_close(out, 1);
    } else {
        write_ref(out, key, name);
    }
}

static void write_alternative(json_writer *out, const char *form, const meaning *value) {
    char name[sizeof(dotted)];
    const char *suffix = form + strcspn(form, "[{ ");
    snprintf(name, sizeof name, "%.*s", (int)(suffix - form), form);
    if (*suffix != '[' && *suffix != '{') {
        write_named(out, NULL, name, value);
        return;
    }
    char *end = NULL;
    unsigned long least = strtoul(suffix + 1, &end, 10);
    unsigned long most = *end == '-' ? strtoul(end + 1, NULL, 10) : least;
    json_map(out, NULL);
    json_string(out, "type", *suffix == '[' ? "array" : "object");
    write_named(out, *suffix == '[' ? "items" : "additionalProperties", name, value);
    if (least) {
        json_number(out, "minItems", (double)least);
    }
    if (most) {
        json_number(out, "maxItems", (double)most);
    }
    json_close(out, 1);
}

static void write_alternatives(json_writer *out, const meaning *value) {
    const char *cursor = value->form ? value->form : "";
    const char *form = NULL;
    for (int length = 0; next_word(&cursor, &form, &length);) {
        write_alternative(out, form, value);
    }
}

void begin_alternatives(json_writer *out, const meaning *value) {
    json_list(out, "anyOf");
    write_alternatives(out, value);
}

void write_animated(json_writer *out, const meaning *value) {
    static const char *const path[] = {"properties", "keyframes", "items", "properties", "value"};
    write_alternatives(out, value);
    json_map(out, NULL);
    json_list(out, "allOf");
    write_ref(out, NULL, "animation");
    json_close(out, 1);
    for (size_t i = 0; i < sizeof path / sizeof *path; i++) {
        json_map(out, path[i]);
    }
    begin_alternatives(out, value);
    json_close(out, 2 + (int)(sizeof path / sizeof *path));
}
