// Deciding which column of a table gives which quantity.
#pragma once

#include "import_table.h"

// Whether the source chooses columns by their places.
bool chooses_by_place(const import_desc *desc);
// Whether the headings have a position by any name, or a column that the source chooses.
bool table_has_position(const import_table *table);
// Lists the headings, and says how to choose among them.
const char *table_advice(const import_table *table, const char *quantity, char advice[1024]);

// The source's choices come first, then silt's own names, then other spellings.
bool table_match_columns(import_table *table);
// Warns if a title or a comment gives a unit that the position's heading does not.
void table_warn_of_unit(const import_table *table, const char *notes, const char *end);
