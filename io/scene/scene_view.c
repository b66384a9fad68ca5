// Reading the picture's size, its light, and the camera.
#include "scene.h"

#include "base/error.h"
#include "base/vector.h"
#include "io/image/png.h"
#include "io/number.h"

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

static void read_tonemap(reader *in, const node *value, silt_view *view) {
    int index = 0;
    bool on = false;
    if (is_flag(value)) {
        read_flag(in, value, &on);
    } else {
        read_word(in, value, tonemap_words, &index);
    }
    view->tonemap = on || index > SILT_TONEMAP_REINHARD ? SILT_TONEMAP_FILMIC : (silt_tonemap)index;
}

// A share of a frame, or a map. Cameras give it as an angle, so people will write that.
static void read_shutter(reader *in, const node *value, silt_view *view) {
    uint32_t samples = 0;
    if (value && value->kind == NODE_MAP && !node_find(value, "keyframes")) {
        view->shutter = 0.5F;
        read_map(in, value, shutter_keys);
        read_count(in, node_find(value, "samples"), 1, SILT_MAX_SHUTTER_SAMPLES, &samples);
        value = node_find(value, "open");
    }
    view->shutter_samples = (int)samples;
    double angle = 0;
    if (value && value->kind == NODE_SCALAR && parse_number(value->text, &angle) &&
        angle > LONGEST_SHUTTER && angle <= 360 * LONGEST_SHUTTER) {
        reader_fail(in, value, "expected a share of a frame, up to %d; for %g degrees, write %.3g",
                    LONGEST_SHUTTER, angle, angle / 360);
    }
    read_float(in, value, 0, LONGEST_SHUTTER, &view->shutter);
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
    read_float(in, node_find(root, "exposure"), -MOST_STOPS, MOST_STOPS, &view->exposure);
    read_tonemap(in, node_find(root, "tonemap"), view);
    read_amount(in, node_find(root, "bloom"), 0.5F, &view->bloom);
    read_shutter(in, node_find(root, "shutter"), view);
}

