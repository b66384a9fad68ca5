#include "csv_header.h"

#include "column_match.h"

#include <strings.h>

enum { MAX_TITLE_ROWS = 20 };

_Static_assert((int)CSV_MAX_CELLS <= (int)IMPORT_MAX_COLUMNS, "each cell needs a column");

// Commas come late, since they may be decimal marks among the others.
static const char DELIMITERS[] = "\t;, ";

// Where most cells are like numbers.
static bool is_data(const csv_row *row) {
    size_t numbers = 0;
    size_t others = 0;
    for (size_t c = 0; c < row->count; c++) {
        const char *cell = row->cells[c];
        bool is_number = strpbrk(cell, "0123456789") && !cell[strspn(cell, "0123456789+-.,eE")];
        numbers += is_number;
        others += !is_number && cell[0];
    }
    return numbers > 1 && numbers >= others;
}

// numpy starts a header with #, CloudCompare with //, COMSOL with % and LAMMPS with ITEM: ATOMS.
static size_t marker_length(const char *line) {
    size_t length = strspn(line, " \t\r\n");
    return length +
           (strncmp(line + length, "ITEM: ATOMS", 11) == 0 ? 11 : strspn(line + length, "#/%"));
}

// Between spaces, a unit in brackets belongs to the name before it.
static void take_headings(csv_layout *layout, import_table *table) {
    const csv_row *row = &layout->row;
    char *end = layout->headings;
    bool open = false;
    table->row = row->line;
    table->column_count = 0;
    for (size_t c = 0; c < row->count; c++) {
        const char *cell = row->cells[c];
        size_t marker = c == 0 ? marker_length(cell) : 0;
        cell += cell[marker] ? marker : 0;
        cell += strspn(cell, " ");
        size_t length = strlen(cell);
        while (length > 0 && cell[length - 1] == ' ') { // which quotes may have kept
            length--;
        }
        if (c > 0 && layout->body.delimiter == ' ' && (open || strspn(cell, "(["))) {
            end[-1] = ' ';
        } else {
            table->headings[table->column_count++] = end;
        }
        open = (open || strpbrk(cell, "([")) && !strpbrk(cell, ")]");
        end += sprintf(end, "%.*s", (int)length, cell) + 1;
    }
}

// Takes the next row as the header.
static bool next_header(csv_layout *layout, import_table *table) {
    csv_cursor *at = &layout->body;
    if (!csv_next_row(at, &layout->row)) {
        return false;
    }
    csv_row *row = &layout->row;
    size_t marks = !row->cells[0][marker_length(row->cells[0])] && row->cells[0][0];
    if (row->count > 2 && !strcmp(row->cells[0], "ITEM:") && !strcmp(row->cells[1], "ATOMS")) {
        marks = 2;
    }
    if (at->delimiter == ' ' && row->count > marks) {
        row->count -= marks;
        memmove(row->cells, row->cells + marks, row->count * sizeof *row->cells);
    }
    take_headings(layout, table);
    return true;
}

// Reads the first row of values. numpy writes a header as it is given, so its delimiter may be
// another. CloudCompare may put the number of points before them.
static bool peek_values(csv_layout *layout, const import_table *table) {
    csv_row *row = &layout->row;
    csv_cursor at = layout->body;
    if (!csv_next_row(&at, row)) {
        return false;
    }
    if (row->count == 1 && !row->cells[0][strspn(row->cells[0], "0123456789")] && table->row == 1 &&
        strncmp(layout->text, "//", 2) == 0) {
        layout->body = at;
        if (!csv_next_row(&at, row)) {
            return false;
        }
    }
    for (const char *other = DELIMITERS; (row->count == 1 || !is_data(row)) && *other; other++) {
        at = (csv_cursor){layout->body.at, layout->body.line, *other};
        if (csv_next_row(&at, row) && row->count == table->column_count && is_data(row)) {
            layout->body.delimiter = *other;
            return true;
        }
        at = layout->body;
        csv_next_row(&at, row);
    }
    return true;
}

