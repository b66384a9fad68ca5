// Colliders, as the files of the core see them.
#ifndef ENGINE_COLLIDER_H
#define ENGINE_COLLIDER_H

#include "engine/rigid/rigid_body.h"
#include "mesh_pool.h"
#include "trajectory.h"

struct silt_collider {
    silt_world *world;
    uint32_t id;
    silt_collider_desc desc; // with its own name and names of groups
    track path;
    held_mesh *held;
    body solid;         // between steps, `at` is where it is
    double reach;       // from its position to its furthest point
    bool dragged;       // a dynamic one is being moved by hand in this frame
    movement step;      // the present one
    double speed, spin; // the most in this frame

    // What particles give it.
    silt_collider_state state;
    dvec3 impulse, moment; // in this step
    dvec3 shift, twist;    // the same, times a time
    double mass_met;
    uint32_t contacts, last_contacts;
};

static inline bool collider_is_free(const silt_collider *collider) {
    return collider->desc.mass > 0 && !collider->dragged;
}

gpu_collider collider_row(const silt_collider *collider);
// Of its surface, along the world's axes, at the end of its step. A plane has none.
void collider_bounds(const silt_collider *collider, dvec3 *middle, dvec3 *half);

#endif
