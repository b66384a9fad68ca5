// The normals that a mesh is drawn with: smooth, except across a crease.
#pragma once

#include "adjacency.h"
#include "base/vector.h"
#include "triangle_mesh.h"

// A triangle's normal times its area. In 2D, an edge's outward normal times its length.
static inline dvec3 mesh_area_vector(const silt_mesh *mesh, size_t triangle) {
    const gpu_corner *corners = &mesh->corners[3 * triangle];
    dvec3 a = from_floats(corners[0].position);
    dvec3 ab = vsub(from_floats(corners[1].position), a);
    if (mesh->info.dimensions == 2) {
        return dvec3_of(ab.y, -ab.x, 0);
    }
    return vscale(cross(ab, vsub(from_floats(corners[2].position), a)), 0.5);
}

void mesh_shade_triangles(silt_mesh *mesh, const mesh_adjacency *adjacency);
void mesh_shade_polygon(silt_mesh *mesh);
