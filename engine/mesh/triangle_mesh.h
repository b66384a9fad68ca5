// A mesh, as the files of the core see it.
#ifndef ENGINE_TRIANGLE_MESH_H
#define ENGINE_TRIANGLE_MESH_H

#include "gl/sim/scenery_table.h"

#include <silt/mesh.h>

struct silt_mesh {
    silt_mesh_info info;
    _Atomic uint32_t users;
    bool inward; // it is closed, and its triangles face the inside

    // One block, laid out as gl/scenery.h says.
    gpu_node *nodes;
    gpu_corner *corners;
    uint32_t *shares;
    uint32_t texels;
};

// Adds a user, whom silt_mesh_destroy takes away. NULL stays NULL.
silt_mesh *mesh_retain(silt_mesh *mesh);
// A capsule along y, or with no length a sphere, as triangles or in 2D as a polygon.
// `length` is between the centres of its caps.
silt_mesh *mesh_create_capsule(int dimensions, float radius, float length, silt_error *error);

#endif
