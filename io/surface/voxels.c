#include "voxels.h"

#include "base/hash.h"
#include "base/search_tree.h"

#include <stdlib.h>

static int compare_origins(const void *a, const void *b) {
    const uint32_t *p = a;
    const uint32_t *q = b;
    return p[3] != q[3] ? (p[3] > q[3]) - (p[3] < q[3]) : memcmp(p, q, 3 * sizeof *p);
}

voxel_block *voxels_block(voxels *field, const int32_t node[3], bool make) {
    const int32_t origin[3] = {node[0] & -VOXEL_SIDE, node[1] & -VOXEL_SIDE, node[2] & -VOXEL_SIDE};
    size_t slot = 0;
    for (int axis = 0; axis < 3; axis++) {
        slot = 4 * slot + (uint32_t)node[axis] / VOXEL_SIDE % 4;
    }
    voxel_block **recent = &field->recent[slot];
    if (*recent && memcmp((*recent)->origin, origin, sizeof origin) == 0) {
        return *recent;
    }
    uint32_t key[4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        key[axis] = (uint32_t)origin[axis];
        key[3] = hash_word(key[3] + key[axis]);
    }
    voxel_block **found = tfind(key, &field->by_origin, compare_origins);
    if (found || !make) {
        return found ? *recent = *found : NULL;
    }
    voxel_block *block = calloc(1, sizeof *block);
    if (!block || !list_add(&field->blocks, block)) {
        free(block);
        return NULL;
    }
    memcpy(block->origin, origin, sizeof origin);
    block->hash = key[3];
    return tsearch(block, &field->by_origin, compare_origins) ? block : NULL;
}

float voxels_value(voxels *field, const int32_t node[3]) {
    const voxel_block *block = voxels_block(field, node, false);
    return block ? block->values[voxel_index(node)] : 0;
}

void voxels_free(voxels *field) {
    search_tree_clear(&field->by_origin);
    EACH (voxel_block, block, field->blocks) {
        free(block);
    }
    list_free(&field->blocks);
}
