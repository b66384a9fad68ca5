// Pulling and pushing particles, and dragging colliders. Strengths and speeds follow from the
// scene's size and gravity, and forces are accelerations, so the tool feels alike in every solver.
#include "viewer.h"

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
static float typical_acceleration(const silt_world_desc *world) {
    const float *g = world->gravity;
    float gravity = hypotf(hypotf(g[0], g[1]), world->dimensions == 3 ? g[2] : 0);
    return gravity > 0 ? fmaxf(gravity, 0.2F * size_of(world)) : 2 * size_of(world);
}

static void under_cursor(viewer *v, vec3 point) {
    silt_ray ray = camera_ray(v, v->cursor);
    glm_vec3_copy(ray.origin, point);
    glm_vec3_muladds(ray.direction, v->tool.depth, point);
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
static silt_collider *pick_collider(viewer *v, tool_mode wanted, float *depth) {
    silt_ray ray = camera_ray(v, v->cursor);
    ray.slack = 0.012F * camera_span(v, 1);
    silt_collider *collider = silt_world_pick_collider(v->sim.world, &ray, depth);
    if (!collider || wanted != TOOL_PULL) {
        return wanted == TOOL_DRAG ? collider : NULL;
    }
    const silt_collider_desc *desc = silt_collider_get_desc(collider);
    bool backdrop = desc->shape == SILT_SHAPE_PLANE ||
                    (desc->side == SILT_SIDE_CONTAINER && v->sim.info->world->dimensions == 3);
    return backdrop ? NULL : collider;
}

// The nearest particle under the cursor, or failing that the nearest within reach.
static float pick_particles(viewer *v, bool widely) {
    silt_view view = camera_view(v);
    silt_ray ray = camera_ray(v, v->cursor);
    float depth = INFINITY;
    float span = camera_span(v, glm_vec3_distance(view.position, view.target));
    ray.slack = widely ? 0.6F * v->tool.radius * span : 0;
    if (!silt_world_pick_particle(v->sim.world, &ray, &depth, &v->sim.error)) {
        viewer_report_error(v, true);
    }
    return depth;
}

void tool_press(viewer *v, tool_mode wanted) {
    mouse_tool *tool = &v->tool;
    bool flat = v->sim.info->world->dimensions == 2;
    float solid_depth = INFINITY;
    tool->collider = pick_collider(v, wanted, &solid_depth);
    tool->depth = wanted == TOOL_DRAG ? INFINITY : flat ? 0 : pick_particles(v, false);
    if (tool->collider && solid_depth <= tool->depth) {
        tool->mode = TOOL_DRAG;
        tool->depth = solid_depth;
        under_cursor(v, tool->grab_offset);
        memcpy(tool->at, silt_collider_get_state(tool->collider)->position, sizeof tool->at);
        glm_vec3_sub(tool->at, tool->grab_offset, tool->grab_offset);
        glm_vec3_copy(tool->at, tool->target);
        return;
    }
    tool->collider = NULL;
    tool->depth = isinf(tool->depth) && wanted != TOOL_DRAG ? pick_particles(v, true) : tool->depth;
    tool->mode = isfinite(tool->depth) ? wanted : flat ? TOOL_PAN : TOOL_ORBIT;
    tool_aim(v);
    glm_vec3_copy(tool->target, tool->at);
}

// With no time passing it cannot sweep, so it jumps.
static void place_collider(viewer *v) {
    mouse_tool *tool = &v->tool;
    silt_collider_desc desc = *silt_collider_get_desc(tool->collider);
    desc.motion = (silt_motion){0};
    glm_vec3_copy(tool->target, desc.motion.position);
    glm_vec3_copy(tool->target, tool->at);
    rotation_of(tool->collider, desc.motion.rotation);
    if (!silt_collider_set(tool->collider, &desc, &v->sim.error)) {
        viewer_report_error(v, false);
    }
    viewer_note_edit(v);
}

void tool_aim(viewer *v) {
    mouse_tool *tool = &v->tool;
    const silt_world_desc *world = v->sim.info->world;
    if (tool->mode < TOOL_PULL) {
        return;
    }
    under_cursor(v, tool->target);
    bool confined = true;
    if (tool->mode == TOOL_DRAG) {
        glm_vec3_add(tool->target, tool->grab_offset, tool->target);
        confined = silt_collider_get_desc(tool->collider)->mass > 0;
    }
    for (int axis = 0; confined && axis < world->dimensions; axis++) {
        tool->target[axis] = glm_clamp(tool->target[axis], world->min[axis], world->max[axis]);
    }
    if (tool->mode == TOOL_DRAG && v->paused) {
        place_collider(v);
    }
}

// A dynamic collider is thrown with the speed that it has. Any other goes on to the cursor.
void tool_release(viewer *v) {
    mouse_tool *tool = &v->tool;
    if (tool->pull) {
        viewer_note_edit(v);
    }
    silt_force_remove(tool->pull);
    silt_force_remove(tool->wind);
    tool->pull = tool->wind = NULL;
    tool->mode = TOOL_NONE;
    if (tool->collider && (v->paused || silt_collider_get_desc(tool->collider)->mass > 0)) {
        tool->collider = NULL;
    }
}

static bool apply(viewer *v, silt_force **force, const silt_force_desc *desc) {
    if (*force) {
        return silt_force_set(*force, desc, &v->sim.error);
    }
    *force = silt_force_add(v->sim.world, desc, &v->sim.error);
    return *force != NULL;
}

// A pull alone would set particles orbiting, and leave them behind. A wind at the tool's own
// velocity overdamps the well and carries them along, and they are thrown when it lets go.
static bool apply_forces(viewer *v, vec3 velocity) {
    mouse_tool *tool = &v->tool;
    float strength = 8 * typical_acceleration(v->sim.info->world);
    silt_force_desc desc = silt_force_defaults();
    glm_vec3_copy(tool->at, desc.position);
    desc.radius = 2 * tool->radius * camera_span(v, tool->depth); // it has faded well before this
    desc.kind = SILT_FORCE_ATTRACTOR;
    desc.strength = tool->mode == TOOL_PULL ? strength : -strength;
    if (!apply(v, &tool->pull, &desc)) {
        return false;
    }
    desc.kind = SILT_FORCE_WIND;
    desc.strength = (tool->mode == TOOL_PULL ? 3 : 0.3F) * sqrtf(strength / desc.radius);
    glm_vec3_copy(velocity, desc.vector);
    return apply(v, &tool->wind, &desc);
}

bool tool_apply(viewer *v) {
    mouse_tool *tool = &v->tool;
    const silt_world_desc *world = v->sim.info->world;
    if (tool->mode < TOOL_PULL && !tool->collider) {
        return true;
    }
    viewer_note_edit(v);
    // No faster than a fall across the scene, which its solvers are already fit for. Going half
    // of the way smooths the cursor's jumps.
    float fps = (float)v->sim.info->fps;
    float stride = sqrtf(typical_acceleration(world) * size_of(world)) / fps;
    vec3 step;
    glm_vec3_sub(tool->target, tool->at, step);
    float left = glm_vec3_norm(step);
    bool arrived = left < 1e-3F * size_of(world);
    glm_vec3_scale(step, arrived ? 1 : fminf(0.5F, stride / left), step);
    glm_vec3_add(tool->at, step, tool->at);
    if (!tool->collider) {
        glm_vec3_scale(step, fps, step);
        return apply_forces(v, step);
    }
    float rotation[3];
    rotation_of(tool->collider, rotation);
    bool moved = silt_collider_move(tool->collider, tool->at, rotation, &v->sim.error);
    tool->collider = arrived && tool->mode != TOOL_DRAG ? NULL : tool->collider;
    return moved;
}
