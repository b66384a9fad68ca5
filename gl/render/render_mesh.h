// The triangles and tubes that a group's elements are drawn as, on the GPU. The host says how they
// are joined, and passes then find where they are, which of them show, and their normals.
#pragma once

#include "gl/sim/particles.h"

// What a vertex or a face belongs to: a particle, which has one corner, or an element of the drawn
// set that has so many.
static inline uint32_t gpu_anchor(uint32_t index, uint32_t corners) {
    return 4 * index + corners - 1;
}

#define GPU_NO_ANCHOR UINT32_MAX

typedef struct gpu_mesh_vertex {
    float weights[3]; // of its anchor's corners after the first
    uint32_t anchor;
} gpu_mesh_vertex;

// An edge has its end repeated. One with no anchor shows if its vertices do.
typedef struct gpu_mesh_face {
    uint32_t vertices[3];
    uint32_t anchor; // in `shown`, 0 if it does not show
} gpu_mesh_face;

typedef struct gpu_mesh_counts {
    uint32_t slots;   // the first vertices stand for these
    uint32_t covered; // how many of those are in an element; the others have no anchor
    uint32_t vertices;
    // Where each kind of face ends: outer triangles, those between two tetrahedra, and edges.
    uint32_t outer, triangles, faces;
} gpu_mesh_counts;

typedef struct gpu_mesh_topology {
    gpu_mesh_counts counts;
    gpu_mesh_vertex *vertices;
    gpu_mesh_face *faces;
    uint32_t *beyond;    // the second anchor of each inner triangle
    float (*uvs)[3][2];  // of the triangles; all 0 for one that has none
    uint32_t *incidence; // where each vertex's faces start in this array, and then those
} gpu_mesh_topology;

static inline uint32_t gpu_incidence_length(const gpu_mesh_counts *counts) {
    return counts->vertices + 1 + 3 * counts->faces;
}

// The passes of render_mesh.glsl.
typedef enum gpu_mesh_pass {
    GPU_MESH_PLACES,  // of each vertex, and its radius, which is negative if it does not show
    GPU_MESH_SHOWN,   // each face
    GPU_MESH_NORMALS, // of each vertex, in 3D
    GPU_MESH_LOOSE,   // the first column, as if the particles that are in elements were removed
    GPU_MESH_PASSES,
} gpu_mesh_pass;

typedef struct gpu_render_mesh {
    gpu_mesh_counts counts;
    bool has_uvs, tiles; // some of which are outside the image
    gpu_array vertices, faces, beyond, uvs, incidence;
    gpu_array results[GPU_MESH_PASSES];
    gpu_pass *passes[GPU_MESH_PASSES];
} gpu_render_mesh;

// The arrays that a shader uses, each beside its port.
typedef struct gpu_bound_ports {
    gpu_ports ports;
    gpu_array *arrays[GPU_MAX_PORTS];
} gpu_bound_ports;

void gpu_add_bound_port(gpu_bound_ports *to, const char *name, gpu_access access, gpu_format format,
                        gpu_array *array);

// The columns that hold these fields, as inputs.
gpu_bound_ports gpu_bind_columns(gpu_particles *particles, gpu_field_set fields);

// After a failure it has no faces.
void gpu_render_mesh_upload(gpu_context *gpu, gpu_render_mesh *mesh,
                            const gpu_mesh_topology *topology);
// Brings the places, the faces that show and the normals up to date.
void gpu_render_mesh_deform(gpu_render_mesh *mesh, gpu_particles *particles);
gpu_array *gpu_render_mesh_find_loose(gpu_render_mesh *mesh, gpu_particles *particles);
void gpu_render_mesh_free(gpu_context *gpu, gpu_render_mesh *mesh);

// For a pass that follows anchors: adds the drawn sets' columns, and declares anchors.glsl. That
// needs `alive`.
void gpu_add_anchor_ports(gpu_bound_ports *to, gpu_particles *particles);
void gpu_declare_anchors(const gpu_particles *particles, text *shader);
