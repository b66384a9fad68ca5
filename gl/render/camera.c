#include "camera.h"

#include "base/look_at.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

static void corner_of(const float *min, const float *max, int corner, vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = corner >> axis & 1 ? max[axis] : min[axis];
    }
}

// Looks at the domain's middle from above and to the right, from just far enough to see it all.
static void fit_3d(silt_view *view, const silt_world_desc *world) {
    vec3 back = {0.42F, 0.34F, 1};
    glm_vec3_normalize(back);
    mat4 turn;
    glm_vec3_copy(GLM_YUP, view->up);
    glm_lookat(back, (vec3){0, 0, 0}, view->up, turn);
    float slope_y = 0.95F * tanf(glm_rad(view->fov) / 2);
    float slope_x = slope_y * (float)view->width / (float)view->height;
    float distance = 0;
    float reach = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3 point;
        corner_of(world->min, world->max, corner, point);
        glm_vec3_sub(point, view->target, point);
        glm_mat4_mulv3(turn, point, 0, point);
        reach = fmaxf(reach, fmaxf(fabsf(point[0]) * slope_y / slope_x, fabsf(point[1])));
        distance =
            fmaxf(distance, point[2] + fmaxf(fabsf(point[0]) / slope_x, fabsf(point[1]) / slope_y));
    }
    view->span = 2 * reach / 0.95F;
    glm_vec3_copy(view->target, view->position);
    glm_vec3_muladds(back, distance, view->position);
}

void gpu_fit_view(silt_view *view, const silt_world_desc *world) {
    if (!view->fit) {
        return;
    }
    view->fit = false;
    for (int axis = 0; axis < 3; axis++) {
        view->target[axis] = (world->min[axis] + world->max[axis]) / 2;
    }
    view->span = fmaxf(world->max[1] - world->min[1],
                       (world->max[0] - world->min[0]) * (float)view->height / (float)view->width);
    if (world->dimensions == 3) {
        fit_3d(view, world);
    }
}

gpu_camera gpu_camera_for(const silt_view *view, const silt_world_desc *world) {
    silt_view seen = *view;
    gpu_fit_view(&seen, world);
    gpu_camera camera = {.width = (float)seen.width,
                         .height = (float)seen.height,
                         .orthographic = seen.orthographic || world->dimensions == 2};
    if (world->dimensions == 2) {
        glm_translate_make(camera.to_eye, (vec3){-seen.target[0], -seen.target[1], 0});
        camera.focal = camera.height / seen.span;
        return camera;
    }
    camera_axes axes = look_at(seen.position, seen.target, seen.up);
    camera.distance = glm_vec3_distance(seen.target, seen.position);
    camera.to_eye[3][3] = 1;
    for (int axis = 0; axis < 3; axis++) {
        to_floats(dvec3_of(axes.right.at[axis], axes.up.at[axis], -axes.ahead.at[axis]),
                  camera.to_eye[axis]);
    }
    glm_translate(camera.to_eye, (vec3){-seen.position[0], -seen.position[1], -seen.position[2]});
    camera.focal =
        camera.height / (seen.orthographic ? seen.span : 2 * tanf(glm_rad(seen.fov) / 2));
    glm_mat4_mulv3(camera.to_eye, seen.light, 0, camera.light);
    glm_vec3_normalize(camera.light);
    return camera;
}

silt_view gpu_view_after(const silt_view *view, double seconds) {
    silt_view later = *view;
    float t = view->fit ? 0 : (float)seconds;
    glm_vec3_muladds(later.position_rate, t, later.position);
    glm_vec3_muladds(later.target_rate, t, later.target);
    later.fov = glm_clamp(view->fov + t * view->fov_rate, view->fov / 2, (view->fov + 180) / 2);
    later.span = fmaxf(view->span + t * view->span_rate, view->span / 2);
    return later;
}

