// What must happen to a mesh file before Assimp sees it. Given one that was cut short, Assimp may
// return part of the mesh, make up the rest, or never return.
#pragma once

#include "base/os/path.h"

// A whole file that is not empty, with a zero after it. Preparing it may replace `data`.
typedef struct mesh_bytes {
    char *data;
    size_t size;
    char named[OS_PATH_MAX]; // an OBJ file's library of materials, or a PLY file's image
} mesh_bytes;

// Copies the rest of a line, without the blanks and quotes round it, and with `/` for each `\`.
void mesh_copy_name(const char *line, char name[OS_PATH_MAX]);

// Each checks that all of the file is there, and rewrites what Assimp would misread. Their messages
// leave the file unnamed.
bool mesh_prepare_obj(mesh_bytes *file, silt_error *error);
bool mesh_prepare_stl(mesh_bytes *file, silt_error *error);
bool mesh_prepare_ply(mesh_bytes *file, silt_error *error);
bool mesh_prepare_gltf(mesh_bytes *file, silt_error *error);
// The `v` lines of an OBJ file. It is 0 for another kind, or one that cannot be read.
uint32_t mesh_count_obj_vertices(const char *path);
