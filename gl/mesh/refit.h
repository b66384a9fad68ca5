// Writing a deforming mesh into the world's geometry, from its vertices at the start and the end
// of a frame. Its hierarchy keeps its branches, and gets boxes that hold all of that motion.
//
// In depth-first order, each node has a run of the leaves. So its box is the union of a few from
// three levels: the leaves', those of every 32 leaves, and those of every 1,024. No node waits for
// its children, and a tree of any depth takes four passes.
#pragma once

#include "gl/device/pass.h"

// What does not change is a texel for each node, then one for each corner, then the shares of area.
typedef struct gpu_node_plan {
    uint32_t skip;
    int32_t item;
    uint32_t first_leaf, leaves;
} gpu_node_plan;

typedef struct gpu_corner_plan {
    uint32_t vertex;
    uint32_t next; // round the corners that are at the same point
    uint32_t leaf; // corner k also says which triangle leaf k has
    uint32_t padding;
} gpu_corner_plan;

typedef struct gpu_deforming_mesh {
    uint32_t triangles, vertex_count;
    gpu_array plan;
    gpu_array from, to;
} gpu_deforming_mesh;

// What all of a world's deforming meshes share.
typedef struct gpu_refitter {
    gpu_pass *bound_leaves, *join_boxes, *write_mesh;
    gpu_array levels[3];
} gpu_refitter;

static inline uint32_t gpu_plan_texels(uint32_t triangles) {
    return 5 * triangles - 1 + gpu_blocks(triangles, 4);
}

// What it takes of the geometry. A pass may spoil the rest of a row, so it takes whole ones.
static inline uint32_t gpu_deforming_texels(uint32_t triangles) {
    return gpu_whole_rows(10 * triangles - 2 + gpu_blocks(triangles, 4));
}

void gpu_deforming_mesh_create(gpu_context *gpu, gpu_deforming_mesh *mesh, uint32_t triangles,
                               uint32_t vertex_count, const void *plan);
// These become the vertices that it ends at, and those that it had become its start.
void gpu_deforming_mesh_advance(gpu_context *gpu, gpu_deforming_mesh *mesh,
                                const float (*vertices)[4]);
void gpu_deforming_mesh_free(gpu_context *gpu, gpu_deforming_mesh *mesh);

typedef struct gpu_refit_job {
    gpu_deforming_mesh *mesh;
    gpu_array *geometry;
    uint32_t at;
    float rate;  // 1 over the seconds between its start and end; 0 to hold it at its end
    bool shaded; // it needs normals, to be drawn
} gpu_refit_job;

void gpu_refit(gpu_context *gpu, gpu_refitter *refitter, gpu_refit_job job);
void gpu_refitter_free(gpu_context *gpu, gpu_refitter *refitter);
