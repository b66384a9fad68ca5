#include "voxels.h"

#include "base/search_tree.h"

#include <stdlib.h>

static int compare_origins(const void *a, const void *b) {
    size_t size = sizeof(int32_t[3]);
    int order = compare_by_hash(a, size, b, size);
    return order ? order : memcmp(a, b, size);
}

voxel_block *voxels_block(voxels *field, const int32_t node[3], bool make) {
    const int32_t origin[3] = {node[0] & -VOXEL_SIDE, node[1] & -VOXEL_SIDE, node[2] & -VOXEL_SIDE};
    voxel_block **recent = &field->recent[((node[0] & VOXEL_SIDE) + 2 * (node[1] & VOXEL_SIDE) +
                                           4 * (node[2] & VOXEL_SIDE)) /
                                          VOXEL_SIDE];
    if (*recent && memcmp((*recent)->origin, origin, sizeof origin) == 0) {
        return *recent;
    }
    voxel_block **found = tfind(origin, &field->by_origin, compare_origins);
    if (found || !make) {
        return found ? *recent = *found : NULL;
    }
    voxel_block *block = calloc(1, sizeof *block);
    if (!block || !list_add(&field->blocks, block)) {
        free(block);
        return NULL;
    }
    memcpy(block->origin, origin, sizeof origin);
    return tsearch(block, &field->by_origin, compare_origins) ? block : NULL;
}

void voxels_free(voxels *field) {
    search_tree_clear(&field->by_origin);
    EACH (voxel_block, block, field->blocks) {
        free(block->vertices);
        free(block);
    }
    list_free(&field->blocks);
}
