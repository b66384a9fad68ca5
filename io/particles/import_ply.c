// Particles from the vertices of a PLY file.
#include "base/allocate.h"
#include "base/os/file.h"
#include "column_match.h"
#include "export_table.h"
#include "io/mesh/ply_reader.h"
#include "io/number.h"

#include <math.h>

_Static_assert((int)PLY_MAX_PROPERTIES <= (int)IMPORT_MAX_COLUMNS, "each needs a column");

typedef struct ply_importer {
    import_table table;
    const ply_file *file;
    const ply_element *vertices;
    ply_span values[PLY_MAX_PROPERTIES + 1]; // of the present row
    bool exported;                           // by silt, which names its groups in comments
    double group;                            // the one to read; NaN until it is known
} ply_importer;

// Finds the next "comment group NUMBER NAME" in the header.
static bool next_group(const ply_file *file, const char **at, double *number,
                       char name[EXPORT_WORD_MAX + 1]) {
    while (*at < file->header.end) {
        char line[128] = "";
        char digits[16];
        size_t length = strcspn(*at, "\n");
        memcpy(line, *at, length < sizeof line ? length : 0);
        *at += length + 1;
        if (sscanf(line, "comment group %15[0-9] %64s", digits, name) == 2) {
            return parse_number(digits, number);
        }
    }
    return false;
}

static bool find_group_name(const ply_file *file, double group, char name[EXPORT_WORD_MAX + 1]) {
    double number = 0;
    for (const char *at = file->header.start; next_group(file, &at, &number, name);) {
        if (number == group) {
            return true;
        }
    }
    return false;
}

static const char *group_name(const ply_importer *in, double group,
                              char name[EXPORT_WORD_MAX + 1]) {
    if (!find_group_name(in->file, group, name)) {
        snprintf(name, EXPORT_WORD_MAX + 1, "%.10g", group);
    }
    return name;
}

// By its name, which the comments have in plain ASCII, or else by its number.
static bool choose_group(ply_importer *in) {
    const char *wanted = in->table.desc->group;
    char plain[EXPORT_WORD_MAX + 1];
    char name[EXPORT_WORD_MAX + 1];
    double number = 0;
    in->group = NAN;
    for (const char *at = in->file->header.start; next_group(in->file, &at, &number, name);) {
        in->exported = true;
        if (wanted && strcmp(name, export_plain_name(wanted, plain)) == 0) {
            if (!isnan(in->group)) {
                return table_fail(&in->table,
                                  "its groups %g and %g are both called '%s'; choose by number",
                                  in->group, number, name);
            }
            in->group = number;
        }
    }
    return !wanted || !isnan(in->group) || parse_number(wanted, &in->group) ||
           table_fail(&in->table, "it has no group '%s'; its first is '%s'", wanted,
                      group_name(in, 0, name));
}

static bool is_any_of(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) {
        names++;
    }
    return *names != NULL;
}

// Normals, texture coordinates and alpha come with most clouds, unasked. An export's particle_id
// and colours repeat what its other columns and its style say.
static bool read_properties(ply_importer *in) {
    static const char *const usual[] = {"nx", "ny", "nz", "s", "t", "alpha", NULL};
    static const char *const repeated[] = {"particle_id", "red", "green", "blue", NULL};
    import_table *table = &in->table;
    table->column_count = in->vertices->property_count;
    for (size_t c = 0; c < table->column_count; c++) {
        table->headings[c] = in->vertices->properties[c].name;
    }
    if (!table_match_columns(table) || !choose_group(in)) {
        return false;
    }
    for (size_t c = 0; c < table->column_count; c++) {
        const ply_property *property = &in->vertices->properties[c];
        import_column *column = &table->columns[c];
        if (property->count_type && column->quantity != QUANTITY_NONE) {
            return table_fail(table, "the property '%s' is a list, not a number", property->name);
        }
        if (property->count_type) {
            table_rejects(table, c);
        }
        column->quiet |= is_any_of(property->name, usual) ||
                         (in->exported && is_any_of(property->name, repeated));
        // An export has zeros where a group lacks a field.
        column->filled = !in->exported ||
                         (column->quantity != QUANTITY_NONE && column->quantity <= QUANTITY_MASS);
        if (property->type->kind == PLY_UNSIGNED && property->type->size <= 2) {
            column->white = property->type->size == 1 ? 255 : 65535;
        }
    }
    return true;
}

