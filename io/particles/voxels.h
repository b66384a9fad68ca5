// A field on a lattice without bounds, held in blocks only where it is not zero.
#pragma once

#include "base/list.h"

enum { VOXEL_SIDE = 8, VOXELS = VOXEL_SIDE * VOXEL_SIDE * VOXEL_SIDE, VOXEL_EDGES = 7 };

typedef struct voxel_block {
    int32_t origin[3]; // first, so that a block is its own key
    float values[VOXELS];
    uint32_t (*vertices)[VOXEL_EDGES]; // the surface's, on the edges that leave each node; or NULL
} voxel_block;

typedef struct voxels {
    list blocks;            // in the order that they were made
    void *by_origin;        // a search tree of the same, which owns them
    voxel_block *recent[8]; // by the parity of their places, so that neighbours never share one
} voxels;

// The block that holds a node, or NULL if there is none. With `make`, only if memory ran out.
voxel_block *voxels_block(voxels *field, const int32_t node[3], bool make);
void voxels_free(voxels *field);

static inline size_t voxel_index(const int32_t node[3]) {
    return ((uint32_t)node[2] % VOXEL_SIDE * VOXEL_SIDE + (uint32_t)node[1] % VOXEL_SIDE) *
               VOXEL_SIDE +
           (uint32_t)node[0] % VOXEL_SIDE;
}
