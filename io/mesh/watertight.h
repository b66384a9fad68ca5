// A mesh with its seams and cracks closed, and its faces sorted into shells.
#pragma once

#include "base/error.h"
#include "base/vector.h"

#include <silt/mesh.h>

// What a shell has that keeps its winding number from telling its inside.
enum {
    SHELL_UNORIENTED = 1, // faces that are wound against their neighbours
    SHELL_WALLED = 2,     // edges with an odd number of faces, as round a wall inside it
};

typedef struct watertight_face {
    uint32_t points[3];
    // Each is known by its first face. A shell is joined by any edges, and a patch only by those
    // with two faces.
    uint32_t shell, patch;
    uint32_t flaws; // of a shell, in its first face
} watertight_face;

// A polygon becomes the sides of a prism, from z = -1 to 1.
typedef struct watertight {
    dvec3 *points;
    watertight_face *faces;
    size_t point_count, face_count, face_room;
} watertight;

// An open mesh is refused, with where it is open. Free the result even then.
watertight watertight_create(const silt_mesh *mesh, sticky_error *errors);
void watertight_free(watertight *surface);
