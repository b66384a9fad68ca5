// A mesh whose vertices are tied by barycentric weights to the tetrahedra, or in 2D the triangles,
// that fill it, and so move with them.
#pragma once

#include "gl/render/render_mesh.h"

typedef struct embedded_mesh {
    uint32_t vertex_count, face_count;
    gpu_mesh_vertex *vertices;
    uint32_t (*faces)[3];
    float (*uvs)[3][2];
} embedded_mesh;

typedef struct host_elements {
    const float (*positions)[3]; // that the corners name
    const silt_corners *corners;
    uint32_t count;
    uint32_t first; // the index in their set that the first will have
    int dimensions;
} host_elements;

// Each vertex goes to the element that it is in, or else the nearest. A face that is much longer
// than the elements is cut up, so that it can bend, and a polygon is filled with triangles. The
// result has no faces if no element has any volume.
embedded_mesh mesh_embed(sticky_error *errors, const silt_welded_mesh *mesh,
                         const host_elements *hosts);
void embedded_append(sticky_error *errors, embedded_mesh *to, const embedded_mesh *more);
// Whether all that it names is there, among this many elements with this many corners.
bool embedded_is_sound(const embedded_mesh *mesh, uint32_t elements, uint32_t corners);
void embedded_free(embedded_mesh *mesh);
