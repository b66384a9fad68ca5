// Pulling and pushing particles, and dragging colliders. Strengths and speeds follow from the
// scene's size and gravity, and forces are accelerations, so the hand feels alike in every solver.
#include "view.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

static float size_of(const silt_world_desc *world) {
    float size = 0;
    for (int axis = 0; axis < world->dimensions; axis++) {
        size = fmaxf(size, world->max[axis] - world->min[axis]);
    }
    return size;
}

// Gravity, or in a light scene what crosses it in about a second.
static float weight_of(const silt_world_desc *world) {
    const float *g = world->gravity;
    float gravity = hypotf(hypotf(g[0], g[1]), world->dimensions == 3 ? g[2] : 0);
    return gravity > 0 ? fmaxf(gravity, 0.2F * size_of(world)) : 2 * size_of(world);
}

static void under_cursor(viewer *v, vec3 point) {
    silt_ray ray = camera_ray(v, v->cursor);
    glm_vec3_copy(ray.origin, point);
    glm_vec3_muladds(ray.direction, v->hand.depth, point);
}

// Degrees about x, then y, then z. Where y is a right angle, x and z turn about the same axis.
static void rotation_of(silt_collider *collider, float degrees[3]) {
    const float *q = silt_collider_get_state(collider)->orientation;
    double x = q[0], y = q[1], z = q[2], w = q[3];
    double sum = atan2(z + x, w - y);
    double difference = atan2(z - x, w + y);
    degrees[0] = glm_deg((float)(sum - difference));
    degrees[1] = glm_deg((float)(2 * atan2(hypot(w + y, z - x), hypot(w - y, z + x)) - GLM_PI_2));
    degrees[2] = glm_deg((float)(sum + difference));
}

// In 3D a floor or a container is behind nearly everything, and is taken only when asked for.
static silt_collider *pick_collider(viewer *v, tool wanted, float *depth) {
    silt_ray ray = camera_ray(v, v->cursor);
    ray.slack = 0.012F * camera_span(v, 1);
    silt_collider *collider = silt_world_pick_collider(v->set.world, &ray, depth);
    if (!collider || wanted != TOOL_PULL) {
        return wanted == TOOL_DRAG ? collider : NULL;
    }
    const silt_collider_desc *desc = silt_collider_get_desc(collider);
    bool backdrop = desc->shape == SILT_SHAPE_PLANE ||
                    (desc->side == SILT_SIDE_CONTAINER && v->set.info->world->dimensions == 3);
    return backdrop ? NULL : collider;
}

// The nearest particle under the cursor, or failing that the nearest within reach.
static float pick_particles(viewer *v, bool widely) {
    silt_view view = camera_view(v);
    silt_ray ray = camera_ray(v, v->cursor);
    float depth = INFINITY;
    float span = camera_span(v, glm_vec3_distance(view.position, view.target));
    ray.slack = widely ? 0.6F * v->hand.radius * span : 0;
    if (!silt_world_pick_particle(v->set.world, &ray, &depth, &v->set.error)) {
        view_complain(v, true);
    }
    return depth;
}

void hand_press(viewer *v, tool wanted) {
    hand *h = &v->hand;
    bool flat = v->set.info->world->dimensions == 2;
    float solid_depth = INFINITY;
    h->collider = pick_collider(v, wanted, &solid_depth);
    h->depth = wanted == TOOL_DRAG ? INFINITY : flat ? 0 : pick_particles(v, false);
    if (h->collider && solid_depth <= h->depth) {
        h->holding = TOOL_DRAG;
        h->depth = solid_depth;
        under_cursor(v, h->grip);
        memcpy(h->at, silt_collider_get_state(h->collider)->position, sizeof h->at);
        glm_vec3_sub(h->at, h->grip, h->grip);
        glm_vec3_copy(h->at, h->goal);
        return;
    }
    h->collider = NULL;
    h->depth = isinf(h->depth) && wanted != TOOL_DRAG ? pick_particles(v, true) : h->depth;
    h->holding = isfinite(h->depth) ? wanted : flat ? TOOL_PAN : TOOL_ORBIT;
    hand_aim(v);
    glm_vec3_copy(h->goal, h->at);
}

