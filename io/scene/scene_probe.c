// Reading probes.
#include "scene_shapes.h"

#include <float.h>

static bool has_figure(const silt_solver *solver, const char *name) {
    const silt_figure *figure = NULL;
    for (size_t i = 0;
         (figure = silt_solver_figure(solver, i)) && strcmp(figure->name, name) != 0;) {
        i++;
    }
    return figure != NULL;
}

// Groups and colliders name columns of statistics too.
static void check_columns(reader *in, const silt_scene *scene, const scene_probe *probe) {
    const silt_probe_desc *desc = &probe->desc;
    bool point = desc->kind == SILT_PROBE_POINT;
    bool box = desc->kind == SILT_PROBE_BOX;
    bool clashes = false;
    for (const scene_group *group = scene->groups; group < scene->groups + scene->group_count;
         group++) {
        clashes |= strcmp(group->at->key, desc->name) == 0 &&
                   (point || has_figure(group->solver, box ? "count" : "height") ||
                    has_figure(group->solver, box ? "mass" : "depth"));
    }
    clashes |= point && node_find(node_find(scene->document.root, "colliders"), desc->name);
    if (clashes) {
        reader_fail(in, probe->at,
                    "a group or a collider has this name, and their columns of statistics could "
                    "not be told apart; call the probe something else");
    }
}

static void read_probe(reader *in, silt_scene *scene, scene_probe *probe) {
    const node *map = probe->at;
    const scene_kind *kind =
        read_kind(in, map, "type", probe_kinds, "a probe needs a `type`: point, height or box");
    silt_probe_kind type = (silt_probe_kind)kind->code;
    read_map(in, map, kind->keys);
    silt_probe_desc *desc = &probe->desc;
    *desc = silt_probe_defaults();
    desc->kind = type;
    desc->name = map->key;
    memcpy(desc->min, scene->world.min, sizeof desc->min);
    memcpy(desc->max, scene->world.max, sizeof desc->max);
    read_point(in, node_find(map, "min"), desc->min);
    read_point(in, node_find(map, "max"), desc->max);
    read_float(in, node_find(map, "radius"), 0, FLT_MAX, &desc->radius);
    read_group_names(in, scene, node_find(map, "groups"), &desc->groups);
    if (!read_point(in, node_find(map, "position"), desc->position) && type != SILT_PROBE_BOX) {
        reader_fail(in, map, "a %s probe needs a `position`", kind->word);
    }
    if (read_text(in, node_find(map, "field"), &desc->field)) {
        desc->field = lower_name(desc->field, probe->field);
    } else if (type == SILT_PROBE_POINT) {
        reader_fail(in, map, "a point probe needs a `field`");
    }
    if (desc->name && reader_ok(in)) {
        check_columns(in, scene, probe);
    }
}

void read_probes(reader *in, silt_scene *scene) {
    const node *all = node_find(scene->document.root, "probes");
    if (all && all->count > SILT_MAX_PROBES) {
        reader_fail(in, all, "a scene can have at most %d probes", SILT_MAX_PROBES);
    }
    scene->probes = read_collection(in, all, sizeof *scene->probes);
    for (const node *item = all && scene->probes ? all->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_probe *probe = &scene->probes[scene->probe_count++];
        probe->at = item;
        read_probe(in, scene, probe);
    }
}
