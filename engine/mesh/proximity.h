// Finding a mesh's triangles near a point, on the host.
#pragma once

#include "base/vector.h"
#include "triangle_mesh.h"

typedef struct scaled_mesh {
    const silt_mesh *mesh;
    dvec3 size;
    double ago; // the time by which a deforming mesh is taken back
} scaled_mesh;

typedef struct mesh_triangle {
    dvec3 corners[3]; // in 2D, two
    dvec3 normal;     // zero if it has no area
    int dimensions;
    dvec3 velocities[3];
    uint32_t index;
} mesh_triangle;

// Walks on from `node` to the next triangle whose box is within `range` of p.
bool next_triangle(const scaled_mesh *shape, dvec3 p, double range, uint32_t *node,
                   mesh_triangle *t);
// Whether the foot of p on the triangle's plane is within it.
bool is_over(const mesh_triangle *t, dvec3 p);
// From the nearest point of a triangle to p.
dvec3 off_triangle(const mesh_triangle *t, dvec3 p);
dvec3 weights_on(const mesh_triangle *t, dvec3 p);
// Changes `index` from a guess to the nearest triangle. Returns the weights of its corners at its
// nearest point.
dvec3 locate_on_mesh(const scaled_mesh *shape, dvec3 p, uint32_t *index);
