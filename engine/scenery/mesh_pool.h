// The meshes that scenery uses, each once, in one array on the GPU.
#pragma once

#include "engine/mesh/triangle_mesh.h"
#include "scenery_state.h"

typedef struct pooled_mesh {
    silt_mesh *mesh;
    uint32_t at; // in the array; it may change when another mesh is held
    size_t users;
} pooled_mesh;

// Returns NULL on failure, and for a NULL mesh.
pooled_mesh *mesh_pool_acquire(scenery *owner, silt_mesh *mesh, silt_error *error);
void mesh_pool_release(scenery *owner, pooled_mesh *pooled);