// The earlier camera is this one, less a frame of its present rate of change.
void gpu_camera_track(gpu_camera *camera, const silt_view *view, const silt_world_desc *world) {
    silt_view before = gpu_view_after(view, -gpu_frame_seconds(view));
    silt_view after = gpu_view_after(view, gpu_frame_seconds(view));
    gpu_camera earlier = gpu_camera_for(&before, world);
    gpu_camera later = gpu_camera_for(&after, world);
    for (int column = 0; column < 4; column++) {
        glm_vec4_sub(earlier.to_eye[column], later.to_eye[column], earlier.to_eye[column]);
        glm_vec4_scale(earlier.to_eye[column], 0.5F, earlier.to_eye[column]);
        glm_vec4_add(earlier.to_eye[column], camera->to_eye[column], earlier.to_eye[column]);
    }
    if (world->dimensions == 2) {
        camera->distance = 100 * camera->height / camera->focal;
        camera->to_eye[3][2] = -camera->distance;
    }
    glm_mat4_copy(camera->to_eye, camera->to_earlier);
    glm_inv_tr(camera->to_earlier);
    glm_mat4_mul(earlier.to_eye, camera->to_earlier, camera->to_earlier);
    camera->earlier_focal = camera->focal + (earlier.focal - later.focal) / 2;
    camera->frame_seconds = (float)gpu_frame_seconds(view);
}

void gpu_depths_of(const gpu_camera *camera, const silt_stats *stats, double depths[2]) {
    depths[0] = depths[1] = -camera->to_eye[3][2];
    for (int axis = 0; axis < 3; axis++) {
        double along = -camera->to_eye[axis][2];
        depths[0] += fmin(along * stats->min_position[axis], along * stats->max_position[axis]);
        depths[1] += fmax(along * stats->min_position[axis], along * stats->max_position[axis]);
    }
}

gpu_camera gpu_sun_for(const silt_view *view, const silt_world_desc *world, int most_pixels,
                       float to_shadow[4][4]) {
    gpu_camera eye = gpu_camera_for(view, world);
    silt_view sun = *view;
    gpu_fit_view(&sun, world);
    float longest = fmaxf(eye.width, eye.height);
    sun.orthographic = true;
    glm_vec3_copy(GLM_YUP, sun.up); // so that shadows hold still as the camera rolls
    sun.span = 1.6F * longest / eye.focal * (eye.orthographic ? 1 : eye.distance);
    sun.width = sun.height =
        (int)fminf(fmaxf(1.25F * longest, 256), fminf((float)most_pixels, 4096));
    glm_vec3_scale_as(sun.light, 3 * sun.span, sun.position);
    glm_vec3_add(sun.position, sun.target, sun.position);
    gpu_camera camera = gpu_camera_for(&sun, world);

    mat4 to_picture = {{1 / sun.span}, {0, 1 / sun.span}, {0, 0, -1}, {0.5F, 0.5F, 0, 1}};
    glm_inv_tr(eye.to_eye);
    glm_mat4_mul(camera.to_eye, eye.to_eye, to_shadow);
    glm_mat4_mul(to_picture, to_shadow, to_shadow);
    return camera;
}

bool gpu_pixels_of(const gpu_camera *camera, const float min[3], const float max[3],
                   int pixels[4]) {
    gpu_camera seen = *camera;
    float low[2] = {INFINITY, INFINITY};
    float high[2] = {-INFINITY, -INFINITY};
    int behind = 0;
    for (int corner = 0; corner < 8; corner++) {
        vec3 point;
        corner_of(min, max, corner, point);
        glm_mat4_mulv3(seen.to_eye, point, 1, point);
        float depth = seen.orthographic ? 1 : -point[2];
        behind += depth <= 0;
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = depth > 0 ? fminf(low[axis], point[axis] * seen.focal / depth) : -INFINITY;
            high[axis] = depth > 0 ? fmaxf(high[axis], point[axis] * seen.focal / depth) : INFINITY;
        }
    }
    float margin = 4 + seen.height / 150;
    for (int axis = 0; axis < 2; axis++) {
        float side = axis ? seen.height : seen.width;
        pixels[axis] = (int)glm_clamp(side / 2 + low[axis] - margin, 0, side);
        pixels[axis + 2] = (int)glm_clamp(side / 2 + high[axis] + margin, 0, side);
    }
    return behind < 8 && pixels[0] < pixels[2] && pixels[1] < pixels[3];
}

double gpu_largest_sprite(const gpu_camera *camera, const silt_stats *stats) {
    double diameter = 2 * stats->max_radius * camera->focal;
    if (!camera->orthographic) {
        double depths[2];
        gpu_depths_of(camera, stats, depths);
        double depth = depths[0] - stats->max_radius;
        // Perspective stretches a sphere at angle a from the axis by 1 / cos(a).
        double slope = fmaxf(camera->width, camera->height) / 2 / camera->focal;
        diameter = depth > 0 ? diameter / depth * sqrt(1 + slope * slope) : INFINITY;
    }
    return fmin(diameter, fmaxf(camera->width, camera->height)) + 4;
}
