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

    float (*uvs)[2];  // of each corner, or NULL
    uint32_t *colors; // likewise, as 0xrrggbb
    uint8_t *texture; // RGBA, top row first; or NULL
    int texture_size[2];

    uint32_t *indices;    // the vertex of each corner
    float (*vertices)[3]; // of each pose in turn
    double fps;
    bool loops;
    float (*velocities)[3]; // of each corner of a deformation's own copy; otherwise NULL
};

// Whether each is finite and in range. A point has `width` values, and is called `noun`.
bool mesh_check_points(const float *values, uint32_t count, size_t width, const char *noun,
                       silt_error *error);

// Adds a user, whom silt_mesh_destroy takes away. NULL stays NULL.
static inline silt_mesh *mesh_retain(silt_mesh *mesh) {
    if (mesh) {
        atomic_fetch_add(&mesh->users, 1);
    }
    return mesh;
}
