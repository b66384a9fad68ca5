#include "values.h"

#include "base/os/file.h"
#include "base/text.h"
#include "io/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_COMPARED = 64, MOST_KINDS = 16 };

void *reader_allocate(reader *in, size_t count, size_t size) {
    return reader_ok(in) ? tree_allocate(in->document, count, size, &in->errors.first) : NULL;
}

bool is_given(const reader *in, const node *value) {
    return reader_ok(in) && value && !value->null;
}

void reader_fail_from(reader *in, const node *value, const silt_error *cause) {
    if (reader_ok(in)) {
        node_fail(value, &in->errors.first, "%s", cause->message);
        in->errors.first.code = cause->code;
    }
}

void reader_warn(const reader *in, const node *value, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (in->desc->warn && reader_ok(in)) {
        silt_error placed;
        node_fail(value, &placed, "%s", message);
        in->desc->warn(in->desc->user, placed.message);
    }
}

static bool mismatch(reader *in, const node *value, const char *expected) {
    if (node_find(value, "keyframes")) {
        reader_fail(in, value, "this cannot be animated; expected %s", expected);
    } else if (value->kind == NODE_SCALAR) {
        reader_fail(in, value, "expected %s, not '%.80s'", expected, value->text);
    } else if (value->kind == NODE_LIST) {
        reader_fail(in, value, "expected %s, not a list of %zu", expected, value->count);
    } else {
        reader_fail(in, value, "expected %s, not a map", expected);
    }
    return false;
}

// Levenshtein's distance, ignoring letter case.
static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_COMPARED + 1];
    size_t length = strnlen(b, LONGEST_COMPARED);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (size_t i = 0; a[i] && i < LONGEST_COMPARED; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length; j++) {
            size_t best = diagonal + (tolower((unsigned char)a[i]) != tolower((unsigned char)b[j]));
            diagonal = row[j + 1];
            best = row[j] + 1 < best ? row[j] + 1 : best;
            row[j + 1] = diagonal + 1 < best ? diagonal + 1 : best;
        }
    }
    return row[length];
}

static text join(const char *start, const char *const *words) {
    text joined = {0};
    for (size_t i = 0; words[i]; i++) {
        text_add(&joined, "%s%s", i ? ", " : start, words[i]);
    }
    return joined;
}

static void check_key(reader *in, const node *item, const char *const *keys) {
    const char *nearest = keys[0];
    for (size_t i = 0; keys[i]; i++) {
        if (strcmp(keys[i], item->key) == 0) {
            return;
        }
        if (edit_distance(item->key, keys[i]) < edit_distance(item->key, nearest)) {
            nearest = keys[i];
        }
    }
    if (nearest) {
        text known = join("", keys);
        bool near = edit_distance(item->key, nearest) <= 1 + strlen(nearest) / 3;
        reader_fail(in, item, "unknown key; %s '%s'%c The keys here are: %s",
                    near ? "did you mean" : "the nearest is", nearest, near ? '?' : '.',
                    text_get(&known));
        text_free(&known);
    } else {
        reader_fail(in, item, "unknown key; there are none here");
    }
}

bool read_map(reader *in, const node *value, const char *const *keys) {
    if (!is_given(in, value)) {
        return false;
    }
    if (value->kind != NODE_MAP) {
        return mismatch(in, value, "a map of keys and values");
    }
    for (const node *item = value->first; keys && item && reader_ok(in); item = item->next) {
        check_key(in, item, keys);
    }
    return reader_ok(in);
}

void *read_items(reader *in, const node *value, const char *name, size_t size) {
    if (is_given(in, value) && node_find(value, "keyframes")) {
        mismatch(in, value, "a list");
    } else if (is_given(in, value) && value->kind != NODE_LIST) {
        reader_fail(in, value, "expected a list; start each %s with '- '", name);
    }
    return read_collection(in, value, size);
}

void *read_collection(reader *in, const node *value, size_t size) {
    if (is_given(in, value) && value->kind == NODE_SCALAR) {
        mismatch(in, value, "a map of names, or a list");
    }
    return is_given(in, value) ? reader_allocate(in, value->count, size) : NULL;
}

bool read_flag(reader *in, const node *value, bool *result) {
    int index = *result;
    bool read = read_word(in, value, flag_words, &index);
    *result = index % 2;
    return read;
}

bool read_text(reader *in, const node *value, const char **result) {
    if (!is_given(in, value)) {
        return false;
    }
    if (value->kind != NODE_SCALAR || !value->text[0]) {
        return mismatch(in, value, "a name");
    }
    *result = value->text;
    return true;
}

static int find_word(const node *value, const char *const *words) {
    for (int i = 0; value->kind == NODE_SCALAR && words[i]; i++) {
        if (strcasecmp(words[i], value->text) == 0) {
            return i;
        }
    }
    return -1;
}