static double number_at(const ply_importer *in, size_t column) {
    return ply_number(in->file, in->vertices->properties[column].type, in->values[column]);
}

static bool next_vertex(ply_importer *in, const char **at) {
    return ++in->table.row <= in->vertices->rows &&
           ply_next_row(in->file, in->vertices, at, in->values);
}

static double group_of_vertex(const ply_importer *in) {
    return in->table.group_column < 0 ? 0 : number_at(in, (size_t)in->table.group_column);
}

static bool count_vertices(ply_importer *in) {
    import_table *table = &in->table;
    char names[2][EXPORT_WORD_MAX + 1];
    table->row = 0;
    for (const char *at = in->vertices->body.start; next_vertex(in, &at);) {
        if (in->values[table->column_count].start < in->values[table->column_count].end) {
            return table_fail(table, "it has more values than the header's %zu properties",
                              table->column_count);
        }
        double group = group_of_vertex(in);
        if (isnan(group)) {
            return table_fail(table, "its group is not a number");
        }
        if (in->exported && group == EXPORT_NO_GROUP) {
            continue;
        }
        in->group = isnan(in->group) ? group : in->group;
        if (group != in->group && !table->desc->group) {
            return table_fail(table,
                              "the file holds the groups '%s' and '%s'; choose one with the "
                              "source's `group` key",
                              group_name(in, in->group, names[0]), group_name(in, group, names[1]));
        }
        if (group == in->group && !table_count_row(table)) {
            return false;
        }
        for (size_t c = 0; group == in->group && c < table->column_count; c++) {
            table->columns[c].filled = table->columns[c].filled || number_at(in, c) != 0;
        }
    }
    table->row = 0;
    return table->particles->count > 0 || !table->desc->group || in->vertices->rows == 0 ||
           find_group_name(in->file, in->group, names[0]) ||
           table_fail(table, "it has no group '%s'", table->desc->group);
}

static bool read_vertices(ply_importer *in) {
    import_table *table = &in->table;
    size_t particle = 0;
    table->row = 0;
    for (const char *at = in->vertices->body.start;
         particle < table->particles->count && next_vertex(in, &at);) {
        if (group_of_vertex(in) != in->group) {
            continue;
        }
        for (size_t c = 0; c < table->column_count; c++) {
            if (!table->columns[c].values) {
                continue;
            }
            double number = number_at(in, c);
            if (in->file->text && isnan(number) && table_rejects(table, c)) {
                size_t length = (size_t)(in->values[c].end - in->values[c].start);
                return table_fail(table, "%s: expected a finite number, not '%.*s'",
                                  table->headings[c], length < 48 ? (int)length : 48,
                                  in->values[c].start);
            }
            if (!table_store(table, c, particle, number)) {
                return false;
            }
        }
        particle++;
    }
    return true;
}

static bool read_file(ply_importer *in) {
    const ply_file *file = in->file;
    for (const ply_element *kind = file->elements; kind < file->elements + file->element_count;
         kind++) {
        if (strcmp(kind->name, "vertex") == 0) {
            if (in->vertices) {
                return table_fail(&in->table, "it has two elements 'vertex'");
            }
            in->vertices = kind;
        }
    }
    if (!in->vertices) {
        return table_fail(&in->table, "it has no element 'vertex'");
    }
    if (file->surplus.start < file->surplus.end) {
        return table_fail(&in->table, "it goes on past the rows that its header counts");
    }
    return read_properties(in) && count_vertices(in) && table_begin(&in->table) &&
           read_vertices(in) && table_finish(&in->table);
}

bool import_ply(const import_desc *desc, point_cloud *particles, silt_error *error) {
    ply_importer *in = allocate_or_fail(1, sizeof *in, error);
    if (!in) {
        return false;
    }
    in->table = (import_table){
        .desc = desc, .particles = particles, .error = error, .row_prefix = ": vertex "};
    size_t size = 0;
    silt_error cause;
    char *data = os_read_file(desc->path, IMPORT_MAX_BYTES, &size, error);
    ply_file *file = data ? ply_parse(data, size, &cause) : NULL;
    if (data && !file) {
        silt_fail(error, cause.code, "%s: %s", desc->path, cause.message);
    }
    in->file = file;
    bool read = file && read_file(in);
    if (read) {
        table_warn_of_unit(&in->table, file->header.start, file->header.end);
    }
    free(file);
    free(data);
    free(in->table.channels);
    free(in);
    return read;
}
