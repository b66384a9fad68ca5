// Which groups touch, and how, and which follow another.
#include "scene.h"

#include <float.h>
#include <string.h>

static void read_touch(reader *in, const silt_scene *scene, const node *item, scene_touch *touch) {
    const node *name = item;
    *touch = (scene_touch){.at = item, .desc = silt_touch_defaults()};
    if (item->kind == NODE_MAP && read_map(in, item, touch_keys)) {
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

// A follower's solver makes its particles, so the group's `radius` goes to it as parameters.
static void pass_radius(reader *in, scene_group *group) {
    static const char *const names[] = {"min_radius", "max_radius"};
    scene_param *params = reader_allocate(in, group->param_count + 2, sizeof *params);
    size_t count = 0;
    const silt_param *param = NULL;
    for (size_t i = 0; params && (param = silt_solver_param(group->solver, i)); i++) {
        for (size_t k = 0; k < SILT_COUNT(names); k++) {
            if (strcmp(param->name, names[k]) == 0) {
                params[count++] = (scene_param){param->name, {group->radius[k]}};
            }
        }
    }
    for (size_t i = 0; params && i < group->param_count; i++) {
        params[count++] = group->params[i];
    }
    group->params = params;
    group->param_count = count;
}

// White water that fades away, in whatever the style leaves unsaid.
static void style_as_foam(scene_group *group) {
    const node *map = node_find(group->at, "style");
    silt_style *style = &group->style;
    if (!node_find(map, "draw") && !style->mesh && !style->texture) {
        style->draw = SILT_DRAW_FOAM;
    }
    if (!node_find(map, "color")) {
        style->color[0] = style->color[1] = style->color[2] = 1;
    }
    if (style->draw == SILT_DRAW_FOAM && style->opacity_over_life.count == 0) {
        style->opacity_over_life = (silt_curve){4, {1, 1, 0.6F, 0}};
    }
}

void read_follows(reader *in, const silt_scene *scene, scene_group *group) {
    const node *value = node_find(group->at, "follows");
    const char *solver = silt_solver_name(group->solver);
    bool follows = silt_solver_follows(group->solver);
    if (!is_given(in, value)) {
        if (follows && !find_group(in->extended, group->at->key)) {
            reader_fail(in, group->at, "the %s solver needs `follows`, with the name of a group",
                        solver);
        }
    } else if (!follows) {
        reader_fail(in, value, "the %s solver cannot follow a group, as foam does", solver);
    } else if (value->kind != NODE_SCALAR) {
        reader_fail(in, value, "expected the name of one group; give each its own follower");
    } else {
        read_touch(in, scene, value, &group->follows);
    }
    if (follows) {
        style_as_foam(group);
    }
    if (follows && is_given(in, node_find(group->at, "radius"))) {
        pass_radius(in, group);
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
        silt_error cause;
        silt_group *own = find_group(world, from->at->key);
        // It may have been given another solver since the scene was read.
        if (reader_ok(in) && from->follows.group && silt_solver_follows(silt_group_solver(own)) &&
            !silt_group_follow(own, find_group(world, from->follows.group), &cause)) {
            reader_fail_from(in, from->follows.at, &cause);
        }
        for (size_t k = 0; from->touch_count && (other = silt_world_group(world, k)); k++) {
            for (size_t i = 0; i < from->touch_count && reader_ok(in); i++) {
                if (strcmp(from->touches[i].group, silt_group_name(other)) == 0) {
                    join(in, scene, from, &from->touches[i], other, world);
                }
            }
        }
    }
}
