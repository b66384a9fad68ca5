#include "ply_reader.h"

#include "base/allocate.h"
#include "io/number.h"

#include <math.h>

#define BLANKS " \t"
#define LINE_ENDS "\r\n"

static const ply_type *type_named(const char *name) {
    static const ply_type types[] = {
        {"char", "int8", 1, PLY_SIGNED},   {"uchar", "uint8", 1, PLY_UNSIGNED},
        {"short", "int16", 2, PLY_SIGNED}, {"ushort", "uint16", 2, PLY_UNSIGNED},
        {"int", "int32", 4, PLY_SIGNED},   {"uint", "uint32", 4, PLY_UNSIGNED},
        {"float", "float32", 4, PLY_REAL}, {"double", "float64", 8, PLY_REAL}};
    for (size_t i = 0; i < SILT_COUNT(types); i++) {
        if (strcmp(name, types[i].name) == 0 || strcmp(name, types[i].alias) == 0) {
            return &types[i];
        }
    }
    return NULL;
}

// Its name is the rest of the line, since some programs leave spaces in one.
static bool read_property(ply_file *file, char words[4][32], const char *text, ply_span line) {
    bool list = strcmp(words[1], "list") == 0;
    ply_property *added = &file->properties[file->property_count++];
    added->count_type = list ? type_named(words[2]) : NULL;
    added->type = type_named(words[list ? 3 : 1]);
    sscanf(text, list ? "%*s %*s %*s %*s %127[^\n]" : "%*s %*s %127[^\n]", added->name);
    ply_element *last = &file->elements[file->element_count - 1];
    last->property_count++;
    last->header.end = line.end;
    return added->type && (!list || added->count_type);
}

static bool read_header_line(ply_file *file, const char *text, ply_span line, silt_error *error) {
    char words[4][32] = {""};
    sscanf(text, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
    bool understood = true;
    if (strcmp(words[0], "format") == 0) {
        memcpy(file->format, words[1], sizeof file->format);
        file->text = strcmp(words[1], "ascii") == 0;
        file->big_endian = strcmp(words[1], "binary_big_endian") == 0;
        understood = file->text || file->big_endian || !strcmp(words[1], "binary_little_endian");
    } else if (strcmp(words[0], "element") == 0) {
        if (file->element_count == PLY_MAX_ELEMENTS) {
            return silt_fail(error, SILT_ERROR_INPUT, "it is past the limit of %d elements",
                             PLY_MAX_ELEMENTS);
        }
        ply_element *added = &file->elements[file->element_count++];
        char *end = NULL;
        *added = (ply_element){.rows = strtoull(words[2], &end, 10),
                               .properties = file->properties + file->property_count,
                               .header = line};
        memcpy(added->name, words[1], sizeof added->name);
        understood = file->format[0] && end != words[2] && !*end;
    } else if (strcmp(words[0], "property") == 0) {
        if (file->property_count == PLY_MAX_PROPERTIES) {
            return silt_fail(error, SILT_ERROR_INPUT, "it is past the limit of 1,024 properties");
        }
        understood = file->element_count > 0 && read_property(file, words, text, line);
    }
    return understood ||
           silt_fail(error, SILT_ERROR_INPUT, "cannot understand '%s' in the header", text);
}

static bool read_header(ply_file *file, silt_error *error) {
    for (const char *end; (end = strchr(file->body.start, '\n'));) {
        ply_span line = {file->body.start, end + 1};
        file->header.end = file->body.start = line.end;
        const char *start = line.start + strspn(line.start, BLANKS);
        char text[256] = "";
        size_t length = strcspn(start, LINE_ENDS);
        while (length > 0 && strchr(BLANKS, start[length - 1])) {
            length--;
        }
        memcpy(text, start, length < sizeof text ? length : sizeof text - 1);
        if (strncmp(text, "end_header", 10) == 0 && strchr(BLANKS, text[10])) {
            return true;
        }
        if (!read_header_line(file, text, line, error)) {
            return false;
        }
    }
    return silt_fail(error, SILT_ERROR_INPUT,
                     "the file is truncated, or is not PLY: it has no 'end_header'");
}

static uint64_t bits_of(const ply_file *file, ply_span value) {
    size_t size = (size_t)(value.end - value.start);
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++) {
        bits = bits << 8 | (unsigned char)value.start[file->big_endian ? i : size - 1 - i];
    }
    return bits;
}

