// A PLY file is a header that lists elements, and then the rows of each element in turn.
#pragma once

#include <silt/base.h>

enum { PLY_MAX_ELEMENTS = 16, PLY_MAX_PROPERTIES = 1024 };

typedef struct ply_span {
    const char *start, *end;
} ply_span;

typedef struct ply_type {
    const char *name, *alias;
    uint8_t size;
    enum { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL } kind;
} ply_type;

typedef struct ply_property {
    char name[128];
    const ply_type *type;
    const ply_type *count_type; // NULL unless it is a list
} ply_property;

typedef struct ply_element {
    char name[32];
    uint64_t rows;
    const ply_property *properties;
    size_t property_count;
    ply_span header, body;
} ply_element;

typedef struct ply_file {
    ply_span header, body;
    ply_span surplus; // what follows the last row
    char format[32];
    bool text, big_endian;
    ply_element elements[PLY_MAX_ELEMENTS];
    ply_property properties[PLY_MAX_PROPERTIES];
    size_t element_count, property_count;
} ply_file;

// Reads the header, and checks that every row is there. `data` has a zero after it, and must
// outlive the result, which is to be freed. Messages leave the file unnamed.
ply_file *ply_parse(const char *data, size_t size, silt_error *error);
// The last element of this name that has rows, or NULL.
const ply_element *ply_find(const ply_file *file, const char *name);
// Moves `*at` past one row. `values`, unless NULL, gets where each property lies, and after those
// whatever else is on a line of text.
bool ply_next_row(const ply_file *file, const ply_element *element, const char **at,
                  ply_span *values);
// NaN for text that is not a finite number. Call it in the C locale.
double ply_number(const ply_file *file, const ply_type *type, ply_span value);
