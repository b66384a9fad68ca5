// Steering the camera, and rays through the picture.
#include "viewer.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

typedef struct basis {
    vec3 eye, right, up, ahead;
    float distance; // to the target
    bool parallel;
} basis;

static basis basis_of(const viewer *v, silt_view *view) {
    basis axes = {{view->target[0], view->target[1], 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, -1}, 0, true};
    if (v->sim.info->world->dimensions == 3) {
        axes.parallel = view->orthographic;
        axes.distance = glm_vec3_distance(view->target, view->position);
        glm_vec3_copy(view->position, axes.eye);
        glm_vec3_sub(view->target, view->position, axes.ahead);
        glm_vec3_divs(axes.ahead, axes.distance, axes.ahead);
        bool vertical = hypotf(axes.ahead[0], axes.ahead[2]) < 1e-4F;
        glm_vec3_crossn(axes.ahead, vertical ? (vec3){0, 0, -1} : (vec3){0, 1, 0}, axes.right);
        glm_vec3_cross(axes.right, axes.ahead, axes.up);
    }
    return axes;
}

silt_view camera_view(viewer *v) {
    silt_view view = *silt_scene_view_at(v->sim.scene, silt_world_time(v->sim.world));
    glfwGetFramebufferSize(v->window, &view.width, &view.height);
    view.width += view.width == 0;
    view.height += view.height == 0;
    if (v->camera_moved) {
        view.fit = false;
        glm_vec3_copy(v->camera.position, view.position);
        glm_vec3_copy(v->camera.target, view.target);
        view.span = v->camera.span;
        view.fov = v->camera.fov;
        glm_vec3_zero(view.position_rate);
        glm_vec3_zero(view.target_rate);
        view.span_rate = view.fov_rate = 0;
    }
    silt_view_fit(&view, v->sim.world, NULL);
    return view;
}

float camera_span(viewer *v, float depth) {
    silt_view view = camera_view(v);
    return basis_of(v, &view).parallel ? view.span : 2 * tanf(glm_rad(view.fov) / 2) * depth;
}

// Its direction goes one metre ahead, so that distances along it are depths.
silt_ray camera_ray(viewer *v, screen_point through) {
    silt_view view = camera_view(v);
    basis axes = basis_of(v, &view);
    silt_ray ray = {0};
    glm_vec3_copy(axes.eye, ray.origin);
    glm_vec3_copy(axes.ahead, ray.direction);
    float *bent = axes.parallel ? ray.origin : ray.direction;
    float span = camera_span(v, 1);
    glm_vec3_muladds(axes.right, through.x * span, bent);
    glm_vec3_muladds(axes.up, through.y * span, bent);
    return ray;
}

static void set_camera(viewer *v, const silt_view *view) {
    if (silt_view_check(view, v->sim.info->world->dimensions, NULL)) {
        v->camera = *view;
        v->camera_moved = true;
    }
}

// It stops short of the poles, where the picture would flip over.
void camera_orbit(viewer *v, screen_point by) {
    silt_view view = camera_view(v);
    basis axes = basis_of(v, &view);
    float yaw = atan2f(-axes.right[2], axes.right[0]) - 3 * by.x;
    float pitch = glm_clamp(asinf(glm_clamp(-axes.ahead[1], -1, 1)) - 3 * by.y, -1.55F, 1.55F);
    vec3 back = {cosf(pitch) * sinf(yaw), sinf(pitch), cosf(pitch) * cosf(yaw)};
    glm_vec3_copy(view.target, view.position);
    glm_vec3_muladds(back, axes.distance, view.position);
    set_camera(v, &view);
}

static void slide(viewer *v, silt_view *view, screen_point by) {
    basis axes = basis_of(v, view);
    float span = camera_span(v, axes.distance);
    vec3 shift = {0};
    glm_vec3_muladds(axes.right, by.x * span, shift);
    glm_vec3_muladds(axes.up, by.y * span, shift);
    glm_vec3_add(view->target, shift, view->target);
    glm_vec3_add(view->position, shift, view->position);
}

void camera_pan(viewer *v, screen_point by) {
    silt_view view = camera_view(v);
    slide(v, &view, (screen_point){-by.x, -by.y});
    set_camera(v, &view);
}

// What is under the cursor stays there.
void camera_zoom(viewer *v, float factor) {
    const silt_world_desc *world = v->sim.info->world;
    silt_view view = camera_view(v);
    basis axes = basis_of(v, &view);
    float size = fmaxf(world->max[0] - world->min[0], world->max[1] - world->min[1]);
    float span = camera_span(v, axes.distance) * factor;
    if (factor < 1 ? span < 1e-4F * size : span > 100 * size) {
        return;
    }
    slide(v, &view, (screen_point){v->cursor.x * (1 - factor), v->cursor.y * (1 - factor)});
    view.span *= factor;
    if (!axes.parallel) {
        glm_vec3_muladds(axes.ahead, axes.distance * (1 - factor), view.position);
    }
    set_camera(v, &view);
}
