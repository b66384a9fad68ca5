#include "csv.h"

#include <string.h>

static bool is_blank(char c, char delimiter) {
    return (c == ' ' || c == '\t') && c != delimiter;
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
    while (is_blank(*cursor->at, cursor->delimiter)) {
        cursor->at++;
    }
    bool quoted = *cursor->at == '"';
    cursor->at += quoted;
    char *kept = out; // past the last character that is not padding
    while (*cursor->at &&
           (quoted || (*cursor->at != cursor->delimiter && !strchr("\r\n", *cursor->at)))) {
        char c = advance(cursor);
        if (quoted && c == '"') {
            quoted = *cursor->at == '"';
            if (!quoted) {
                continue;
            }
            cursor->at++;
        }
        if (out >= row->text + sizeof row->text - CSV_MAX_CELLS) {
            row->fault = "the row is too long";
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

bool csv_next_row(csv_cursor *cursor, csv_row *row) {
    while (*cursor->at) {
        row->line = cursor->line;
        row->count = 0;
        row->fault = NULL;
        bool empty = true;
        char *out = row->text;
        do {
            if (row->count == CSV_MAX_CELLS) {
                row->fault = "the row has more than 1,024 cells";
                return true;
            }
            row->cells[row->count] = out;
            out = read_cell(cursor, row, out);
            empty &= row->cells[row->count++][0] == '\0';
        } while (*cursor->at && advance(cursor) == cursor->delimiter);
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

void csv_write_name(FILE *stream, const char *name, const char *suffix) {
    bool quoted = strpbrk(name, ",;\" \t\r\n") != NULL;
    fprintf(stream, "%s%s", quoted ? "\"" : "", needs_guard(name) ? "'" : "");
    for (const char *c = name; *c; c++) {
        if (*c == '"') {
            fputc('"', stream);
        }
        fputc(*c, stream);
    }
    fprintf(stream, "%s%s", suffix, quoted ? "\"" : "");
}

const char *csv_unguard(const char *cell) {
    return cell[0] == '\'' && needs_guard(cell + 1) ? cell + 1 : cell;
}
