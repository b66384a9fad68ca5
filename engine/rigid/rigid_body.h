// The motion of dynamic spheres and boxes among the walls, one another and the other colliders.
#ifndef ENGINE_RIGID_BODY_H
#define ENGINE_RIGID_BODY_H

#include "base/vector.h"
#include "engine/mesh/triangle_mesh.h"

#include <silt/world.h>

// A collider's shape and motion. In 2D, z is 0 and everything turns about z.
typedef struct body {
    gpu_shape shape;
    int side;        // 1 solid, -1 container, 0 hollow
    dvec3 size;      // half of a box's, before rounding; a mesh's scale
    double rounding; // so a sphere has no size, and a capsule only y
    const silt_mesh *mesh;
    double restitution, friction; // negative if it has none of its own

    double inverse_mass;   // 0 unless it is dynamic
    dvec3 inverse_inertia; // about its own axes

    pose at;
    dvec3 velocity, spin; // m/s and rad/s, about the world's axes
} body;

// Gives a solid sphere or box this mass, spread evenly.
void body_set_mass(body *solid, double mass, int dimensions);
// The moment is about its position.
void body_push(body *solid, dvec3 impulse, dvec3 moment);
// Moves the dynamic bodies through a step under gravity. The others are at the start of the step,
// with the velocity and spin that they have through it, and are not changed. Returns false if
// memory ran out.
bool bodies_advance(body *const *bodies, size_t count, const silt_world_desc *world, double dt);

#endif
