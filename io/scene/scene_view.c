// Reading the picture's size, its light, and the camera.
#include "scene.h"

#include "base/error.h"
#include "base/vector.h"
#include "io/image/png.h"

#include <float.h>

static void read_size(reader *in, const node *value, silt_view *view) {
    uint32_t sides[2] = {(uint32_t)view->width, (uint32_t)view->height};
    if (is_given(in, value) && (value->kind != NODE_LIST || value->count != 2)) {
        reader_fail(in, value, "expected [width, height] in pixels");
    } else if (is_given(in, value)) {
        read_count(in, value->first, 1, PNG_MAX_SIDE, &sides[0]);
        read_count(in, value->last, 1, PNG_MAX_SIDE, &sides[1]);
    }
    view->width = (int)sides[0];
    view->height = (int)sides[1];
}

static void read_picture(reader *in, const node *root, silt_view *view) {
    uint32_t supersample = 1;
    read_size(in, node_find(root, "size"), view);
    read_count(in, node_find(root, "supersample"), 1, 4, &supersample);
    view->supersample = (int)supersample;
    read_color(in, node_find(root, "background"), view->background);
    read_flag(in, node_find(root, "transparent"), &view->transparent);
    read_flag(in, node_find(root, "shadows"), &view->shadows);
    const node *light = node_find(root, "light");
    if (read_floats(in, light, 3, view->light) && length(from_floats(view->light)) == 0) {
        reader_fail(in, light, "expected a direction that is not zero");
    }
    const node *floor = node_find(root, "floor");
    if (floor && floor->kind == NODE_SCALAR && floor->text[0] && floor->text[0] != '#') {
        read_flag(in, floor, &view->floor);
    } else {
        view->floor = read_color(in, floor, view->floor_color);
    }
}

// Of the camera, or of one of its keyframes. What it leaves out stays as it was.
static void read_camera(reader *in, const node *map, silt_view *view) {
    bool aimed = read_point(in, node_find(map, "target"), view->target);
    bool placed = read_point(in, node_find(map, "position"), view->position);
    bool zoomed = read_float(in, node_find(map, "span"), FLT_MIN, FLT_MAX, &view->span);
    read_float(in, node_find(map, "fov"), 0.01, 179, &view->fov);
    silt_error cause;
    if (in->dimensions == 3 && view->fit && (aimed || zoomed) && !placed &&
        !node_find(map, "keyframes")) {
        reader_fail(in, map, "a camera with a target or span needs a position too");
    }
    view->fit &= in->dimensions == 3 ? !placed : !aimed && !zoomed;
    if (!silt_view_check(view, in->dimensions, &cause)) {
        reader_fail_from(in, map, &cause);
    }
}

static void read_camera_keyframes(reader *in, silt_scene *scene, const node *items) {
    static const char *const keys[2][6] = {{"time", "target", "span"},
                                           {"time", "position", "target", "fov", "span"}};
    scene->keyframes = read_items(in, items, "keyframe", sizeof *scene->keyframes);
    camera_keyframe now = {-INFINITY, scene->view};
    for (const node *item = scene->keyframes ? items->first : NULL; item; item = item->next) {
        read_map(in, item, keys[in->dimensions - 2]);
        read_next_time(in, item, &now.time);
        read_camera(in, item, &now.view);
        if (now.view.fit) {
            reader_fail(in, item, "the first keyframe must place the camera");
        }
        scene->keyframes[scene->keyframe_count++] = now;
    }
}

void read_view(reader *in, silt_scene *scene) {
    static const char *const keys[2][7] = {
        {"target", "span", "keyframes"},
        {"position", "target", "fov", "span", "projection", "keyframes"}};
    static const char *const projections[] = {"perspective", "orthographic", NULL};
    silt_view *view = &scene->view;
    *view = silt_view_defaults();
    read_picture(in, scene->document.root, view);
    const node *camera = node_find(scene->document.root, "camera");
    if (read_map(in, camera, keys[in->dimensions - 2])) {
        int projection = 0;
        read_word(in, node_find(camera, "projection"), projections, &projection);
        view->orthographic = projection == 1;
        scene_domain_centre(scene, view->target);
        view->span = scene->world.max[1] - scene->world.min[1];
        read_camera(in, camera, view);
        read_camera_keyframes(in, scene, node_find(camera, "keyframes"));
        *view = *silt_scene_view_at(scene, 0);
    }
}

// A cubic through the keyframes, whose slope at each is that between its neighbours, and 0 at the
// ends.
static float interpolate(const silt_scene *scene, size_t k, double time, size_t offset) {
    const camera_keyframe *keyframes = scene->keyframes;
    double values[4];
    double times[4];
    for (size_t i = 0; i < 4; i++) {
        size_t at = k + i == 0                      ? 0
                    : k + i > scene->keyframe_count ? scene->keyframe_count - 1
                                                    : k + i - 1;
        values[i] = *(const float *)((const char *)&keyframes[at].view + offset);
        times[i] = keyframes[at].time;
    }
    double duration = times[2] - times[1];
    double t = duration > 0 ? fmax(time - times[1], 0) / duration : 0;
    double change = values[2] - values[1];
    double slopes[2] = {0};
    for (size_t end = 0; end < 2; end++) {
        double before = values[end + 1] - values[end];
        double after = values[end + 2] - values[end + 1];
        double slope =
            before * after > 0 ? (before + after) / (times[end + 2] - times[end]) * duration : 0;
        slopes[end] =
            copysign(fmin(fabs(slope), 3 * fabs(change)), slope); // so that it never overshoots
    }
    return (float)(values[1] + t * t * (3 - 2 * t) * change +
                   t * (1 - t) * ((1 - t) * slopes[0] - t * slopes[1]));
}

const silt_view *silt_scene_view_at(silt_scene *scene, double time) {
    RETURN_IF_NULL(NULL, NULL, scene);
    if (!scene->keyframes || scene->keyframe_count == 0) {
        return &scene->view;
    }
    size_t k = 0;
    while (k + 1 < scene->keyframe_count && scene->keyframes[k + 1].time <= time) {
        k++;
    }
    silt_view *view = &scene->view_now;
    *view = scene->keyframes[k].view;
    for (size_t axis = 0; axis < 3; axis++) {
        view->position[axis] =
            interpolate(scene, k, time, offsetof(silt_view, position) + axis * sizeof(float));
        view->target[axis] =
            interpolate(scene, k, time, offsetof(silt_view, target) + axis * sizeof(float));
    }
    view->fov = interpolate(scene, k, time, offsetof(silt_view, fov));
    view->span = interpolate(scene, k, time, offsetof(silt_view, span));
    return view;
}
