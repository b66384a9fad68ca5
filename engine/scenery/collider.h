// Adding, changing and removing colliders.
#pragma once

#include "base/animator.h"
#include "engine/rigid/ray_cast.h"
#include "mesh_pool.h"
#include "trajectory.h"

struct silt_collider {
    scenery *owner;
    uint32_t id;
    silt_collider_desc desc; // with its own name and names of groups
    trajectory path;
    pooled_mesh *pooled;
    body solid;         // between steps, `at` is where it is
    double reach;       // from its position to its furthest point
    bool dragged;       // a dynamic one is being moved by hand in this frame
    step_motion step;   // the present one
    double speed, spin; // the most in this frame; a deforming mesh's own speed counts
    double ago;         // from the end of the present step to that of the frame, if it deforms

    animator animated;
    dvec3 half_size; // how far it reaches along each of its own axes
    dvec3 swelling;  // how fast that changes in the present step, m/s

    // What particles give it.
    silt_collider_state state;
    dvec3 impulse, moment; // in this step
    dvec3 shift, twist;    // the same, times a time
    double contact_mass;
    uint32_t contacts, last_contacts;
};

static inline bool collider_hides(const silt_collider_desc *desc) {
    return desc->holdout || desc->shadow_catcher;
}

static inline bool collider_is_drawn(const silt_collider_desc *desc) {
    return desc->visible || collider_hides(desc);
}

static inline bool collider_is_dynamic(const silt_collider *collider) {
    return collider->desc.mass > 0 && !collider->dragged;
}

silt_collider *collider_create(scenery *owner, const silt_collider_desc *desc, silt_error *error);
// Leaves what it was in `before`, whose parts the caller frees.
bool collider_replace(silt_collider *collider, const silt_collider_desc *desc,
                      silt_collider *before, silt_error *error);
void collider_free_parts(silt_collider *collider);
bool collider_same_shape(const silt_collider *a, const silt_collider *b);
// Takes the present shape and reach of a mesh that may have deformed.
void collider_follow_mesh(silt_collider *collider);
// Fills in its state, all but the impulses.
const silt_collider_state *collider_state(silt_collider *collider);
// Gives its animated members these values, and its body the size that follows.
void collider_sample(silt_collider *collider, sampling how, interval time);
// The most that an animated scale moves its surface at in this time, m/s, and its least reach.
double collider_swelling(const silt_collider *collider, interval time, double *least_reach);
gpu_collider collider_row(const silt_collider *collider);
void archive_collider(archive *file, silt_collider *collider);
void archive_collider_mesh(archive *file, silt_collider *collider);
// Returns false if it is dynamic, and began in another place or motion than its descriptor now has.
bool archive_collider_start(archive *file, const silt_collider *collider);
silt_collider *colliders_pick(const scenery *owner, const silt_ray *ray, float *distance);
