// Particles on the host, as one source makes them.
#pragma once

#include <silt/silt.h>

enum { POINT_CLOUD_FIELDS = 64 };

typedef union word {
    float real;
    int32_t whole;
    uint32_t bits;
} word;

typedef struct point_cloud {
    uint32_t count;
    silt_values values[POINT_CLOUD_FIELDS];
    size_t value_count;
} point_cloud;

static inline size_t words_of(const silt_field *field) {
    return field->type == SILT_VECTOR ? 3 : 1;
}

// NULL if it does not have this field.
word *point_cloud_find(const point_cloud *particles, const char *field);
// Finds the field, or adds it as zeros. NULL if memory ran out.
word *point_cloud_field(point_cloud *particles, const char *field, size_t words, silt_error *error);
void point_cloud_free(point_cloud *particles);

// A number as a value of this type, or false if the type cannot hold it.
bool word_from_number(silt_type type, double number, word *result);

// The solver's visible field that holds each particle's own colour, or NULL.
const silt_field *color_field_of(const silt_solver *solver);
