#include "scene_shapes.h"

#include "base/vector.h"
#include "io/mesh/mesh_ball.h"

#include <float.h>
#include <math.h>

// What a keyframe leaves out stays as it was.
static void read_keyframes(reader *in, const node *items, silt_motion *motion) {
    silt_keyframe *frames = read_items(in, items, "keyframe", sizeof *frames);
    silt_keyframe now = {.time = -INFINITY};
    memcpy(now.position, motion->position, sizeof now.position);
    memcpy(now.rotation, motion->rotation, sizeof now.rotation);
    for (const node *item = frames ? items->first : NULL; item && reader_ok(in);
         item = item->next) {
        read_map(in, item, pose_keys);
        read_next_time(in, item, &now.time);
        read_point(in, node_find(item, "position"), now.position);
        read_angles(in, node_find(item, "rotation"), now.rotation);
        frames[motion->keyframe_count++] = now;
    }
    motion->keyframes = frames;
}

// A silt_motion has no ease, so its keyframes are given again as two animations.
static void ease_keyframes(reader *in, const node *map, const silt_motion *motion,
                           scene_animation **animations) {
    if (!motion->keyframe_count) {
        reader_fail(in, node_find(map, "ease"), "an `ease` needs `keyframes` beside it");
    }
    for (int turns = 0; turns < 2; turns++) {
        scene_animation *made = add_animation(in, map, turns ? "rotation" : "position",
                                              motion->keyframe_count, SILT_EASE_LINEAR, animations);
        for (uint32_t k = 0; made && k < motion->keyframe_count; k++) {
            const silt_keyframe *key = &motion->keyframes[k];
            const float *value = turns ? key->rotation : key->position;
            made->keyframes[k] = (silt_value_keyframe){key->time, {value[0], value[1], value[2]}};
        }
    }
}

static void refuse_both(reader *in, const node *map, scene_animation *animations, const char *key,
                        const char *steady) {
    const char *other = is_given(in, node_find(map, steady)) ? steady : "keyframes";
    if (find_animation(animations, key) && is_given(in, node_find(map, other))) {
        reader_fail(in, map, "give either an animated `%s`, or `%s`", key, other);
    }
}

void read_motion(reader *in, const node *map, const char *velocity_key, silt_motion *motion,
                 scene_animation **animations) {
    bool loop = false;
    read_animations(in, map, "", motion_animated, animations);
    refuse_both(in, map, *animations, "position", velocity_key);
    refuse_both(in, map, *animations, "rotation", "spin");
    read_point(in, node_find(map, "position"), motion->position);
    read_angles(in, node_find(map, "rotation"), motion->rotation);
    read_vector(in, node_find(map, velocity_key), motion->velocity);
    read_angles(in, node_find(map, "spin"), motion->spin);
    read_keyframes(in, node_find(map, "keyframes"), motion);
    read_flag(in, node_find(map, "loop"), &loop);
    motion->loop = loop;
    if (motion->keyframe_count &&
        (is_given(in, node_find(map, velocity_key)) || is_given(in, node_find(map, "spin")))) {
        reader_fail(in, map, "give either `keyframes`, or `%s` and `spin`", velocity_key);
    }
    if (is_given(in, node_find(map, "ease"))) {
        ease_keyframes(in, map, motion, animations);
    }
}

void read_placement(reader *in, const node *map, double transform[3][4]) {
    float position[3] = {0};
    float degrees[3] = {0};
    float scale[3] = {1, 1, 1};
    read_point(in, node_find(map, "position"), position);
    read_angles(in, node_find(map, "rotation"), degrees);
    read_scale(in, node_find(map, "scale"), scale);
    quaternion turn = from_euler(vscale(from_floats(degrees), M_PI / 180));
    scale[2] = in->dimensions == 2 ? 1 : scale[2];
    pose_rows((pose){from_floats(position), turn}, from_floats(scale), transform);
}

static bool has_room(reader *in, const node *at, double triangles) {
    return in->triangles + triangles <= in->desc->max_triangles ||
           reader_fail(in, at, "with this the scene's meshes are past the limit of %u triangles",
                       in->desc->max_triangles);
}

