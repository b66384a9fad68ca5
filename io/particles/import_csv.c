// Particles from a table in text.
#include "base/allocate.h"
#include "column_match.h"
#include "csv_header.h"
#include "io/number.h"
#include "io/text_file.h"

typedef struct importer {
    import_table table;
    csv_layout layout;
    char decimal_mark; // the one that the file has used so far
} importer;

static bool next_row(importer *in, csv_cursor *cursor) {
    bool found = csv_next_row(cursor, &in->layout.row);
    in->table.row = in->layout.row.line;
    return found;
}

static const char *group_of_row(const importer *in) {
    return in->table.group_column < 0 ? ""
                                      : csv_unguard(in->layout.row.cells[in->table.group_column]);
}

static bool is_selected(const importer *in) {
    return !in->table.desc->group || strcmp(group_of_row(in), in->table.desc->group) == 0;
}

// Checks the shape of every row, and counts the ones to be read.
static bool count_rows(importer *in) {
    char first_group[256] = "";
    size_t rows = 0;
    for (csv_cursor cursor = in->layout.body; next_row(in, &cursor); rows++) {
        csv_row *row = &in->layout.row;
        if (row->fault) {
            return table_fail(&in->table, "%s", row->fault);
        }
        while (row->count > in->table.column_count && !row->cells[row->count - 1][0]) {
            row->count--;
        }
        if (strcmp(row->cells[0], "ITEM:") == 0 && row->count == 2) {
            return table_fail(&in->table, "a second frame starts here; dump each to its own file");
        }
        if (row->count != in->table.column_count) {
            return table_fail(&in->table, "the row has %zu cells, and the header has %zu",
                              row->count, in->table.column_count);
        }
        if (rows == 0) {
            snprintf(first_group, sizeof first_group, "%s", group_of_row(in));
        }
        if (!in->table.desc->group &&
            strncmp(first_group, group_of_row(in), sizeof first_group - 1) != 0) {
            return table_fail(&in->table,
                              "the file holds the groups '%.64s' and '%.64s'; choose one with the "
                              "source's `group` key",
                              first_group, group_of_row(in));
        }
        if (!is_selected(in)) {
            continue;
        }
        if (!table_count_row(&in->table)) {
            return false;
        }
        for (size_t c = 0; c < row->count; c++) {
            in->table.columns[c].filled |= row->cells[c][0] != '\0';
        }
    }
    return in->table.particles->count > 0 || rows == 0 ||
           silt_fail(in->table.error, SILT_ERROR_INPUT, "%s has no group '%s'; its first is '%s'",
                     in->table.desc->path, in->table.desc->group, first_group);
}

// A comma inside a cell is a decimal mark, unless commas also separate the cells or points have
// been seen: then it could as well be separating thousands.
static bool read_cell_number(importer *in, const char *name, char *cell, double *number) {
    char shown[48];
    snprintf(shown, sizeof shown, "%s", cell);
    char *mark = strpbrk(cell, in->layout.body.delimiter == ',' ? "." : ".,");
    char used = '\0';
    if (mark) {
        used = *mark;
        *mark = '.';
    }
    if (!parse_number(cell, number)) {
        return table_fail(&in->table, "%s: expected a finite number, not '%s'", name, shown);
    }
    if (used && in->decimal_mark && used != in->decimal_mark) {
        return table_fail(
            &in->table, "%s: '%s' is ambiguous, since the file has both decimal points and commas",
            name, shown);
    }
    if (used) {
        in->decimal_mark = used;
    }
    return true;
}

static bool read_rows(importer *in) {
    import_table *table = &in->table;
    size_t particle = 0;
    for (csv_cursor cursor = in->layout.body; next_row(in, &cursor);) {
        if (!is_selected(in)) {
            continue;
        }
        for (size_t c = 0; c < table->column_count; c++) {
            double number = 0;
            if (table->columns[c].values &&
                !(read_cell_number(in, table->headings[c], in->layout.row.cells[c], &number) &&
                  table_store(table, c, particle, number)) &&
                table_rejects(table, c)) {
                return false;
            }
        }
        particle++;
    }
    return true;
}

bool import_csv(const import_desc *desc, point_cloud *particles, silt_error *error) {
    importer *in = allocate_or_fail(1, sizeof *in, error);
    if (!in) {
        return false;
    }
    import_table *table = &in->table;
    *table =
        (import_table){.desc = desc, .particles = particles, .error = error, .row_prefix = ":"};
    char *text = text_file_read(desc->path, IMPORT_MAX_BYTES, error);
    bool read = text && csv_find_header(text, &in->layout, table) && table_match_columns(table) &&
                count_rows(in) && table_begin(table) && read_rows(in) && table_finish(table);
    if (read) {
        table_warn_of_unit(table, text, in->layout.body.at);
    }
    free(text);
    free(table->channels);
    free(in);
    return read;
}
