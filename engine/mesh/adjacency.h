// Which triangles meet at each point. Points go by position, since a file may repeat a vertex for
// every face that uses it.
#pragma once

#include <silt/mesh.h>

typedef struct mesh_adjacency {
    uint32_t point_count;
    uint32_t *point_of; // each corner, three to a triangle
    uint32_t *corners;  // those at point p are from starts[p] up to starts[p + 1]
    uint32_t *starts;
    bool closed; // every edge is used an even number of times
} mesh_adjacency;

// `indices` has a vertex of `desc` for each corner. Returns false if memory ran out.
bool mesh_adjacency_build(mesh_adjacency *adjacency, const silt_mesh_desc *desc,
                          const uint32_t *indices, uint32_t corner_count);
void mesh_adjacency_free(mesh_adjacency *adjacency);

// The corner that is this many on, around the same triangle.
static inline uint32_t corner_after(uint32_t corner, uint32_t steps) {
    return corner - corner % 3 + (corner + steps) % 3;
}
