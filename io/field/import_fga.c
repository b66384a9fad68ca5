#include "import_fga.h"

#include "base/allocate.h"
#include "io/number.h"
#include "io/text_file.h"

#include <math.h>

static const uint64_t largest_file = 1ULL << 30;

typedef struct scanner {
    const char *path;
    char *at;
    size_t line;
    silt_error *error;
} scanner;

// Passes over white space, and over one comma if `comma`. Returns whether anything is left.
static bool skip_space(scanner *in, bool comma) {
    for (; *in->at && (strchr(" \t\r\n", *in->at) || (comma && *in->at == ',')); in->at++) {
        in->line += *in->at == '\n' || (*in->at == '\r' && in->at[1] != '\n');
        comma &= *in->at != ',';
    }
    return *in->at != '\0';
}

static bool read_numbers(scanner *in, size_t count, float *numbers, const char *what) {
    for (size_t i = 0; i < count; i++) {
        if (!skip_space(in, false)) {
            return silt_fail(in->error, SILT_ERROR_INPUT,
                             "%s ends after %zu of the %zu numbers of %s", in->path, i, count,
                             what);
        }
        char *end = in->at + strcspn(in->at, ", \t\r\n");
        char after = *end;
        double number = 0;
        *end = '\0';
        if (!parse_number(in->at, &number)) {
            return silt_fail(in->error, SILT_ERROR_INPUT,
                             "%s:%zu: expected a finite number, not '%.40s'", in->path, in->line,
                             in->at);
        }
        numbers[i] = (float)number;
        *end = after;
        in->at = end;
        skip_space(in, true);
    }
    return true;
}

static bool read_header(scanner *in, silt_vector_field *field) {
    float cells[3] = {0};
    if (!read_numbers(in, 3, cells, "its size") ||
        !read_numbers(in, 3, field->min, "its least corner") ||
        !read_numbers(in, 3, field->max, "its greatest corner")) {
        return false;
    }
    if (!((double)cells[0] * cells[1] * cells[2] <= SILT_MAX_FIELD_CELLS)) {
        return silt_fail(in->error, SILT_ERROR_LIMIT,
                         "%s has %g by %g by %g cells, and the limit is %u in all", in->path,
                         cells[0], cells[1], cells[2], SILT_MAX_FIELD_CELLS);
    }
    if (fminf(fminf(cells[0], cells[1]), cells[2]) < 1 || cells[0] != floorf(cells[0]) ||
        cells[1] != floorf(cells[1]) || cells[2] != floorf(cells[2])) {
        return silt_fail(in->error, SILT_ERROR_INPUT,
                         "%s must start with three whole numbers of cells, not %g, %g and %g",
                         in->path, cells[0], cells[1], cells[2]);
    }
    for (int axis = 0; axis < 3; axis++) {
        field->cells[axis] = (uint32_t)cells[axis];
        if (field->min[axis] > field->max[axis]) {
            return silt_fail(in->error, SILT_ERROR_INPUT,
                             "%s: its bounds along %c run backwards, from %g to %g", in->path,
                             "xyz"[axis], field -> min[axis], field -> max[axis]);
        }
    }
    return true;
}

static float *read_vectors(scanner *in, const silt_vector_field *field) {
    size_t count = (size_t)3 * field->cells[0] * field->cells[1] * field->cells[2];
    size_t most = strlen(in->at) / 2 + 1; // so that a false size costs no memory
    float *vectors = allocate_or_fail(count < most ? count : most, sizeof *vectors, in->error);
    if (vectors && read_numbers(in, count, vectors, "its vectors") &&
        (!*in->at ||
         silt_fail(in->error, SILT_ERROR_INPUT,
                   "%s:%zu: there are more vectors than its %u by %u by %u cells", in->path,
                   in->line, field->cells[0], field->cells[1], field->cells[2]))) {
        return vectors;
    }
    free(vectors);
    return NULL;
}

float *import_fga(const char *path, silt_vector_field *field, silt_error *error) {
    char *contents = text_file_read(path, largest_file, error);
    scanner in = {path, contents, 1, error};
    float *vectors = contents && read_header(&in, field) ? read_vectors(&in, field) : NULL;
    field->vectors = vectors;
    free(contents);
    return vectors;
}
