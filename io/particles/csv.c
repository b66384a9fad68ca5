#include "csv.h"

#include "base/text.h"

#include <string.h>

static bool is_blank(char c, char delimiter) {
    return (c == ' ' || c == '\t') && c != delimiter;
}

static bool is_delimiter(char c, char delimiter) {
    return c == delimiter || (delimiter == ' ' && c == '\t');
}

// Where blanks separate the cells, a run of them counts as one, and as none at either end of a row.
static void skip_blanks(csv_cursor *cursor) {
    while (is_blank(*cursor->at, cursor->delimiter) ||
           (cursor->delimiter == ' ' && *cursor->at == ' ')) {
        cursor->at++;
    }
}

// Steps over one character, or over a CR LF pair.
static char advance(csv_cursor *cursor) {
    char c = *cursor->at++;
    if (c == '\r' && *cursor->at == '\n') {
        c = *cursor->at++;
    }
    cursor->line += c == '\n' || c == '\r';
    return c;
}

// Copies a cell to `out`, and returns where the next may go.
static char *read_cell(csv_cursor *cursor, csv_row *row, char *out) {
    skip_blanks(cursor);
    bool quoted = *cursor->at == '"';
    cursor->at += quoted;
    char *kept = out; // past the last character that is not padding
    while (*cursor->at && (quoted || (!is_delimiter(*cursor->at, cursor->delimiter) &&
                                      !strchr("\r\n", *cursor->at)))) {
        char c = advance(cursor);
        if (quoted && c == '"') {
            quoted = *cursor->at == '"';
            if (!quoted) {
                continue;
            }
            cursor->at++;
        }
        if (out >= row->text + sizeof row->text - CSV_MAX_CELLS) {
            row->fault = "the row is past the limit of 63 KiB";
            continue;
        }
        *out++ = c;
        kept = quoted || !is_blank(c, cursor->delimiter) ? out : kept;
    }
    if (quoted) {
        row->fault = "a quote is never closed";
    }
    *kept = '\0';
    return kept + 1;
}

// Steps over what ended a cell, and returns whether the row has another.
static bool end_cell(csv_cursor *cursor) {
    if (cursor->delimiter == ' ') {
        skip_blanks(cursor);
        if (!strchr("\r\n", *cursor->at)) {
            return true;
        }
    }
    return *cursor->at && advance(cursor) == cursor->delimiter;
}

bool csv_next_row(csv_cursor *cursor, csv_row *row) {
    while (*cursor->at) {
        row->line = cursor->line;
        row->count = 0;
        row->fault = NULL;
        bool empty = true;
        char *out = row->text;
        do {
            if (row->count == CSV_MAX_CELLS) {
                row->fault = "the row is past the limit of 1,024 columns";
                return true;
            }
            row->cells[row->count] = out;
            out = read_cell(cursor, row, out);
            empty &= row->cells[row->count++][0] == '\0';
        } while (end_cell(cursor));
        if (!empty || row->fault) {
            return true;
        }
    }
    return false;
}

// An apostrophe of the name's own is guarded too, so that removing one is always right.
static bool needs_guard(const char *name) {
    return name[0] && strchr("=+-@\t\r'", name[0]);
}

void csv_add_name(text *row, const char *name, const char *suffix) {
    const char *quote = strpbrk(name, ",;\" \t\r\n") ? "\"" : "";
    text_add(row, "%s%s", quote, needs_guard(name) ? "'" : "");
    for (const char *c = name; *c; c++) {
        text_add(row, "%s%c", *c == '"' ? "\"" : "", *c);
    }
    text_add(row, "%s%s", suffix, quote);
}

const char *csv_unguard(const char *cell) {
    return cell[0] == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}
