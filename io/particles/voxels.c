#include "voxels.h"

#include <stdlib.h>

// The table has twice the blocks' capacity, so a search always ends.
static uint32_t *find(const voxels *field, const int32_t origin[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        hash = (hash + (uint32_t)origin[axis]) * 0x9e3779b97f4a7c15U;
    }
    for (size_t at = hash >> 32;; at++) {
        uint32_t *entry = &field->table[at % (2 * field->capacity)];
        if (!*entry || memcmp(field->blocks[*entry - 1]->origin, origin, 3 * sizeof *origin) == 0) {
            return entry;
        }
    }
}

static bool grow(voxels *field) {
    size_t capacity = field->capacity ? 2 * field->capacity : 256;
    voxel_block **blocks = realloc(field->blocks, capacity * sizeof(voxel_block *));
    field->blocks = blocks ? blocks : field->blocks;
    uint32_t *table = blocks ? calloc(2 * capacity, sizeof *table) : NULL;
    if (!table) {
        return false;
    }
    free(field->table);
    field->table = table;
    field->capacity = capacity;
    for (uint32_t i = 0; i < field->count; i++) {
        *find(field, blocks[i]->origin) = i + 1;
    }
    return true;
}

voxel_block *voxels_block(voxels *field, const int32_t node[3], bool make) {
    const int32_t origin[3] = {node[0] & -VOXEL_SIDE, node[1] & -VOXEL_SIDE, node[2] & -VOXEL_SIDE};
    if (field->latest && memcmp(field->latest->origin, origin, sizeof origin) == 0) {
        return field->latest;
    }
    if (make ? field->count == field->capacity && !grow(field) : field->count == 0) {
        return NULL;
    }
    uint32_t *entry = find(field, origin);
    voxel_block *block = *entry ? field->blocks[*entry - 1]
                         : make ? calloc(1, sizeof *block)
                                : NULL;
    if (block && !*entry) {
        memcpy(block->origin, origin, sizeof origin);
        field->blocks[field->count++] = block;
        *entry = (uint32_t)field->count;
    }
    return field->latest = block;
}

void voxels_free(voxels *field) {
    for (size_t i = 0; i < field->count; i++) {
        free(field->blocks[i]->vertices);
        free(field->blocks[i]);
    }
    free(field->blocks);
    free(field->table);
}
