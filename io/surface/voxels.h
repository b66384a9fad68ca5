// A field on a lattice without bounds, held in blocks only where it is not zero.
#pragma once

#include "base/list.h"

enum { VOXEL_SIDE = 8, VOXELS = VOXEL_SIDE * VOXEL_SIDE * VOXEL_SIDE };

typedef struct voxel_block {
    // The block's key. The hash keeps the search tree shallow where it does not balance itself.
    int32_t origin[3];
    uint32_t hash;
    float values[VOXELS];

    // For marching cubes.
    uint8_t inside[VOXELS / VOXEL_SIDE]; // a bit for each node
    const struct voxel_block *above[8];  // itself and the next along x, y and z; or NULL
    uint32_t first_vertex;
    uint16_t
        cuts[VOXELS]; // 8 times the vertices before a node's, plus a bit for each axis with one
} voxel_block;

typedef struct voxels {
    list blocks;             // in the order that they were made
    void *by_origin;         // a search tree of the same, which owns them
    voxel_block *recent[64]; // by their places modulo 4, so that neighbours never share one
} voxels;

// The block that holds a node, or NULL if there is none. With `make`, only if memory ran out.
voxel_block *voxels_block(voxels *field, const int32_t node[3], bool make);
float voxels_value(voxels *field, const int32_t node[3]);
void voxels_free(voxels *field);

static inline size_t voxel_index(const int32_t node[3]) {
    return ((uint32_t)node[2] % VOXEL_SIDE * VOXEL_SIDE + (uint32_t)node[1] % VOXEL_SIDE) *
               VOXEL_SIDE +
           (uint32_t)node[0] % VOXEL_SIDE;
}