typedef bool header_test(csv_layout *layout, const import_table *table);

// Cells that are just x and y, so that a comment such as "# x, y and z" does not hide such a row.
static bool is_plain(csv_layout *layout, const import_table *table) {
    (void)table;
    bool x = false;
    bool y = false;
    for (size_t c = 0; c < layout->row.count; c++) {
        x |= strcasecmp(layout->row.cells[c], "x") == 0;
        y |= strcasecmp(layout->row.cells[c], "y") == 0;
    }
    return x && y;
}

static bool is_over_values(csv_layout *layout, const import_table *table) {
    return table->column_count > 1 && !is_data(&layout->row) && peek_values(layout, table) &&
           is_data(&layout->row) && layout->row.count == table->column_count;
}

// A title may mention x and y too, but has no row of values under it to match.
static bool has_position_over_values(csv_layout *layout, const import_table *table) {
    return table->column_count > 1 && table_has_position(table) && peek_values(layout, table) &&
           is_data(&layout->row) && layout->row.count == table->column_count;
}

static bool has_position(csv_layout *layout, const import_table *table) {
    (void)layout;
    return table->column_count > 1 && table_has_position(table);
}

static bool is_values(csv_layout *layout, const import_table *table) {
    (void)table;
    return is_data(&layout->row);
}

// Leaves the layout after the first row that passes, and gives where that row starts.
static bool search(csv_layout *layout, import_table *table, const char *delimiters,
                   header_test *passes, csv_cursor *start) {
    for (const char *delimiter = delimiters; *delimiter; delimiter++) {
        *start = (csv_cursor){layout->text, 1, *delimiter};
        for (int i = 0; i <= MAX_TITLE_ROWS; i++) {
            layout->body = *start;
            if (!next_header(layout, table)) {
                break;
            }
            csv_cursor next = layout->body;
            if (!layout->row.fault && passes(layout, table)) {
                return true;
            }
            *start = next;
        }
    }
    return false;
}

static void name_by_place(csv_layout *layout, import_table *table) {
    char *end = layout->headings;
    for (size_t c = 0; c < table->column_count; c++) {
        table->headings[c] = end;
        end += sprintf(end, "$%zu", c + 1) + 1;
    }
}

// A row that cannot be split, as one past a limit, would otherwise pass for a title.
static bool check_faults(csv_layout *layout, import_table *table) {
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        csv_cursor at = {layout->text, 1, *delimiter};
        for (int i = 0; i <= MAX_TITLE_ROWS && csv_next_row(&at, &layout->row); i++) {
            if (layout->row.fault) {
                table->row = layout->row.line;
                return table_fail(table, "%s", layout->row.fault);
            }
        }
    }
    return true;
}

bool csv_find_header(const char *text, csv_layout *layout, import_table *table) {
    layout->text = text;
    csv_cursor start;
    if (search(layout, table, ",;\t", is_plain, &start) ||
        search(layout, table, DELIMITERS, has_position_over_values, &start) ||
        search(layout, table, DELIMITERS, has_position, &start)) {
        peek_values(layout, table);
        return true;
    }
    if (search(layout, table, DELIMITERS, is_over_values, &start)) {
        char advice[1024];
        return table->desc->choice_count ||
               table_fail(table, "there is no header row with the columns x and y; %s",
                          table_advice(table, NULL, advice));
    }
    if (!check_faults(layout, table)) {
        return false;
    }
    if (chooses_by_place(table->desc) && search(layout, table, DELIMITERS, is_values, &start)) {
        layout->body = start;
        name_by_place(layout, table);
        return true;
    }
    return silt_fail(table->error, SILT_ERROR_INPUT,
                     "%s has no header row with the columns x and y, separated by commas, "
                     "semicolons, tabs or spaces. Without one, give their places with the source's "
                     "`columns: {x: $1, y: $2%s}`",
                     table->desc->path, table->desc->dimensions == 3 ? ", z: $3" : "");
}
