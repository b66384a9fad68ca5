// Writing a surface as part of an OBJ file.
#pragma once

#include "export_table.h"

// How many of each the file has so far.
typedef struct obj_counts {
    uint32_t vertices, uvs, normals;
} obj_counts;

bool export_object(FILE *stream, const char *name, const silt_surface *surface, obj_counts *written,
                   silt_error *error);
