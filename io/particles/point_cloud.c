#include "point_cloud.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

word *point_cloud_find(const point_cloud *particles, const char *field) {
    for (size_t i = 0; i < particles->value_count; i++) {
        if (strcmp(particles->values[i].field, field) == 0) {
            return (word *)particles->values[i].data;
        }
    }
    return NULL;
}

word *point_cloud_field(point_cloud *particles, const char *field, size_t words,
                        silt_error *error) {
    word *values = point_cloud_find(particles, field);
    if (!values) {
        values = calloc(particles->count * words + 1, sizeof *values);
        if (!values) {
            silt_out_of_memory(error);
            return NULL;
        }
        particles->values[particles->value_count++] = (silt_values){field, values};
    }
    return values;
}

void point_cloud_free(point_cloud *particles) {
    for (size_t i = 0; i < particles->value_count; i++) {
        free((void *)particles->values[i].data);
    }
    *particles = (point_cloud){0};
}

bool word_from_number(silt_type type, double number, word *result) {
    if (type == SILT_FLOAT || type == SILT_VECTOR) {
        result->real = (float)number;
        return true;
    }
    bool is_signed = type == SILT_INT;
    if (number != floor(number) || number < (is_signed ? INT32_MIN : 0) ||
        number > (is_signed ? INT32_MAX : UINT32_MAX)) {
        return false;
    }
    result->bits = (uint32_t)(int64_t)number;
    return true;
}

const silt_field *color_field_of(const silt_solver *solver) {
    const silt_field *found = NULL;
    const silt_field *field = NULL;
    for (size_t f = 0; (field = silt_solver_field(solver, f)); f++) {
        found = field->flags & SILT_FIELD_COLOR ? field : found;
    }
    return found;
}
