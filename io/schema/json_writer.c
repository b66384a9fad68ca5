#include "json_writer.h"

enum { BROKEN_LEVELS = 3 }; // what is deeper stays on one line

static void begin_value(json_writer *out, const char *key) {
    text_add(&out->written, "%s", out->follows ? "," : "");
    if (out->depth > 0 && out->depth <= BROKEN_LEVELS) {
        text_add(&out->written, "\n%*s", out->depth, "");
    }
    if (key) {
        text_add_json(&out->written, key);
        text_add(&out->written, ":");
    }
    out->follows = true;
}

static void open_level(json_writer *out, const char *key, const char *brackets) {
    begin_value(out, key);
    text_add(&out->written, "%c", brackets[0]);
    out->closers[out->depth++] = brackets[1];
    out->follows = false;
}

void json_map(json_writer *out, const char *key) {
    open_level(out, key, "{}");
}

void json_list(json_writer *out, const char *key) {
    open_level(out, key, "[]");
}

void json_close(json_writer *out, int levels) {
    for (; levels > 0; levels--) {
        if (--out->depth < BROKEN_LEVELS) {
            text_add(&out->written, "\n%*s", out->depth, "");
        }
        text_add(&out->written, "%c", out->closers[out->depth]);
    }
    out->follows = true;
}

void json_string(json_writer *out, const char *key, const char *string) {
    begin_value(out, key);
    text_add_json(&out->written, string);
}

void json_strings(json_writer *out, const char *key, const char *const *strings) {
    json_list(out, key);
    for (; *strings; strings++) {
        json_string(out, NULL, *strings);
    }
    json_close(out, 1);
}

void json_number(json_writer *out, const char *key, double number) {
    begin_value(out, key);
    text_add(&out->written, "%.15g", number);
}

void json_flag(json_writer *out, const char *key, bool flag) {
    begin_value(out, key);
    text_add(&out->written, "%s", flag ? "true" : "false");
}
