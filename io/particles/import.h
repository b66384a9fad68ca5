// Reading a particle file.
#pragma once

#include "point_cloud.h"

#define IMPORT_MAX_BYTES ((uint64_t)4096 << 20)

// An entry of a source's `columns`.
typedef struct column_choice {
    const char *quantity;
    const char *column; // its name, "$1" for the first, or "none"
} column_choice;

enum { IMPORT_MAX_COLUMNS = 1024 };

// A column that goes into a field as it is, whatever its heading.
typedef struct kept_column {
    const char *field;
    size_t column;
} kept_column;

typedef struct column_survey {
    char heading[128];
    bool known;      // it is read into some field
    bool wanted;     // it is not empty, nor one that is passed over in silence
    bool textual;    // not all of it is numbers that a float can hold
    bool fractional; // or whole ones
    double min, max; // of those and 0
} column_survey;

typedef struct table_survey {
    column_survey columns[IMPORT_MAX_COLUMNS];
    size_t count;
} table_survey;

typedef struct import_desc {
    const char *path;
    const char *group; // which of the file's groups; NULL if it holds only one
    const column_choice *choices;
    size_t choice_count;
    const kept_column *kept;
    size_t kept_count;
    table_survey *survey; // if given, this is filled in, and no field is
    const silt_solver *solver;
    int dimensions;
    uint32_t max_particles;
    silt_warn_fn *warn;
    void *user;
} import_desc;

// Each fills an empty point cloud with the fields that the file has. Call them in the C locale.
bool import_csv(const import_desc *desc, point_cloud *particles, silt_error *error);
bool import_ply(const import_desc *desc, point_cloud *particles, silt_error *error);
