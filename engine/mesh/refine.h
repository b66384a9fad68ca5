// Cutting a mesh's long faces up.
#pragma once

#include "base/error.h"

#include <silt/plugin.h>

typedef struct triangle_soup {
    uint32_t count;
    float (*points)[3][3];
    float (*uvs)[3][2];
} triangle_soup;

// Triangles whose edges are no longer than `limit`, unless that would take millions more, and which
// still meet edge to edge. In 2D they fill the polygon, with an image over its bounds; there are
// none if it has over SILT_MAX_FACE_SIZE corners. The two arrays are the caller's to free.
triangle_soup mesh_refine(sticky_error *errors, const silt_welded_mesh *mesh, int dimensions,
                          double limit);
