// The normals that a mesh is drawn with: smooth, except across a crease.
#ifndef CORE_MESH_NORMALS_H
#define CORE_MESH_NORMALS_H

#include "mesh.h"
#include "mesh_links.h"
#include "space.h"

// A triangle's normal times its area. In 2D, an edge's outward normal times its length.
static inline triple mesh_area_vector(const silt_mesh *mesh, size_t triangle) {
    const gpu_corner *corners = &mesh->corners[3 * triangle];
    triple a = from_floats(corners[0].position);
    triple ab = minus(from_floats(corners[1].position), a);
    if (mesh->info.dimensions == 2) {
        return triple_of(ab.y, -ab.x, 0);
    }
    return scaled(cross(ab, minus(from_floats(corners[2].position), a)), 0.5);
}

void mesh_shade_triangles(silt_mesh *mesh, const mesh_links *links);
void mesh_shade_polygon(silt_mesh *mesh);

#endif
