// The closed surface at which a field crosses a level.
#pragma once

#include "voxels.h"

typedef struct level_mesh {
    float (*positions)[3];
    uint32_t (*triangles)[3]; // anticlockwise, as seen from where the field is lower
    size_t vertex_count, vertex_capacity, triangle_count, triangle_capacity;
} level_mesh;

// The mesh starts as zeros, and its arrays are to be freed even if memory ran out, which gives
// false. The level is above 0.
bool marching_cubes(voxels *field, float level, level_mesh *mesh);
