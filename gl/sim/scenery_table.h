// Colliders, forces and emitters as shaders read them: rows of four-word texels in two arrays.
// A world's `geometry` holds its meshes. Each group's `table` holds what acts on it in this step.
#pragma once

#include "gl/device/array.h"

// Nodes are in depth-first order, so a walk needs no stack: after a hit comes the next node, and
// after a miss `skip`.
typedef struct gpu_node {
    float min[3];
    uint32_t skip;
    float max[3];
    int32_t item; // of a leaf; else -1
} gpu_node;

// A mesh of n triangles is 2n - 1 nodes, 3n corners, then each triangle's running share of the
// area, out of 2^32. One that deforms has its corners as the frame ends, and then their velocities.
typedef struct gpu_corner {
    float position[3];
    uint32_t normal; // for drawing: ten bits an axis
} gpu_corner;

// Where something is at the end of the step, and the steady motion that takes it there.
typedef struct gpu_transform {
    float position[3];
    uint32_t id; // rows are in order of id
    float rotation[4];
    float velocity[3];
    uint32_t flag; // a collider is measured; an emitter is local
    float spin[3];
    union {
        float whole_inverse_mass; // of a dynamic body, before it is shared among its contacts
        uint32_t paint; // of an emitter: 1 + where its mesh's colours are in the geometry, or 0
    };
} gpu_transform;

typedef enum gpu_shape {
    GPU_SHAPE_ROUNDED_BOX,
    GPU_SHAPE_PLANE,
    GPU_SHAPE_MESH,
    GPU_SHAPE_CYLINDER
} gpu_shape;

typedef struct gpu_collider {
    gpu_transform transform;
    float size[3]; // half of a box's, or of the box round a cylinder; a mesh's scale
    float rounding;
    uint32_t shape;
    int32_t side; // 1 solid, -1 container, 0 hollow
    uint32_t mesh_at, triangles;
    float inverse_inertia[3], inverse_mass;
    float restitution, friction, slip, density;
    float growth[3]; // along its own axes, as a share a second of the size that it ends the step at
    uint32_t removes;
    float ago; // from the end of the step to that of the frame, for a mesh that deforms
    uint32_t deforms, padding[2];
} gpu_collider;

typedef struct gpu_force {
    float position[3], radius;
    float vector[3], strength;
    uint32_t kind, seed;
    float length, frequency; // a wind has its gusts in place of a frequency
    float phase, padding[3]; // added to the time times the frequency, or times the wind's speed
} gpu_force;

// Followed by a texel of start values for each of the group's columns.
typedef struct gpu_emitter {
    gpu_transform transform;
    float size[3], inherit;
    float direction[3], angle;     // for a mesh: -1 if it faces inwards, or else 1; ago; deforms
    float velocity[3], mass_power; // if not 0, mass = mass[1] (r / radius[1])^power
    float speed[2], lifetime[2];
    float radius[2], mass[2];
    uint32_t shape, stream, mesh_at, triangles;
    float guide_axis[3], guide_time;  // see guide_newborn in life.glsl
    float guide_speed, guide_reach;   // its least along that axis; m
    float inlet_length, speed_across; // see inlets.glsl
} gpu_emitter;

// Births of one emitter, evenly spaced in time.
typedef struct gpu_birth_batch {
    uint32_t first; // among this step's births
    uint32_t emitter, serial;
    uint32_t places;           // the row of the first one's place; 0 if they are placed at random
    float time_left, interval; // the first is born this long before the step ends
    float more_speed[2];       // added to the emitter's range
} gpu_birth_batch;

// A birth that the host has placed, in the emitter's space. These follow the batches, as further
// rows of their section.
typedef struct gpu_birth_place {
    float position[3], speed_share;
    float heading[3];
    uint32_t triangle; // of a mesh that deforms; see attach_place in placement.c
} gpu_birth_place;

_Static_assert(sizeof(gpu_birth_place) == sizeof(gpu_birth_batch), "they share a section");

// The parts of a table, in the order of transform.glsl.
typedef enum gpu_section {
    GPU_NODES,
    GPU_COLLIDERS,
    GPU_FORCES,
    GPU_EMITTERS,
    GPU_BATCHES,
    GPU_SECTIONS,
} gpu_section;

enum {
    GPU_HAS_COLLIDERS = 1,
    GPU_HAS_MESHES = 2,
    GPU_HAS_MEASURED = 4,
    GPU_HAS_FORCES = 8,
    GPU_HAS_INLETS = 16,
    GPU_HAS_GROWTH = 32,
    GPU_HAS_LARGE = 64, // this and the rest are not of the scenery, but of the particles
    GPU_HAS_CULL = 128, // with colliders, the second run of collider_cull.h; without, the first
    GPU_HAS_LISTS = 256,
    GPU_HAS_STRAYS = 512,
    GPU_HAS_DEFORMING = 1024, // of the scenery again, and only with meshes
    GPU_FEATURE_SETS = 2048,
};

typedef struct gpu_scenery_table {
    uint32_t features;
    bool check_buried; // particles may be deep inside solid meshes, which is costly to find out
    gpu_array table;
    struct {
        int32_t at, count, stride, padding; // in texels
    } sections[GPU_SECTIONS];
    uint32_t (*texels)[4];
    uint32_t length;
    size_t capacity;
} gpu_scenery_table;

// Replaces a section, and drops those after it. Returns its zeroed rows to fill in, valid until the
// next call, or NULL on failure.
void *gpu_scenery_section(gpu_context *gpu, gpu_scenery_table *scenery, gpu_section section,
                          uint32_t count, size_t row_size);
// Sends this section and the later ones to the GPU.
void gpu_scenery_upload(gpu_context *gpu, gpu_scenery_table *scenery, gpu_section first);
void gpu_scenery_free(gpu_context *gpu, gpu_scenery_table *scenery);
// Writes texels into a geometry array, which grows if need be.
void gpu_geometry_upload(gpu_context *gpu, gpu_array *geometry, uint32_t at, const void *texels,
                         uint32_t count);