double ply_number(const ply_file *file, const ply_type *type, ply_span value) {
    if (file->text) {
        char text[128] = "";
        size_t length = (size_t)(value.end - value.start);
        memcpy(text, value.start, length < sizeof text ? length : 0);
        double number = 0;
        return parse_number(text, &number) ? number : NAN;
    }
    uint64_t bits = bits_of(file, value);
    if (type->kind != PLY_REAL) {
        uint64_t sign = type->kind == PLY_SIGNED ? UINT64_C(1) << (8 * type->size - 1) : 0;
        return (double)(bits ^ sign) - (double)sign;
    }
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return type->size == sizeof narrow ? narrow : wide;
}

// Moves `value` on to the one that follows it in its row.
static bool next_value(const ply_file *file, const ply_type *type, ply_span *value) {
    const char *at = value->end + (file->text ? strspn(value->end, BLANKS) : 0);
    size_t size = file->text ? strcspn(at, BLANKS LINE_ENDS) : type->size;
    if (size == 0 || size > (size_t)(file->body.end - at)) {
        return false;
    }
    *value = (ply_span){at, at + size};
    return true;
}

bool ply_next_row(const ply_file *file, const ply_element *element, const char **at,
                  ply_span *values) {
    ply_span value = {*at, *at};
    for (size_t p = 0; p < element->property_count; p++) {
        const ply_property *property = &element->properties[p];
        uint64_t count = 1;
        if (property->count_type) {
            if (!next_value(file, property->count_type, &value)) {
                return false;
            }
            count = file->text ? strtoull(value.start, NULL, 10) : bits_of(file, value);
        }
        for (; count > 0; count--) {
            if (!next_value(file, property->type, &value)) {
                return false;
            }
        }
        if (values) {
            values[p] = value;
        }
    }
    ply_span rest = {value.end, value.end};
    if (file->text) {
        rest.start += strspn(rest.start, BLANKS);
        rest.end = rest.start + strcspn(rest.start, "\n");
        rest.start += strspn(rest.start, "\r");
    }
    if (values) {
        values[element->property_count] = rest;
    }
    *at = rest.end + (file->text ? strspn(rest.end, BLANKS LINE_ENDS) : 0);
    return element->property_count > 0;
}

static bool read_body(ply_file *file, silt_error *error) {
    const char *at = file->body.start;
    at += file->text ? strspn(at, BLANKS LINE_ENDS) : 0;
    for (ply_element *kind = file->elements; kind < file->elements + file->element_count; kind++) {
        kind->body.start = at;
        for (uint64_t row = 0; row < kind->rows; row++) {
            if (!ply_next_row(file, kind, &at, NULL)) {
                return silt_fail(error, SILT_ERROR_INPUT,
                                 "the file is truncated: %s %llu of %llu is not all there",
                                 kind->name, (unsigned long long)row + 1,
                                 (unsigned long long)kind->rows);
            }
        }
        kind->body.end = at;
    }
    file->surplus = (ply_span){at + strspn(at, BLANKS LINE_ENDS), file->body.end};
    return true;
}

ply_file *ply_parse(const char *data, size_t size, silt_error *error) {
    ply_file *file = allocate_or_fail(1, sizeof *file, error);
    if (!file) {
        return NULL;
    }
    file->header.start = data;
    file->body = (ply_span){data, data + size};
    if (!read_header(file, error) || !read_body(file, error)) {
        free(file);
        return NULL;
    }
    return file;
}

const ply_element *ply_find(const ply_file *file, const char *name) {
    const ply_element *found = NULL;
    for (size_t e = 0; e < file->element_count; e++) {
        const ply_element *kind = &file->elements[e];
        found = kind->rows && strcmp(kind->name, name) == 0 ? kind : found;
    }
    return found;
}