bool is_flag(const node *value) {
    return value && find_word(value, flag_words) >= 0;
}

bool read_word(reader *in, const node *value, const char *const *words, int *index) {
    if (!is_given(in, value)) {
        return false;
    }
    if (find_word(value, words) >= 0) {
        *index = find_word(value, words);
        return true;
    }
    text expected = join("one of ", words);
    mismatch(in, value, text_get(&expected));
    text_free(&expected);
    return false;
}

const scene_kind *read_kind(reader *in, const node *map, const char *key, const scene_kind *kinds,
                            const char *missing) {
    const char *words[MOST_KINDS + 1] = {0};
    for (size_t i = 0; i < MOST_KINDS && kinds[i].word; i++) {
        words[i] = kinds[i].word;
    }
    int index = 0;
    read_map(in, map, NULL);
    if (!read_word(in, node_find(map, key), words, &index)) {
        reader_fail(in, map, "%s", missing);
    }
    return &kinds[index];
}

static bool read_bounded(reader *in, const node *value, double min, double max, bool whole,
                         double *result) {
    if (!is_given(in, value)) {
        return false;
    }
    double number = 0;
    if (value->kind == NODE_SCALAR && parse_number(value->text, &number) && number >= min &&
        number <= max && (!whole || number == floor(number))) {
        *result = number;
        return true;
    }
    char expected[96];
    const char *format = min <= -FLT_MAX                    ? "a finite %snumber"
                         : min == FLT_MIN && max >= FLT_MAX ? "a positive %snumber"
                         : max >= FLT_MAX                   ? "a %snumber of at least %.10g"
                                                            : "a %snumber from %.10g to %.10g";
    snprintf(expected, sizeof expected, format, whole ? "whole " : "", min, max);
    return mismatch(in, value, expected);
}

bool read_number(reader *in, const node *value, double min, double max, double *result) {
    return read_bounded(in, value, min, max, false, result);
}

bool read_whole(reader *in, const node *value, double min, double max, double *result) {
    return read_bounded(in, value, min, max, true, result);
}

bool read_float(reader *in, const node *value, double min, double max, float *result) {
    double number = *result;
    bool read = read_number(in, value, min, max, &number);
    *result = (float)number;
    return read;
}

void read_amount(reader *in, const node *value, float usual, float *result) {
    bool on = false;
    if (is_flag(value) && !isdigit((unsigned char)value->text[0]) && read_flag(in, value, &on)) {
        *result = on ? usual : 0;
    } else {
        read_float(in, value, 0, FLT_MAX, result);
    }
}

bool read_count(reader *in, const node *value, uint32_t min, uint32_t max, uint32_t *result) {
    double number = *result;
    bool read = read_whole(in, value, min, max, &number);
    *result = (uint32_t)number;
    return read;
}

void read_rate(reader *in, const node *value, double *fps) {
    const double least = 1e-6;
    const double most = 1e9;
    if (!is_given(in, value) || value->kind != NODE_SCALAR || !strchr(value->text, '/')) {
        read_number(in, value, least, most, fps);
    } else if (!parse_fraction(value->text, fps) || *fps < least || *fps > most) {
        reader_fail(
            in, value,
            "expected a number or a fraction such as 30000/1001, from %g to %g, not '%.80s'", least,
            most, value->text);
    }
}

void read_next_time(reader *in, const node *keyframe, double *time) {
    double before = *time;
    if (!read_number(in, node_find(keyframe, "time"), -FLT_MAX, FLT_MAX, time) || *time <= before) {
        reader_fail(in, keyframe, "a keyframe needs a `time`, later than the one before");
    }
}

static bool read_list(reader *in, const node *value, int count, double min, double max,
                      float *result) {
    if (!is_given(in, value)) {
        return false;
    }
    if (value->kind != NODE_LIST || value->count != (size_t)count) {
        char expected[48];
        snprintf(expected, sizeof expected, "a list of %d numbers", count);
        return mismatch(in, value, expected);
    }
    for (const node *item = value->first; item; item = item->next) {
        if (!read_float(in, item, min, max, result++)) {
            return mismatch(in, item, "a number");
        }
    }
    return true;
}

bool read_floats(reader *in, const node *value, int count, float *result) {
    return read_list(in, value, count, -FLT_MAX, FLT_MAX, result);
}

bool read_vector(reader *in, const node *value, float result[3]) {
    return read_floats(in, value, in->dimensions, result);
}

bool read_point(reader *in, const node *value, float result[3]) {
    bool read = read_vector(in, value, result);
    for (int axis = 0; read && axis < in->dimensions; axis++) {
        result[axis] = (float)(result[axis] * in->length_scale);
    }
    return read;
}

