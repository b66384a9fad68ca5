// CSV text: splitting it into rows and cells, and writing names into it.
#pragma once

#include <silt/base.h>

struct text;

enum { CSV_MAX_CELLS = 1024, CSV_MAX_ROW = 1 << 16 };

typedef struct csv_cursor {
    const char *at;
    size_t line;    // of `at`, from 1
    char delimiter; // a space stands for any run of spaces and tabs
} csv_cursor;

typedef struct csv_row {
    size_t line;
    size_t count;
    char *cells[CSV_MAX_CELLS]; // unquoted and trimmed
    const char *fault;          // why the row could not be split, or NULL
    char text[CSV_MAX_ROW];
} csv_row;

// Reads the next row that has anything in it. Returns false at the end.
bool csv_next_row(csv_cursor *cursor, csv_row *row);

// Adds name + suffix as one cell that stays text. A name that a spreadsheet would take for a
// formula gets an apostrophe before it, which csv_unguard removes.
void csv_add_name(struct text *row, const char *name, const char *suffix);
const char *csv_unguard(const char *cell);
