// Colliders, as the files of the core see them.
#ifndef CORE_COLLIDER_H
#define CORE_COLLIDER_H

#include "bodies.h"
#include "geometry.h"
#include "track.h"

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
    triple impulse, moment; // in this step
    triple shift, twist;    // the same, times a time
    double mass_met;
    uint32_t contacts, last_contacts;
};

static inline bool collider_is_free(const silt_collider *collider) {
    return collider->desc.mass > 0 && !collider->dragged;
}

gpu_collider collider_row(const silt_collider *collider);
// Of its surface, along the world's axes, at the end of its step. A plane has none.
void collider_bounds(const silt_collider *collider, triple *middle, triple *half);

#endif
