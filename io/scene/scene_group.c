// Reading a group: its solver and parameters.
#include "scene.h"

#include "base/os/system.h"

#include <string.h>

enum { MAX_WORDS = 128 };

// A path is native code. The user's own command line may name one; a file that they may have been
// sent needs their permission.
static void read_solver(reader *in, silt_registry *registry, scene_group *group) {
    const node *value = node_find(group->at, "solver");
    const char *name = NULL;
    if (!read_text(in, value, &name)) {
        const node *first = group->at->parent->first;
        if (!group->at->file && first->file) { // most likely a mistyped --set
            reader_fail(in, group->at,
                        "the scene has no such group (its first is '%s'), and a new one needs a "
                        "`solver`",
                        first->key);
        }
        reader_fail(in, group->at, "a group needs a `solver`");
        return;
    }
    silt_error cause = {SILT_ERROR_SOLVER, "there is no such solver"};
    char lowered[2 * SILT_NAME_MAX];
    const char *path = NULL;
    bool is_path = strpbrk(name, OS_SEPARATORS ".") != NULL;
    name = is_path ? name : lower_name(name, lowered);
    if (in->desc->find_solver) {
        group->solver = in->desc->find_solver(in->desc->user, name, &cause);
        if (group->solver) {
            return;
        }
    }
    if (in->desc->find_solver && cause.code != SILT_OK) {
        reader_fail_from(in, value, &cause);
        return;
    }
    if (!is_path) {
        group->solver = silt_registry_find(registry, name, &cause);
    } else if (value->file && !in->desc->allow_plugin) {
        silt_fail(
            &cause, SILT_ERROR_INPUT,
            "'%s' is a path, and so native code; if you trust it, load it with --allow-plugin",
            name);
    } else if ((path = read_path(in, value))) {
        group->solver = silt_registry_load(registry, path, &cause);
    }
    if (!group->solver) {
        reader_fail_from(in, value, &cause);
    }
}

static void read_param_value(reader *in, const node *value, const void *param, double result[3]) {
    read_param(in, value, param, result);
}

static void read_params(reader *in, scene_group *group) {
    const node *map = node_find(group->at, "params");
    const char *keys[MAX_WORDS + 1] = {0};
    const silt_param *param = NULL;
    for (size_t i = 0, count = 0; (param = silt_solver_param(group->solver, i)); i++) {
        if (!(param->flags & SILT_PARAM_SOURCE)) {
            keys[count++] = param->name;
        }
    }
    if (!read_map(in, map, keys)) {
        return;
    }
    group->params = reader_allocate(in, map->count + 1, sizeof *group->params);
    for (size_t i = 0; group->params && (param = silt_solver_param(group->solver, i)); i++) {
        scene_param *next = &group->params[group->param_count];
        next->name = param->name;
        if (param->type <= SILT_INT) {
            read_animation(in, node_find(map, param->name), "params.", read_param_value, param,
                           &group->animated_params);
        }
        group->param_count += read_param(in, node_find(map, param->name), param, next->value);
    }
}

void read_group(reader *in, silt_scene *scene, silt_registry *registry, scene_group *group) {
    read_map(in, group->at, group_keys);
    read_solver(in, registry, group);
    if (!reader_ok(in)) {
        return;
    }
    group->radius[0] = group->radius[1] = DEFAULT_RADIUS;
    read_positive_range(in, node_find(group->at, "radius"), group->radius);
    read_positive_range(in, node_find(group->at, "mass"), group->mass);
    group->watch_energy = true;
    read_flag(in, node_find(group->at, "watch_energy"), &group->watch_energy);
    read_extra_fields(in, registry, group);
    read_params(in, group);
    read_style(in, scene, group);
    read_pins(in, group);
    read_touches(in, scene, group);
    read_follows(in, scene, group);
}
