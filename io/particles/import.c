#include "import.h"

#include "csv.h"
#include "io/number.h"
#include "io/text_file.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_TITLE_ROWS = 20, MAX_MIB = 4096 };

typedef struct column {
    char name[64];
    const silt_scalar *scalar; // NULL if it is not one of the solver's
    word *values;
    bool warned;
} column;

typedef struct importer {
    const import_desc *desc;
    silt_error *error;
    csv_cursor body; // the first row after the header
    csv_row row;
    column columns[CSV_MAX_CELLS];
    size_t column_count;
    int group_column;
    char decimal_mark; // the one that the file has used so far
} importer;

// Returns false.
#define row_fail(in, format, ...)                                                                  \
    silt_fail((in)->error, SILT_ERROR_INPUT, "%s:%zu: " format, (in)->desc->path, (in)->row.line,  \
              __VA_ARGS__)

static int find_cell(const csv_row *row, const char *name) {
    for (size_t i = 0; i < row->count; i++) {
        if (strcasecmp(row->cells[i], name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

// The header is the first row that has both x and y, and it also tells the delimiter.
static bool find_header(importer *in, const char *text) {
    for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
        in->body = (csv_cursor){text, 1, *delimiter};
        for (int i = 0; i <= MAX_TITLE_ROWS && csv_next_row(&in->body, &in->row); i++) {
            if (!in->row.fault && find_cell(&in->row, "x") >= 0 && find_cell(&in->row, "y") >= 0) {
                return true;
            }
        }
    }
    return silt_fail(in->error, SILT_ERROR_INPUT,
                     "%s has no header row with the columns x and y, separated by commas, "
                     "semicolons or tabs",
                     in->desc->path);
}

static bool read_header(importer *in) {
    const csv_row *row = &in->row;
    if (in->desc->dimensions == 3 && find_cell(row, "z") < 0) {
        return row_fail(in, "%s", "the scene is 3D, but there is no column z");
    }
    in->group_column = find_cell(row, "group");
    if (in->desc->group && in->group_column < 0) {
        return row_fail(in, "%s", "the source names a group, but there is no column 'group'");
    }
    in->column_count = row->count;
    for (size_t c = 0; c < row->count; c++) {
        column *target = &in->columns[c];
        snprintf(target->name, sizeof target->name, "%s", row->cells[c]);
        const silt_scalar *scalar = NULL;
        for (size_t s = 0; (scalar = silt_solver_scalar(in->desc->solver, s)); s++) {
            target->scalar = strcasecmp(scalar->name, row->cells[c]) ? target->scalar : scalar;
        }
        bool meant = target->scalar || strcasecmp(row->cells[c], "group") == 0;
        if (meant && find_cell(row, row->cells[c]) != (int)c) {
            return row_fail(in, "there are two columns '%s'", target->name);
        }
    }
    return true;
}

static const char *group_of_row(const importer *in) {
    return in->group_column < 0 ? "" : csv_unguard(in->row.cells[in->group_column]);
}

static bool is_selected(const importer *in) {
    return !in->desc->group || strcmp(group_of_row(in), in->desc->group) == 0;
}

// Checks the shape of every row, and counts the ones to be read.
static bool count_rows(importer *in, uint32_t *count) {
    char first_group[256] = "";
    size_t rows = 0;
    for (csv_cursor cursor = in->body; csv_next_row(&cursor, &in->row); rows++) {
        csv_row *row = &in->row;
        if (row->fault) {
            return row_fail(in, "%s", row->fault);
        }
        while (row->count > in->column_count && !row->cells[row->count - 1][0]) {
            row->count--;
        }
        if (row->count != in->column_count) {
            return row_fail(in, "the row has %zu cells, and the header has %zu", row->count,
                            in->column_count);
        }
        if (rows == 0) {
            snprintf(first_group, sizeof first_group, "%s", group_of_row(in));
        }
        if (!in->desc->group &&
            strncmp(first_group, group_of_row(in), sizeof first_group - 1) != 0) {
            return row_fail(in,
                            "the file holds the groups '%.64s' and '%.64s'; choose one with the "
                            "source's `group` key",
                            first_group, group_of_row(in));
        }
        *count += is_selected(in);
        if (*count > in->desc->max_particles) {
            return row_fail(in, "past the limit of the scene's particles, which leaves room for %u",
                            in->desc->max_particles);
        }
    }
    return *count > 0 || rows == 0 ||
           silt_fail(in->error, SILT_ERROR_INPUT, "%s has no group '%s'; its first is '%s'",
                     in->desc->path, in->desc->group, first_group);
}

// A comma inside a cell is a decimal mark, unless commas also separate the cells or points have
// been seen: then it could as well be separating thousands.
static bool read_cell_number(importer *in, const column *target, char *cell, double *number) {
    char shown[48];
    snprintf(shown, sizeof shown, "%s", cell);
    char *mark = strpbrk(cell, in->body.delimiter == ',' ? "." : ".,");
    char used = '\0';
    if (mark) {
        used = *mark;
        *mark = '.';
    }
    if (!parse_number(cell, number)) {
        return row_fail(in, "%s: expected a finite number, not '%s'", target->name, shown);
    }
    if (used && in->decimal_mark && used != in->decimal_mark) {
        return row_fail(in,
                        "%s: '%s' is ambiguous, since the file has both decimal points and commas",
                        target->name, shown);
    }
    if (used) {
        in->decimal_mark = used;
    }
    return true;
}

static bool read_cell(importer *in, const column *target, char *cell, size_t particle) {
    const silt_scalar *scalar = target->scalar;
    double number = 0;
    if (!read_cell_number(in, target, cell, &number)) {
        return false;
    }
    word *value = &target->values[particle * words_of(scalar->field) + (size_t)scalar->component];
    if (!word_from_number(scalar->field->type, number, value)) {
        return row_fail(in, "%s: expected a 32-bit whole number%s, not '%s'", target->name,
                        scalar->field->type == SILT_UINT ? " from 0" : "", cell);
    }
    if ((!strcmp(scalar->name, "radius") || !strcmp(scalar->name, "mass")) && number < FLT_MIN) {
        return row_fail(in, "%s: expected a positive number, not '%s'", target->name, cell);
    }
    return scalar->component < in->desc->dimensions || number == 0 ||
           row_fail(in, "%s is %s, but the scene is 2D", target->name, cell);
}

static void warn_ignored(const importer *in, column *target) {
    if (!target->warned && in->desc->warn) {
        silt_error note;
        silt_fail(&note, SILT_OK, "%s: the %s solver has no '%s', so that column is ignored",
                  in->desc->path, silt_solver_name(in->desc->solver), target->name);
        in->desc->warn(in->desc->user, note.message);
    }
    target->warned = true;
}

static bool read_rows(importer *in, point_cloud *particles) {
    for (size_t c = 0; c < in->column_count; c++) {
        const silt_scalar *scalar = in->columns[c].scalar;
        if (scalar) {
            in->columns[c].values = point_cloud_field(particles, scalar->field->name,
                                                      words_of(scalar->field), in->error);
            if (!in->columns[c].values) {
                return false;
            }
        }
    }
    size_t particle = 0;
    for (csv_cursor cursor = in->body; csv_next_row(&cursor, &in->row);) {
        if (!is_selected(in)) {
            continue;
        }
        for (size_t c = 0; c < in->column_count; c++) {
            column *target = &in->columns[c];
            if (target->scalar && !read_cell(in, target, in->row.cells[c], particle)) {
                return false;
            }
            if (!target->scalar && (int)c != in->group_column && in->row.cells[c][0]) {
                warn_ignored(in, target);
            }
        }
        particle++;
    }
    return true;
}

bool import_csv(const import_desc *desc, point_cloud *particles, silt_error *error) {
    importer *in = calloc(1, sizeof *in);
    if (!in) {
        return silt_out_of_memory(error);
    }
    in->desc = desc;
    in->error = error;
    char *text = text_file_read(desc->path, (uint64_t)MAX_MIB << 20, error);
    bool read = text && find_header(in, text) && read_header(in) &&
                count_rows(in, &particles->count) && read_rows(in, particles);
    free(text);
    free(in);
    return read;
}
