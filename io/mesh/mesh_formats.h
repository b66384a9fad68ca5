// What must happen to a mesh file before Assimp sees it. Given one that was cut short, Assimp may
// return part of the mesh, make up the rest, or never return.
#ifndef IO_MESH_FORMATS_H
#define IO_MESH_FORMATS_H

#include <silt/base.h>

// A whole file that is not empty, with a zero after it. Preparing it may replace `data`.
typedef struct mesh_bytes {
    char *data;
    size_t size;
} mesh_bytes;

typedef struct mesh_format {
    const char *extension;
    // Checks that all of it is there, and rewrites what Assimp would misread.
    bool (*prepare)(mesh_bytes *file, silt_error *error);
    bool by_path; // it may name other files, beside it
} mesh_format;

// By the extension, in either case. The messages of these functions leave the file unnamed.
const mesh_format *mesh_format_of(const char *path, silt_error *error);
bool mesh_prepare_ply(mesh_bytes *file, silt_error *error);

#endif
