// A PLY file is a header that lists elements, and then the rows of each element in turn. This
// walks the rows, since Assimp makes up or waits for ever for those that are missing, and puts the
// vertices first, as Assimp needs.
#include "mesh_formats.h"

#include <stdlib.h>

enum { MAX_ELEMENTS = 16, MAX_PROPERTIES = 128 };

typedef struct span {
    const char *start, *end;
} span;

typedef struct property {
    uint8_t count_size; // 0 unless it is a list
    uint8_t size;
} property;

typedef struct element {
    char name[32];
    uint64_t rows;
    int property_count;
    property properties[MAX_PROPERTIES];
    span header, body;
} element;

typedef struct ply {
    span rest; // of the file
    char format[32];
    bool text, big_endian;
    int element_count;
    element elements[MAX_ELEMENTS];
    const element *vertices, *faces; // NULL until some have been found
} ply;

// 0 if there is no such type.
static uint8_t size_of_type(const char *name) {
    static const struct {
        const char *name, *alias;
        uint8_t size;
    } types[] = {{"char", "int8", 1},     {"uchar", "uint8", 1},   {"short", "int16", 2},
                 {"ushort", "uint16", 2}, {"int", "int32", 4},     {"uint", "uint32", 4},
                 {"float", "float32", 4}, {"double", "float64", 8}};
    for (size_t i = 0; i < SILT_COUNT(types); i++) {
        if (strcmp(name, types[i].name) == 0 || strcmp(name, types[i].alias) == 0) {
            return types[i].size;
        }
    }
    return 0;
}

static bool read_header_line(ply *in, char words[4][32], span line) {
    element *last = &in->elements[in->element_count ? in->element_count - 1 : 0];
    if (strcmp(words[0], "format") == 0) {
        memcpy(in->format, words[1], sizeof in->format);
        in->text = strcmp(words[1], "ascii") == 0;
        in->big_endian = strcmp(words[1], "binary_big_endian") == 0;
        return in->text || in->big_endian || strcmp(words[1], "binary_little_endian") == 0;
    }
    if (strcmp(words[0], "element") == 0 && in->element_count < MAX_ELEMENTS) {
        element *added = &in->elements[in->element_count++];
        char *end = NULL;
        *added = (element){.rows = strtoull(words[2], &end, 10), .header = line};
        memcpy(added->name, words[1], sizeof added->name);
        return in->format[0] && end != words[2] && !*end;
    }
    if (strcmp(words[0], "property") == 0 && last->property_count < MAX_PROPERTIES) {
        bool list = strcmp(words[1], "list") == 0;
        property added = {list ? size_of_type(words[2]) : 0, size_of_type(words[list ? 3 : 1])};
        last->properties[last->property_count++] = added;
        last->header.end = line.end;
        return in->element_count > 0 && added.size && (!list || added.count_size);
    }
    return strcmp(words[0], "element") != 0 && strcmp(words[0], "property") != 0;
}

static bool read_header(ply *in, silt_error *error) {
    for (const char *end; (end = strchr(in->rest.start, '\n'));) {
        span line = {in->rest.start, end + 1};
        in->rest.start = line.end;
        char text[128] = "", words[4][32] = {""};
        size_t length = (size_t)(end - line.start);
        memcpy(text, line.start, length < sizeof text ? length : sizeof text - 1);
        text[strcspn(text, "\r")] = '\0';
        sscanf(text, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        if (strcmp(words[0], "end_header") == 0) {
            return true;
        }
        if (!read_header_line(in, words, line)) {
            return silt_fail(error, SILT_ERROR_INPUT, "cannot understand '%s' in the header", text);
        }
    }
    return silt_fail(error, SILT_ERROR_INPUT,
                     "the file is truncated, or is not PLY: it has no 'end_header'");
}

// Skips one value of this row, and gives it as a count if asked.
static bool skip_value(ply *in, size_t size, uint64_t *count) {
    const char *at = in->rest.start;
    if (in->text) {
        at += strspn(at, " \t");
        size = strcspn(at, " \t\r\n");
    }
    if (size == 0 || size > (size_t)(in->rest.end - at)) {
        return false;
    }
    if (count) {
        *count = in->text ? strtoull(at, NULL, 10) : 0;
        for (size_t i = 0; i < size && !in->text; i++) {
            *count = *count << 8 | (unsigned char)at[in->big_endian ? i : size - 1 - i];
        }
    }
    in->rest.start = at + size;
    return true;
}

static bool skip_row(ply *in, const element *kind) {
    for (int p = 0; p < kind->property_count; p++) {
        uint64_t count = 1;
        size_t count_size = kind->properties[p].count_size;
        if (count_size && !skip_value(in, count_size, &count)) {
            return false;
        }
        for (; count > 0; count--) {
            if (!skip_value(in, kind->properties[p].size, NULL)) {
                return false;
            }
        }
    }
    if (in->text) {
        in->rest.start += strcspn(in->rest.start, "\n");
        in->rest.start += strspn(in->rest.start, " \t\r\n");
    }
    return kind->property_count > 0;
}

static bool read_body(ply *in, silt_error *error) {
    in->rest.start += in->text ? strspn(in->rest.start, " \t\r\n") : 0;
    for (element *kind = in->elements; kind < in->elements + in->element_count; kind++) {
        kind->body.start = in->rest.start;
        for (uint64_t row = 0; row < kind->rows; row++) {
            if (!skip_row(in, kind)) {
                return silt_fail(error, SILT_ERROR_INPUT,
                                 "the file is truncated: %s %llu of %llu is not all there",
                                 kind->name, (unsigned long long)row + 1,
                                 (unsigned long long)kind->rows);
            }
        }
        kind->body.end = in->rest.start;
        in->vertices = kind->rows && !strcmp(kind->name, "vertex") ? kind : in->vertices;
        in->faces = kind->rows && !strcmp(kind->name, "face") ? kind : in->faces;
    }
    return true;
}

static char *append(char *to, span part) {
    size_t size = (size_t)(part.end - part.start);
    return (char *)memcpy(to, part.start, size) + size;
}

// Leaves only the vertices and the faces, in that order. Assimp takes first bytes of 10 or 13
// for part of the header's last line, so a binary body is given a byte of its own to start with.
static bool rewrite(const ply *in, mesh_bytes *file, silt_error *error) {
    if (!in->vertices || !in->faces) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces");
    }
    char *data = malloc(file->size + 128);
    if (!data) {
        return silt_out_of_memory(error);
    }
    char *end = data + sprintf(data, "ply\nformat %s 1.0\n", in->format);
    end = stpcpy(end, in->text ? "" : "element edge 1\nproperty uchar x\n");
    end = append(append(end, in->vertices->header), in->faces->header);
    end = append(stpcpy(end, in->text ? "end_header\n" : "end_header\n0"), in->vertices->body);
    end = stpcpy(end, in->text && end[-1] != '\n' ? "\n" : "");
    end = stpcpy(append(end, in->faces->body), "\n");
    free(file->data);
    *file = (mesh_bytes){data, (size_t)(end - data)};
    return true;
}

bool mesh_prepare_ply(mesh_bytes *file, silt_error *error) {
    ply in = {.rest = {file->data, file->data + file->size}};
    return read_header(&in, error) && read_body(&in, error) && rewrite(&in, file, error);
}
