// Reading a particle file.
#pragma once

#include "point_cloud.h"

typedef struct import_desc {
    const char *path;
    const char *group; // which of the file's groups; NULL if it holds only one
    const silt_solver *solver;
    int dimensions;
    uint32_t max_particles;
    silt_warn_fn *warn;
    void *user;
} import_desc;

// Fills an empty point cloud with the fields that the file has. Call it in the C locale.
bool import_csv(const import_desc *desc, point_cloud *particles, silt_error *error);