// A flag, a colour, or a map. Keyframes in its place are of its colour.
static void read_floor(reader *in, const node *root, silt_view *view, scene_animation **all) {
    if (node_find(node_find(root, "floor"), "keyframes")) {
        read_animations(in, root, "", plain_floor_animated, all);
    }
    const node *floor = node_find(root, "floor");
    if (floor && floor->kind == NODE_MAP) {
        view->floor = read_map(in, floor, floor_keys);
        read_animations(in, floor, "floor.", floor_animated, all);
        read_color(in, node_find(floor, "color"), view->floor_color);
        read_flag(in, node_find(floor, "shadow_catcher"), &view->floor_catches_shadows);
    } else if (floor && floor->kind == NODE_SCALAR && floor->text[0] && floor->text[0] != '#') {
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

// The first four are the camera's.
enum { CAMERA_MEMBERS = 4 };
static const animatable view_members[] = {
    {"position", offsetof(silt_view, position), VALUE_TRIPLE},
    {"target", offsetof(silt_view, target), VALUE_TRIPLE},
    {"fov", offsetof(silt_view, fov), VALUE_FLOAT},
    {"span", offsetof(silt_view, span), VALUE_FLOAT},
    {"background", offsetof(silt_view, background), VALUE_TRIPLE},
    {"floor", offsetof(silt_view, floor_color), VALUE_TRIPLE},
    {"floor.color", offsetof(silt_view, floor_color), VALUE_TRIPLE},
    {"exposure", offsetof(silt_view, exposure), VALUE_FLOAT},
    {"bloom", offsetof(silt_view, bloom), VALUE_FLOAT},
    {"environment.exposure", offsetof(silt_view, environment_exposure), VALUE_FLOAT},
    {"environment.rotation", offsetof(silt_view, environment_rotation), VALUE_FLOAT},
    {"light", offsetof(silt_view, light), VALUE_TRIPLE},
    {0}};

// Each member of the camera gets an animation, unless it has one of its own.
static void read_camera_keyframes(reader *in, silt_view *view, const node *camera,
                                  scene_animation **all) {
    const node *items = node_find(camera, "keyframes");
    if (!read_items(in, items, "keyframe", 1) || items->count == 0) {
        return;
    }
    scene_animation *made[CAMERA_MEMBERS] = {0};
    for (size_t m = 0; m < CAMERA_MEMBERS; m++) {
        const char *key = view_members[m].key;
        made[m] = find_animation(*all, key)
                      ? NULL
                      : add_animation(in, camera, key, items->count, SILT_EASE_SMOOTH, all);
    }
    double time = -INFINITY;
    size_t k = 0;
    for (const node *item = items->first; item && reader_ok(in); item = item->next, k++) {
        read_map(in, item, in->dimensions == 2 ? flat_camera_keyframe_keys : camera_keyframe_keys);
        read_next_time(in, item, &time);
        read_camera(in, item, view);
        if (view->fit) {
            reader_fail(in, item, "the first keyframe must place the camera");
        }
        for (size_t m = 0; m < CAMERA_MEMBERS; m++) {
            const float *value = (const float *)((const char *)view + view_members[m].offset);
            if (!made[m] && node_find(item, view_members[m].key)) {
                reader_fail(in, item, "the camera's `%s` has keyframes of its own",
                            view_members[m].key);
            }
            for (int axis = 0; made[m] && axis < (view_members[m].form == VALUE_FLOAT ? 1 : 3);
                 axis++) {
                made[m]->keyframes[k].time = time;
                made[m]->keyframes[k].value[axis] = value[axis];
            }
        }
    }
}

static bool animate_view(silt_scene *scene, const char *key, const silt_animation *animation,
                         silt_error *error) {
    static const animatable_type type = {"a view", sizeof(silt_view), view_members, NULL, NULL};
    return animator_set(&scene->animated_view, &type, &scene->view, 3, key, animation, error);
}

void read_view(reader *in, silt_scene *scene) {
    silt_view *view = &scene->view;
    *view = silt_view_defaults();
    view->fps = (float)scene->info.fps;
    scene_animation *animations = NULL;
    read_animations(in, scene->document.root, "", picture_animated, &animations);
    read_picture(in, scene->document.root, view);
    read_floor(in, scene->document.root, view, &animations);
    read_environment(in, scene, &animations);
    const node *camera = node_find(scene->document.root, "camera");
    if (read_map(in, camera, in->dimensions == 2 ? flat_camera_keys : camera_keys)) {
        int projection = 0;
        read_word(in, node_find(camera, "projection"), projection_words, &projection);
        view->orthographic = projection == 1;
        scene_domain_centre(scene, view->target);
        view->span = scene->world.max[1] - scene->world.min[1];
        read_animations(in, camera, "", camera_animated, &animations);
        read_camera(in, camera, view);
        read_camera_keyframes(in, view, camera, &animations);
    }
    APPLY_ANIMATIONS(in, animations, animate_view, scene)
    *view = *silt_scene_view_at(scene, 0);
}

// The slower of the rates just before and just after, so that a cut is not taken for motion. A shot
// starts at the rate that it goes on with.
static void find_rate(const track *path, double time, int count, float *rate) {
    const double moment = 1e-6;
    if (!path) {
        return;
    }
    dvec3 now = track_at(path, time);
    dvec3 before = vsub(now, track_at(path, time - moment));
    dvec3 after = vsub(track_at(path, time + moment), now);
    dvec3 change = time != 0 && length(before) < length(after) ? before : after;
    for (int k = 0; k < count; k++) {
        rate[k] = (float)fmin(fmax(change.at[k] / moment, -FLT_MAX), FLT_MAX);
    }
}

const silt_view *silt_scene_view_at(silt_scene *scene, double time) {
    RETURN_IF_NULL(NULL, NULL, scene);
    if (scene->animated_view.channels.count == 0) {
        return &scene->view;
    }
    scene->view_now = scene->view;
    animator_sample(&scene->animated_view, &scene->view_now, SAMPLE_MIDDLE, instant(time));
    if (length(from_floats(scene->view_now.light)) == 0) { // on its way from one side to the other
        memcpy(scene->view_now.light, silt_view_defaults().light, sizeof scene->view_now.light);
    }
    silt_view *now = &scene->view_now;
    float *rates[CAMERA_MEMBERS] = {now->position_rate, now->target_rate, &now->fov_rate,
                                    &now->span_rate};
    for (size_t m = 0; m < CAMERA_MEMBERS; m++) {
        find_rate(animator_find(&scene->animated_view, view_members[m].key), time,
                  view_members[m].form == VALUE_FLOAT ? 1 : 3, rates[m]);
    }
    return now;
}
