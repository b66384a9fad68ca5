// What the writers of particle files share: every group's particles under one set of columns.
#pragma once

#include "base/os/system.h"
#include "point_cloud.h"

typedef struct export_column {
    const silt_scalar *scalar; // of the first group that has it
    silt_type type;            // float, int or uint
} export_column;

typedef struct export_group {
    silt_group *group;
    silt_snapshot *snapshot;
} export_group;

typedef struct export_table {
    export_group *groups; // by name
    export_column *columns;
    size_t group_count, column_count, column_capacity;
    size_t particles;
} export_table;

// One group's values in a column.
typedef struct export_cells {
    const word *values; // NULL if its solver lacks the column
    size_t stride;
    silt_type type;
} export_cells;

// The table starts as zeros, and is to be freed even after a failure.
bool export_table_gather(export_table *table, const silt_world *world, silt_error *error);
void export_table_free(export_table *table);
export_cells export_cells_of(const export_group *source, const export_column *column);
void export_row_cells(const export_table *table, size_t group, export_cells *each_column);
// As the column's type, or 0 if there is none.
word export_value(export_cells cells, size_t particle, silt_type type);

bool export_is_liquid(const export_group *source);
bool export_has_elements(const export_group *source); // that its solver draws, and is no liquid

enum { EXPORT_WORD_MAX = 64 };
enum { EXPORT_NO_GROUP = -1 }; // of the one vertex in a PLY file of no particles

// A name as one word of plain ASCII.
const char *export_plain_name(const char *name, char plain[EXPORT_WORD_MAX + 1]);
void export_write_word(FILE *stream, const char *name);

static inline void export_put_word(FILE *stream, uint32_t bits, bool big_endian) {
    for (int byte = 0; byte < 4; byte++) {
        putc_unlocked((int)(bits >> (big_endian ? 24 - 8 * byte : 8 * byte) & 255), stream);
    }
}

bool export_csv(FILE *stream, const export_table *table, silt_error *error);
bool export_ply(FILE *stream, const export_table *table, silt_error *error);
bool export_vtk(FILE *stream, const export_table *table, silt_error *error);
bool export_obj(FILE *stream, const export_table *table, silt_error *error);
