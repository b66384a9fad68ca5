// Reading forces.
#include "scene_shapes.h"

#include <float.h>

#define FORCE_KEYS "type", "strength", "position", "radius", "groups"

static void read_force(reader *in, silt_scene *scene, const node *map, silt_force_desc *desc) {
    enum { DRAG, WIND, ATTRACTOR, REPELLER, VORTEX, TURBULENCE };
    static const char *const words[] = {"drag",   "wind",       "attractor", "repeller",
                                        "vortex", "turbulence", NULL};
    static const struct {
        silt_force_kind kind;
        const char *keys[9];
    } types[] = {[DRAG] = {SILT_FORCE_WIND, {FORCE_KEYS}},
                 [WIND] = {SILT_FORCE_WIND, {FORCE_KEYS, "velocity", "gusts", "size"}},
                 [ATTRACTOR] = {SILT_FORCE_ATTRACTOR, {FORCE_KEYS}},
                 [REPELLER] = {SILT_FORCE_ATTRACTOR, {FORCE_KEYS}},
                 [VORTEX] = {SILT_FORCE_VORTEX, {FORCE_KEYS, "axis"}},
                 [TURBULENCE] = {SILT_FORCE_TURBULENCE, {FORCE_KEYS, "size", "frequency"}}};
    int type = DRAG;
    read_map(in, map, NULL);
    if (!read_word(in, node_find(map, "type"), words, &type)) {
        reader_fail(in, map, "a force needs a `type`");
    }
    read_map(in, map, types[type].keys);
    *desc = silt_force_defaults();
    desc->name = map->key;
    desc->kind = types[type].kind;
    desc->vector[1] = type == VORTEX ? 1 : 0;
    read_float(in, node_find(map, "strength"), type <= WIND ? 0 : -FLT_MAX, FLT_MAX,
               &desc->strength);
    desc->strength *= type == REPELLER ? -1 : 1;
    scene_domain_centre(scene, desc->position);
    read_point(in, node_find(map, "position"), desc->position);
    read_float(in, node_find(map, "radius"), FLT_MIN, FLT_MAX, &desc->radius);
    read_float(in, node_find(map, "size"), FLT_MIN, FLT_MAX, &desc->length);
    read_float(in, node_find(map, "frequency"), 0, FLT_MAX, &desc->frequency);
    read_float(in, node_find(map, "gusts"), 0, 10, &desc->gusts);
    read_group_names(in, scene, node_find(map, "groups"), &desc->groups);
    if (!read_vector(in, node_find(map, "velocity"), desc->vector) && type == WIND) {
        reader_fail(in, map, "a wind needs a `velocity`");
    }
    const node *axis = node_find(map, "axis");
    if (is_given(in, axis) && in->dimensions == 2) {
        reader_fail(in, axis,
                    "in 2D a vortex has no axis; a positive `strength` turns anticlockwise");
    }
    read_vector(in, axis, desc->vector);
}

void read_forces(reader *in, silt_scene *scene) {
    const node *all = node_find(scene->document.root, "forces");
    scene->forces = read_collection(in, all, sizeof *scene->forces);
    for (const node *item = scene->forces ? all->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_force *force = &scene->forces[scene->force_count++];
        force->at = item;
        read_force(in, scene, item, &force->desc);
    }
}
