// The meshes that scenery uses, in one array on the GPU. Each is there once, but for those that
// deform, of which each user has its own.
#pragma once

#include "engine/mesh/deformation.h"
#include "scenery_state.h"

typedef struct pooled_mesh {
    silt_mesh *mesh;
    uint32_t at; // in the array; it may change when another mesh is held
    size_t users;
    deformation *changing; // or NULL
    bool shaded;           // it is drawn
    // If it has these, it stands for the mesh's colours alone.
    uint32_t (*paint)[4];
    uint32_t paint_texels;
} pooled_mesh;

// Returns NULL on failure, and for a NULL mesh. If `before` is that mesh, it goes on as it was.
pooled_mesh *mesh_pool_acquire(scenery *owner, silt_mesh *mesh, pooled_mesh *before, bool shaded,
                               silt_error *error);
pooled_mesh *mesh_pool_acquire_paint(scenery *owner, silt_mesh *mesh, silt_error *error);
void mesh_pool_release(scenery *owner, pooled_mesh *pooled);

// As it is now. Only its bounds are sure to be up to date, until mesh_pool_refit.
static inline const silt_mesh *pooled_shape(const pooled_mesh *pooled) {
    return !pooled ? NULL : pooled->changing ? &pooled->changing->posed : pooled->mesh;
}

static inline bool pooled_deforms(const pooled_mesh *pooled) {
    return pooled && pooled->changing;
}

// Which of GPU_HAS_MESHES and GPU_HAS_DEFORMING its user needs.
static inline uint32_t pooled_features(const pooled_mesh *pooled) {
    return (pooled ? GPU_HAS_MESHES : 0U) | (pooled_deforms(pooled) ? GPU_HAS_DEFORMING : 0U);
}

// Each of these takes NULL for a user with no mesh, and may exchange a shared mesh for its own.
bool mesh_pool_deform(scenery *owner, pooled_mesh **pooled, const float *positions, uint32_t count,
                      silt_error *error);
void archive_pooled_mesh(archive *file, scenery *owner, pooled_mesh **pooled);
// Takes it through a frame. Returns the greatest speed of a vertex, at this scale.
double mesh_pool_begin_frame(scenery *owner, pooled_mesh *pooled, const float scale[3],
                             double start, double end);
// Readies the triangles and hierarchy of pooled_shape.
void mesh_pool_refit(const pooled_mesh *pooled);