void read_angles(reader *in, const node *value, float degrees[3]) {
    if (in->dimensions == 2) {
        read_float(in, value, -FLT_MAX, FLT_MAX, &degrees[2]);
    } else {
        read_vector(in, value, degrees);
    }
}

void read_scale(reader *in, const node *value, float scale[3]) {
    if (value && value->kind == NODE_LIST) {
        read_vector(in, value, scale);
    } else if (read_float(in, value, -FLT_MAX, FLT_MAX, &scale[0])) {
        scale[1] = scale[2] = scale[0];
    }
    for (int axis = 0; axis < 3; axis++) {
        scale[axis] *= (float)in->length_scale;
    }
}

bool read_positive_range(reader *in, const node *value, float result[2]) {
    return read_range(in, value, FLT_MIN, result);
}

bool read_range(reader *in, const node *value, double least, float result[2]) {
    if (value && value->kind == NODE_LIST) {
        return read_list(in, value, 2, least, FLT_MAX, result) &&
               (result[0] <= result[1] ||
                reader_fail(in, value, "expected [min, max], the smaller first"));
    }
    if (!read_float(in, value, least, FLT_MAX, &result[0])) {
        return false;
    }
    result[1] = result[0];
    return true;
}

bool read_color(reader *in, const node *value, float result[3]) {
    // YAML takes an unquoted #rrggbb for a comment, which would leave the default in silence.
    if (value && value->null && !value->text[0]) {
        return reader_fail(in, value, "expected a colour; put \"#rrggbb\" in quotes");
    }
    if (!is_given(in, value) || value->kind == NODE_LIST) {
        return read_list(in, value, 3, 0, 1, result);
    }
    const char *hex = value->kind == NODE_SCALAR ? value->text : "";
    if (hex[0] != '#' || strlen(hex) != 7 || strspn(hex + 1, "0123456789abcdefABCDEF") != 6) {
        return mismatch(in, value, "a colour, as \"#rrggbb\" or [r, g, b] from 0 to 1");
    }
    unsigned long bits = strtoul(hex + 1, NULL, 16);
    for (int channel = 0; channel < 3; channel++) {
        result[channel] = (float)(bits >> (16 - 8 * channel) & 0xff) / 255;
    }
    return true;
}

const char *add_input(reader *in, const char *path) {
    char *copy = reader_allocate(in, strlen(path) + 1, 1);
    if (!copy || !list_add(in->inputs, copy)) {
        silt_out_of_memory(sticky_slot(&in->errors));
        return NULL;
    }
    return memcpy(copy, path, strlen(path) + 1);
}

bool is_provided(const reader *in, const char *path, silt_error *cause) {
    *cause = (silt_error){SILT_ERROR_INPUT, "the file was refused"};
    return !in->desc->on_input || in->desc->on_input(in->desc->user, path, cause);
}

const char *read_path(reader *in, const node *value) {
    const char *path = NULL;
    char joined[SILT_PATH_MAX];
    bool read = read_text(in, value, &path) &&
                (os_path_beside(value->file ? value->file : "", path, joined) ||
                 reader_fail(in, value, "the path is too long"));
    silt_error cause;
    if (read && !is_provided(in, joined, &cause)) {
        reader_fail_from(in, value, &cause);
        return NULL;
    }
    return read ? add_input(in, joined) : NULL;
}

const char *lower_name(const char *name, char lowered[2 * SILT_NAME_MAX]) {
    snprintf(lowered, (size_t)2 * SILT_NAME_MAX, "%s", name);
    for (char *c = lowered; *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return lowered;
}

enum { MOST_CHOICES = 128 };

static bool read_choice(reader *in, const node *value, const silt_param *param, double *result) {
    char storage[MOST_CHOICES][SILT_NAME_MAX + 1];
    const char *words[MOST_CHOICES + 1] = {0};
    for (size_t i = 0; i < MOST_CHOICES && silt_param_choice(param, i, storage[i]); i++) {
        words[i] = storage[i];
    }
    int index = 0;
    bool flag = false;
    bool read = param->type == SILT_BOOL ? read_flag(in, value, &flag)
                                         : read_word(in, value, words, &index);
    *result = flag + index;
    return read;
}

bool read_param(reader *in, const node *value, const silt_param *param, double result[3]) {
    float vector[3] = {0};
    switch (param->type) {
    case SILT_FLOAT:
        return read_number(in, value, param->min, param->max, result);
    case SILT_INT:
        return read_whole(in, value, param->min, param->max, result);
    case SILT_VECTOR:
        if (!read_vector(in, value, vector)) {
            return false;
        }
        // Read again in double precision, in which the range is given.
        for (const node *item = value->first; item; item = item->next) {
            read_number(in, item, param->min, param->max, result++);
        }
        return true;
    default:
        return read_choice(in, value, param, result);
    }
}
