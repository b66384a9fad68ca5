// The inside of a silt_mesh.
#pragma once

#include "gl/sim/scenery_table.h"

#include <silt/mesh.h>
#include <stdatomic.h>

struct silt_mesh {
    silt_mesh_info info;
    _Atomic uint32_t users;
    bool inward; // it is closed, and its triangles face the inside

    // One block, laid out as scenery_table.h says.
    gpu_node *nodes;
    gpu_corner *corners;
    uint32_t *shares;
    uint32_t texels;

    float (*uvs)[2]; // of each corner, or NULL
};

// Adds a user, whom silt_mesh_destroy takes away. NULL stays NULL.
static inline silt_mesh *mesh_retain(silt_mesh *mesh) {
    if (mesh) {
        atomic_fetch_add(&mesh->users, 1);
    }
    return mesh;
}
