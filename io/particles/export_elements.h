// Writing a group's drawn elements as part of an OBJ file.
#pragma once

#include "export_table.h"

// How many of each the file has so far.
typedef struct obj_counts {
    uint32_t vertices, uvs, normals;
} obj_counts;

bool export_elements(FILE *stream, silt_group *group, obj_counts *written, silt_error *error);
