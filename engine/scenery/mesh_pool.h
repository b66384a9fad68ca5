// The meshes that a world uses, each once, in its one array on the GPU.
#ifndef ENGINE_MESH_POOL_H
#define ENGINE_MESH_POOL_H

#include "core/internal.h"
#include "engine/mesh/triangle_mesh.h"

typedef struct held_mesh {
    silt_mesh *mesh;
    uint32_t at; // in the array; it may change when another mesh is held
    size_t users;
} held_mesh;

// Returns NULL on failure, and for a NULL mesh.
held_mesh *geometry_hold(silt_world *world, silt_mesh *mesh, silt_error *error);
void geometry_release(silt_world *world, held_mesh *held);

#endif
