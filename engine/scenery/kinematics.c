#include "kinematics.h"

#include "engine/rigid/dynamics.h"

#include <stdlib.h>

bool colliders_begin_frame(scenery *owner, interval frame) {
    double seconds = frame.end - frame.start;
    bool any_dynamic = false;
    owner->colliders_move = false;
    EACH (silt_collider, collider, owner->colliders) {
        bool moved = collider->speed > 0 || collider->spin > 0;
        collider->dragged = trajectory_begin_frame(&collider->path, frame);
        trajectory_limits(&collider->path, frame, &collider->speed, &collider->spin);
        if (pooled_deforms(collider->pooled)) {
            collider->solid.flow_speed = mesh_pool_begin_frame(
                owner, collider->pooled, collider->desc.scale, frame.start, frame.end);
            collider->speed += collider->solid.flow_speed;
            collider_follow_mesh(collider);
        }
        collider->speed += collider_swelling(collider, frame, &(double){0});
        if (collider_is_dynamic(collider)) {
            collider->speed = length(collider->solid.velocity) +
                              length(from_floats(owner->globals->domain.gravity)) * seconds;
            collider->spin = length(collider->solid.spin);
            any_dynamic = true;
        }
        // One that has just stopped must be seen to, too.
        owner->colliders_move |= moved || collider->speed > 0 || collider->spin > 0 || any_dynamic;
        owner->colliders_move |=
            collider->animated.channels.count > 0 || trajectory_has_steps(&collider->path);
        memset(collider->state.impulse, 0, sizeof collider->state.impulse);
        memset(collider->state.angular_impulse, 0, sizeof collider->state.angular_impulse);
    }
    return any_dynamic;
}

static void advance_bodies(scenery *owner, double seconds) {
    body *bodies = allocate(owner->gpu->errors, owner->colliders.count, sizeof *bodies);
    body **listed = allocate(owner->gpu->errors, owner->colliders.count, sizeof(body *));
    size_t count = 0;
    for (; bodies && listed && count < owner->colliders.count; count++) {
        const silt_collider *collider = owner->colliders.items[count];
        mesh_pool_refit(collider->pooled);
        bodies[count] = collider->solid;
        bodies[count].ago = collider->ago + seconds;
        bodies[count].inverse_mass *= collider_is_dynamic(collider);
        bodies[count].inverse_inertia =
            vscale(bodies[count].inverse_inertia, collider_is_dynamic(collider));
        listed[count] = &bodies[count];
    }
    if (!bodies_advance(listed, count, &owner->globals->domain, seconds)) {
        silt_out_of_memory(sticky_slot(owner->gpu->errors));
    }
    for (size_t i = 0; i < count && gpu_ok(owner->gpu); i++) {
        silt_collider *collider = owner->colliders.items[i];
        if (collider_is_dynamic(collider)) {
            pose from = collider->solid.at;
            for (int axis = 0; axis < owner->globals->domain.dimensions; axis++) {
                double period =
                    (double)owner->globals->domain.max[axis] - owner->globals->domain.min[axis];
                double travel = bodies[i].at.position.at[axis] - from.position.at[axis];
                bool wraps = owner->globals->domain.walls[axis] == SILT_WALL_PERIODIC;
                from.position.at[axis] += wraps ? period * round(travel / period) : 0;
            }
            collider->step = motion_between(from, bodies[i].at, seconds);
            collider->solid = bodies[i];
        }
    }
    free(listed);
    free(bodies);
}

// A leap in scale is no motion, as a leap in place is not.
static void animate_through(silt_collider *collider, interval step) {
    const track *scale = animator_find(&collider->animated, "scale");
    dvec3 before;
    dvec3 after;
    bool leaps =
        scale && track_leaps(scale, counted_from(step, collider->path.began), &before, &after);
    collider_sample(collider, SAMPLE_MIDDLE, instant(step.start));
    dvec3 from = collider->half_size;
    collider_sample(collider, SAMPLE_MIDDLE, instant(step.end));
    collider->swelling =
        vscale(vsub(collider->half_size, from), leaps ? 0 : 1 / (step.end - step.start));
    collider->owner->revision += leaps;
}

void colliders_begin_step(scenery *owner, interval step) {
    bool any_free = false;
    for (size_t i = 0; owner->colliders_move && i < owner->colliders.count; i++) {
        silt_collider *collider = owner->colliders.items[i];
        collider->ago =
            pooled_deforms(collider->pooled) ? collider->pooled->changing->end - step.end : 0;
        any_free |= collider_is_dynamic(collider);
        animate_through(collider, step);
        if (!collider_is_dynamic(collider)) {
            collider->step = trajectory_through(&collider->path, step);
            collider->solid.at = trajectory_at(&collider->path, step.start);
            collider->solid.velocity = collider->step.velocity;
            collider->solid.spin = collider->step.spin;
            owner->revision += trajectory_jumps(&collider->path, step);
        }
    }
    if (any_free) {
        advance_bodies(owner, step.end - step.start);
    }
}

// A shift is what an impulse would do in a second, without leaving any velocity.
static void shift_body(body *solid, dvec3 shift, dvec3 twist) {
    body moved = *solid;
    moved.velocity = moved.spin = (dvec3){0};
    body_push(&moved, shift, twist);
    solid->at = (pose){vadd(solid->at.position, moved.velocity),
                       qmul(from_rotation_vector(moved.spin), solid->at.rotation)};
}

// More particles may bear on a body than its mass was shared among. It then answers as if it had
// their mass, to gravity as to them, so that it is stable and still rests where it should.
void colliders_end_step(scenery *owner) {
    EACH (silt_collider, collider, owner->colliders) {
        if (collider_is_dynamic(collider)) {
            double share = collider->desc.mass / fmax(collider->contact_mass, collider->desc.mass);
            dvec3 weight = vscale(from_floats(owner->globals->domain.gravity),
                                  collider->desc.mass * owner->globals->dt);
            body_push(&collider->solid,
                      vsub(vscale(collider->impulse, share), vscale(weight, 1 - share)),
                      vscale(collider->moment, share));
            shift_body(&collider->solid, vscale(collider->shift, share),
                       vscale(collider->twist, share));
        }
        for (int axis = 0; axis < 3; axis++) {
            collider->state.impulse[axis] += collider->impulse.at[axis];
            collider->state.angular_impulse[axis] += collider->moment.at[axis];
        }
        collider->last_contacts = collider->contacts;
        collider->impulse = collider->moment = collider->shift = collider->twist = (dvec3){0};
        collider->contact_mass = 0;
        collider->contacts = 0;
    }
}

void colliders_end_frame(scenery *owner, interval frame) {
    for (size_t i = 0; owner->colliders_move && i < owner->colliders.count; i++) {
        silt_collider *collider = owner->colliders.items[i];
        if (!collider_is_dynamic(collider)) {
            collider->solid.at = trajectory_at(&collider->path, frame.end);
        }
        if (collider->dragged && collider->desc.mass > 0) {
            collider->solid.velocity = collider->solid.spin = (dvec3){0};
        }
        collider->step.end = collider->solid.at;
    }
}
