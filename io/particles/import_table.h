// What the readers of particle files share: from a table's headings and numbers to fields.
//
// A reader gives the headings and has them matched, counts the rows that it will read and notes
// which columns they fill, and then begins, stores each number and finishes.
#pragma once

#include "column_names.h"
#include "import.h"

typedef struct import_column {
    int quantity;
    const silt_scalar *scalar; // that it sets, or NULL
    double factor;             // to the scalar's unit
    bool has_unit;             // in its heading, or in the source's `columns`
    bool chosen;               // by the source's `columns`
    int rival;                 // another column of the same quantity, for which it is left; or -1
    word *values;              // NULL if it is not read

    // For the reader to set.
    bool filled; // some row has a value here
    bool quiet;  // nothing is lost if it is not read
    float white; // of a colour; 0 if the file does not say
} import_column;

typedef struct import_table {
    const import_desc *desc;
    point_cloud *particles;
    silt_error *error;
    const char *row_prefix; // before its number, in messages
    size_t row;             // 0 for none
    const char *headings[IMPORT_MAX_COLUMNS];
    import_column columns[IMPORT_MAX_COLUMNS];
    size_t column_count;
    int group_column; // or -1
    word *channels;   // red, green and blue of each particle, to be freed
} import_table;

// Fails at the present row. Returns false.
SILT_PRINTF(2) bool table_fail(const import_table *table, const char *format, ...);
SILT_PRINTF(2) void table_warn(const import_table *table, const char *format, ...);

bool table_count_row(import_table *table);
bool table_begin(import_table *table);
bool table_store(import_table *table, size_t column, size_t particle, double number);
// After a cell that is no number has failed. Returns whether that is final: a survey only notes it.
bool table_rejects(import_table *table, size_t column);
bool table_finish(import_table *table);
