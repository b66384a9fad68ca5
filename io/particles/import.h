// Reading a particle file.
#pragma once

#include "point_cloud.h"

#define IMPORT_MAX_BYTES ((uint64_t)4096 << 20)

// An entry of a source's `columns`.
typedef struct column_choice {
    const char *quantity;
    const char *column; // its name, "$1" for the first, or "none"
} column_choice;

typedef struct import_desc {
    const char *path;
    const char *group; // which of the file's groups; NULL if it holds only one
    const column_choice *choices;
    size_t choice_count;
    const silt_solver *solver;
    int dimensions;
    uint32_t max_particles;
    silt_warn_fn *warn;
    void *user;
} import_desc;

// Each fills an empty point cloud with the fields that the file has. Call them in the C locale.
bool import_csv(const import_desc *desc, point_cloud *particles, silt_error *error);
bool import_ply(const import_desc *desc, point_cloud *particles, silt_error *error);
