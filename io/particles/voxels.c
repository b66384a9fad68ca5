#include "voxels.h"

#include <search.h>
#include <stdlib.h>

static int compare_origins(const void *a, const void *b) {
    return memcmp(a, b, sizeof(int32_t[3]));
}

voxel_block *voxels_block(voxels *field, const int32_t node[3], bool make) {
    const int32_t origin[3] = {node[0] & -VOXEL_SIDE, node[1] & -VOXEL_SIDE, node[2] & -VOXEL_SIDE};
    voxel_block **recent = &field->recent[((node[0] & VOXEL_SIDE) + 2 * (node[1] & VOXEL_SIDE) +
                                           4 * (node[2] & VOXEL_SIDE)) /
                                          VOXEL_SIDE];
    if (*recent && compare_origins((*recent)->origin, origin) == 0) {
        return *recent;
    }
    voxel_block **found = tfind(origin, &field->by_origin, compare_origins);
    if (found || !make) {
        return found ? *recent = *found : NULL;
    }
    voxel_block *block = calloc(1, sizeof *block);
    if (!block || !tsearch(memcpy(block->origin, origin, sizeof origin), &field->by_origin,
                           compare_origins)) {
        free(block);
        return NULL;
    }
    return list_add(&field->blocks, block) ? block : NULL;
}

static void free_block(void *block) {
    free(((voxel_block *)block)->vertices);
    free(block);
}

void voxels_free(voxels *field) {
    tdestroy(field->by_origin, free_block);
    list_free(&field->blocks);
}