// With no time passing it cannot sweep, so it jumps.
static void place_collider(viewer *v) {
    hand *h = &v->hand;
    silt_collider_desc desc = *silt_collider_get_desc(h->collider);
    desc.motion = (silt_motion){0};
    glm_vec3_copy(h->goal, desc.motion.position);
    glm_vec3_copy(h->goal, h->at);
    rotation_of(h->collider, desc.motion.rotation);
    if (!silt_collider_set(h->collider, &desc, &v->set.error)) {
        view_complain(v, false);
    }
}

void hand_aim(viewer *v) {
    hand *h = &v->hand;
    const silt_world_desc *world = v->set.info->world;
    if (h->holding < TOOL_PULL) {
        return;
    }
    under_cursor(v, h->goal);
    bool confined = true;
    if (h->holding == TOOL_DRAG) {
        glm_vec3_add(h->goal, h->grip, h->goal);
        confined = silt_collider_get_desc(h->collider)->mass > 0;
    }
    for (int axis = 0; confined && axis < world->dimensions; axis++) {
        h->goal[axis] = glm_clamp(h->goal[axis], world->min[axis], world->max[axis]);
    }
    if (h->holding == TOOL_DRAG && v->paused) {
        place_collider(v);
    }
}

// A dynamic collider is thrown with the speed that it has. Any other goes on to the cursor.
void hand_release(viewer *v) {
    hand *h = &v->hand;
    silt_force_remove(h->pull);
    silt_force_remove(h->carry);
    h->pull = h->carry = NULL;
    h->holding = TOOL_NONE;
    if (h->collider && (v->paused || silt_collider_get_desc(h->collider)->mass > 0)) {
        h->collider = NULL;
    }
}

static bool apply(viewer *v, silt_force **force, const silt_force_desc *desc) {
    if (*force) {
        return silt_force_set(*force, desc, &v->set.error);
    }
    *force = silt_force_add(v->set.world, desc, &v->set.error);
    return *force != NULL;
}

// A pull alone would set particles orbiting, and leave them behind. A wind at the hand's own
// velocity overdamps the well and carries them along, and they are thrown when the hand lets go.
static bool apply_forces(viewer *v, vec3 velocity) {
    hand *h = &v->hand;
    float strength = 8 * weight_of(v->set.info->world);
    silt_force_desc desc = silt_force_defaults();
    glm_vec3_copy(h->at, desc.position);
    desc.radius = 2 * h->radius * camera_span(v, h->depth); // it has faded well before this
    desc.kind = SILT_FORCE_ATTRACTOR;
    desc.strength = h->holding == TOOL_PULL ? strength : -strength;
    if (!apply(v, &h->pull, &desc)) {
        return false;
    }
    desc.kind = SILT_FORCE_WIND;
    desc.strength = (h->holding == TOOL_PULL ? 3 : 0.3F) * sqrtf(strength / desc.radius);
    glm_vec3_copy(velocity, desc.vector);
    return apply(v, &h->carry, &desc);
}

bool hand_act(viewer *v) {
    hand *h = &v->hand;
    const silt_world_desc *world = v->set.info->world;
    if (h->holding < TOOL_PULL && !h->collider) {
        return true;
    }
    // No faster than a fall across the scene, which its solvers are already fit for. Going half
    // of the way smooths the cursor's jumps.
    float fps = (float)v->set.info->fps;
    float stride = sqrtf(weight_of(world) * size_of(world)) / fps;
    vec3 step;
    glm_vec3_sub(h->goal, h->at, step);
    float left = glm_vec3_norm(step);
    bool arrived = left < 1e-3F * size_of(world);
    glm_vec3_scale(step, arrived ? 1 : fminf(0.5F, stride / left), step);
    glm_vec3_add(h->at, step, h->at);
    if (!h->collider) {
        glm_vec3_scale(step, fps, step);
        return apply_forces(v, step);
    }
    float rotation[3];
    rotation_of(h->collider, rotation);
    bool moved = silt_collider_move(h->collider, h->at, rotation, &v->set.error);
    h->collider = arrived && h->holding != TOOL_DRAG ? NULL : h->collider;
    return moved;
}