static silt_mesh *read_polygon(reader *in, const node *items, silt_error *cause) {
    float *points = read_items(in, items, "point", 2 * sizeof *points);
    size_t count = 0;
    for (const node *item = points ? items->first : NULL; item; item = item->next) {
        if (!read_floats(in, item, 2, &points[2 * count++])) {
            reader_fail(in, item, "expected [x, y]");
        }
    }
    return reader_ok(in) ? silt_mesh_create_polygon(points, (uint32_t)count, cause) : NULL;
}

silt_mesh *read_model(reader *in, const node *map, silt_error *cause) {
    uint32_t triangles = 5000;
    read_word(in, node_find(map, "model"), model_words, &(int){0});
    read_count(in, node_find(map, "triangles"), 20, SILT_MAX_TRIANGLES / 2, &triangles);
    return reader_ok(in) && has_room(in, map, triangles) ? mesh_ball(triangles, true, cause) : NULL;
}

silt_mesh *load_mesh(const silt_scene_desc *desc, const char *path, silt_error *cause) {
    return desc->load_mesh ? desc->load_mesh(desc->user, path, cause) : silt_mesh_load(path, cause);
}

silt_mesh *keep_mesh(reader *in, silt_scene *scene, scene_mesh made, const silt_error *cause) {
    if (!made.mesh) {
        reader_fail_from(in, made.at, cause);
        return NULL;
    }
    scene_mesh *kept = reader_allocate(in, 1, sizeof *kept);
    if (!kept || !list_add(&scene->meshes, kept)) {
        silt_mesh_destroy(made.mesh);
        silt_out_of_memory(sticky_slot(&in->errors));
        return NULL;
    }
    *kept = made;
    has_room(in, made.at, silt_mesh_get_info(made.mesh)->triangles);
    in->triangles += silt_mesh_get_info(made.mesh)->triangles;
    return made.mesh;
}

bool check_mesh_source(reader *in, const node *map) {
    bool flat = in->dimensions == 2;
    const node *file = node_find(map, "file");
    const node *points = node_find(map, "points");
    const node *model = node_find(map, "model");
    if (is_given(in, file) + is_given(in, points) + is_given(in, model) != 1 ||
        flat != is_given(in, points)) {
        reader_fail(in, map,
                    flat ? "in 2D, a mesh is a polygon, and needs `points`"
                         : "in 3D, a mesh needs a `file` or a `model`");
    }
    return reader_ok(in);
}

silt_mesh *find_mesh(const silt_scene *scene, const node *map, const char *path) {
    for (size_t i = 0; i < scene->meshes.count; i++) {
        const scene_mesh *loaded = scene->meshes.items[i];
        if (loaded->at == map || (path && loaded->path && strcmp(loaded->path, path) == 0)) {
            return loaded->mesh;
        }
    }
    return NULL;
}

silt_mesh *read_mesh(reader *in, silt_scene *scene, const node *map) {
    const char *path = check_mesh_source(in, map) ? read_path(in, node_find(map, "file")) : NULL;
    silt_mesh *mesh = reader_ok(in) ? find_mesh(scene, map, path) : NULL;
    if (mesh || !reader_ok(in)) {
        return mesh;
    }
    silt_error cause = {SILT_ERROR_INPUT, "there is no such mesh"};
    mesh = path                  ? load_mesh(in->desc, path, &cause)
           : in->dimensions == 2 ? read_polygon(in, node_find(map, "points"), &cause)
                                 : read_model(in, map, &cause);
    return keep_mesh(in, scene, (scene_mesh){.path = path, .at = map, .mesh = mesh}, &cause);
}

void read_group_names(reader *in, silt_scene *scene, const node *value, silt_group_names *names) {
    if (!is_given(in, value)) {
        return;
    }
    bool many = value->kind == NODE_LIST;
    size_t count = many ? value->count : 1;
    const node *groups = node_find(scene->document.root, "groups");
    if (count > (in->extended ? MAX_GROUPS : groups ? groups->count : 0)) {
        reader_fail(in, value, "this names more groups than there are");
    }
    const char **kept = reader_allocate(in, count, sizeof *kept);
    const node *item = many ? value->first : value;
    for (size_t i = 0; kept && i < count; i++, item = item->next) {
        if (!read_text(in, item, &kept[i]) ||
            !(node_find(groups, kept[i]) || find_group(in->extended, kept[i]))) {
            reader_fail(in, item, "there is no group '%s'", kept[i] ? kept[i] : "");
        }
    }
    *names = (silt_group_names){kept, count};
}
