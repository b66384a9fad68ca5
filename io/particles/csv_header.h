// Finding the header of a table in text, and what separates its cells.
#pragma once

#include "csv.h"
#include "import_table.h"

typedef struct csv_layout {
    const char *text;
    csv_cursor body;                            // at the first row of values
    csv_row row;                                // to work in
    char headings[CSV_MAX_ROW + CSV_MAX_CELLS]; // the table's point here
} csv_layout;

// Gives the table its headings, and their line as its row.
bool csv_find_header(const char *text, csv_layout *layout, import_table *table);
