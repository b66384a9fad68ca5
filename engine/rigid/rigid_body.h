// A rigid body, and where it meets a point.
#pragma once

#include "base/vector.h"
#include "engine/mesh/triangle_mesh.h"

#include <silt/world.h>

// A collider's shape and motion. In 2D, z is 0 and everything turns about z.
typedef struct body {
    gpu_shape shape;
    int side;        // 1 solid, -1 container, 0 hollow
    dvec3 size;      // half of the box round it, before rounding; a mesh's scale
    double rounding; // so a sphere has no size, and a capsule only y
    const silt_mesh *mesh;
    double ago, flow_speed; // of one that deforms: before the frame ends; its fastest vertex's
    double restitution, friction; // negative if it has none of its own

    double inverse_mass;   // 0 unless it is dynamic
    dvec3 inverse_inertia; // about its own axes

    pose at;
    dvec3 velocity, spin; // m/s and rad/s, about the world's axes
} body;

// Gives a solid sphere, box or cylinder this mass, spread evenly.
void body_set_mass(body *solid, double mass, int dimensions);
double body_density(const body *solid, int dimensions); // 0 unless it is dynamic
void body_push(body *solid, dvec3 impulse, dvec3 moment);
typedef struct contact {
    dvec3 point;
    dvec3 normal; // from b to a
    double gap;   // negative if they overlap
} contact;

// From any shape but a mesh to a point in its frame, as silt_convex_gap in shapes.glsl.
contact convex_gap(const body *shape, dvec3 p, int dimensions);
// The radius of the largest ball within a sphere, box or cylinder.
double inner_radius(const body *solid, int dimensions);

// The moment is about its position.
dvec3 body_spin_from(const body *solid, dvec3 moment);
// Of its surface at a pose, along the world's axes. A plane has none.
void body_bounds(const body *solid, pose at, dvec3 *middle, dvec3 *half);
// Names the fault of a restitution, friction and slip, or returns NULL. Any may be SILT_UNSET.
const char *material_fault(float restitution, float friction, double slip);

typedef struct body_pair {
    const body *a, *b; // a is dynamic, and a box's z size is 0 in 2D
    int dimensions;
    double reach; // wider gaps cannot close in this step
    dvec3 travel; // of a in this step, as b sees it
} body_pair;
