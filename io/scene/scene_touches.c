// Which groups touch, and how.
#include "scene.h"

#include <float.h>
#include <string.h>

static void read_touch(reader *in, const silt_scene *scene, const node *item, scene_touch *touch) {
    static const char *const keys[] = {"group", "friction", "restitution", "immersed", NULL};
    const node *name = item;
    *touch = (scene_touch){.at = item, .desc = silt_touch_defaults()};
    if (item->kind == NODE_MAP && read_map(in, item, keys)) {
        silt_touch_desc *desc = &touch->desc;
        name = node_find(item, "group");
        touch->has_options |=
            read_float(in, node_find(item, "friction"), 0, FLT_MAX, &desc->friction);
        touch->has_options |=
            read_float(in, node_find(item, "restitution"), 0, 1, &desc->restitution);
        touch->has_options |= read_flag(in, node_find(item, "immersed"), &desc->immersed);
    }
    if (!read_text(in, name, &touch->group)) {
        reader_fail(in, item, "this needs the name of a `group`");
    } else if (!node_find(node_find(scene->document.root, "groups"), touch->group) &&
               !find_group(in->extended, touch->group)) {
        reader_fail(in, name, "there is no group '%s'", touch->group);
    }
}

void read_touches(reader *in, const silt_scene *scene, scene_group *group) {
    const node *value = node_find(group->at, "touches");
    if (!is_given(in, value)) {
        return;
    }
    bool many = value->kind == NODE_LIST;
    size_t count = many ? value->count : 1;
    if (count > MAX_GROUPS) {
        reader_fail(in, value, "this names more groups than there are");
    }
    group->touches = reader_allocate(in, count, sizeof *group->touches);
    const node *item = many ? value->first : value;
    for (; group->touches && group->touch_count < count; item = item->next) {
        read_touch(in, scene, item, &group->touches[group->touch_count++]);
    }
}

// Whether `group` gives other options for its touching `name`.
static bool contradicts(const scene_group *group, const char *name, const silt_touch_desc *desc) {
    for (size_t i = 0; i < group->touch_count; i++) {
        const scene_touch *touch = &group->touches[i];
        if (touch->has_options && strcmp(touch->group, name) == 0 &&
            (touch->desc.friction != desc->friction ||
             touch->desc.restitution != desc->restitution ||
             touch->desc.immersed != desc->immersed)) {
            return true;
        }
    }
    return false;
}

static void check_agreement(reader *in, const silt_scene *scene, const scene_group *from,
                            const scene_touch *touch) {
    bool differs = contradicts(from, touch->group, &touch->desc);
    for (size_t g = 0; g < scene->group_count; g++) {
        const scene_group *other = &scene->groups[g];
        differs |= strcmp(other->at->key, touch->group) == 0 &&
                   contradicts(other, from->at->key, &touch->desc);
    }
    if (differs) {
        reader_fail(in, touch->at,
                    "'%s' and '%s' are told twice how to touch, and differently; say it once",
                    from->at->key, touch->group);
    }
}

// A bare name leaves alone what another entry says of the pair.
static void join(reader *in, const silt_scene *scene, const scene_group *from,
                 const scene_touch *touch, silt_group *other, silt_world *world) {
    silt_group *group = find_group(world, from->at->key);
    silt_error cause;
    if (touch->has_options) {
        check_agreement(in, scene, from, touch);
    }
    if (reader_ok(in) &&
        !(touch->has_options ? silt_group_set_touch_as(group, other, &touch->desc, &cause)
                             : silt_group_set_touch(group, other, true, &cause))) {
        reader_fail_from(in, touch->at, &cause);
    }
}

// In the order of the groups, so that the order of a list changes nothing.
void join_groups(reader *in, silt_world *world, const silt_scene *scene) {
    for (size_t g = 0; g < scene->group_count; g++) {
        const scene_group *from = &scene->groups[g];
        silt_group *other = NULL;
        for (size_t k = 0; from->touch_count && (other = silt_world_group(world, k)); k++) {
            for (size_t i = 0; i < from->touch_count && reader_ok(in); i++) {
                if (strcmp(from->touches[i].group, silt_group_name(other)) == 0) {
                    join(in, scene, from, &from->touches[i], other, world);
                }
            }
        }
    }
}
