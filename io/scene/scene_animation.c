#include "scene_animation.h"

#include <math.h>

scene_animation *add_animation(reader *in, const node *map, const char *key, size_t count,
                               silt_ease ease, scene_animation **all) {
    int chosen = (int)ease;
    bool loop = false;
    read_word(in, node_find(map, "ease"), ease_words, &chosen);
    read_flag(in, node_find(map, "loop"), &loop);
    scene_animation *made = reader_allocate(in, 1, sizeof *made);
    silt_value_keyframe *keyframes = reader_allocate(in, count, sizeof *keyframes);
    if (!made || !keyframes) {
        return NULL;
    }
    *made = (scene_animation){.at = map, .keyframes = keyframes, .next = *all};
    made->desc =
        (silt_animation){sizeof made->desc, (silt_ease)chosen, keyframes, (uint32_t)count, loop};
    snprintf(made->key, sizeof made->key, "%s", key);
    return *all = made;
}

scene_animation *find_animation(scene_animation *all, const char *key) {
    while (all && strcmp(all->key, key) != 0) {
        all = all->next;
    }
    return all;
}

void drop_animation(scene_animation **all, const char *key) {
    while (*all && strcmp((*all)->key, key) != 0) {
        all = &(*all)->next;
    }
    *all = *all ? (*all)->next : NULL;
}

static void read_value(reader *in, const node *value, const void *how, double result[3]) {
    const animated_key *as = how;
    float floats[3] = {0};
    switch (as->kind) {
    case AS_NUMBER:
    case AS_RATE:
        read_number(in, value, as->min, as->max, result);
        result[0] *= as->kind == AS_RATE ? in->count_scale : 1;
        return;
    case AS_RANGE:
        read_range(in, value, as->min, floats);
        break;
    case AS_PAIR:
    case AS_DIRECTION:
        read_floats(in, value, as->kind == AS_PAIR ? 2 : 3, floats);
        break;
    case AS_VECTOR:
        read_vector(in, value, floats);
        break;
    case AS_POINT:
        read_point(in, value, floats);
        break;
    case AS_ANGLES:
        read_angles(in, value, floats);
        break;
    case AS_SCALE:
        read_scale(in, value, floats);
        break;
    case AS_COLOR:
        read_color(in, value, floats);
        break;
    }
    for (int k = 0; k < 3; k++) {
        result[k] = floats[k];
    }
}

void read_animation(reader *in, node *map, const char *prefix, value_read_fn *read, const void *how,
                    scene_animation **all) {
    if (!is_given(in, map) || map->kind != NODE_MAP || !read_map(in, map, animation_keys)) {
        return;
    }
    const node *items = node_find(map, "keyframes");
    if (!items || items->kind != NODE_LIST || items->count == 0) {
        reader_fail(in, items ? items : map,
                    "an animation needs `keyframes`, a list of {time, value}");
        return;
    }
    char key[2 * SILT_NAME_MAX];
    snprintf(key, sizeof key, "%s%s", prefix, map->key);
    scene_animation *made = add_animation(in, map, key, items->count, SILT_EASE_LINEAR, all);
    double time = -INFINITY;
    size_t count = 0;
    for (const node *item = items->first; made && item && reader_ok(in); item = item->next) {
        const node *value = node_find(item, "value");
        read_map(in, item, keyframe_keys);
        read_next_time(in, item, &time);
        made->keyframes[count].time = time;
        read(in, value, how, made->keyframes[count++].value);
        if (!is_given(in, value)) {
            reader_fail(in, item, "a keyframe needs a `value`");
        }
    }
    map->stand_in = node_find(items->first, "value");
}

void read_animations(reader *in, const node *map, const char *prefix, const animated_key *keys,
                     scene_animation **all) {
    for (; keys->key; keys++) {
        read_animation(in, node_find(map, keys->key), prefix, read_value, keys, all);
    }
}
