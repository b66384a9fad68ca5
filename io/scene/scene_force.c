// Reading forces.
#include "scene_shapes.h"

#include "io/field/import_fga.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// Such files are usually in centimetres.
static void warn_if_vast(const reader *in, const silt_world_desc *world, const node *map,
                         const silt_force_desc *desc) {
    double field = 0;
    double domain = 0;
    for (int axis = 0; axis < world->dimensions; axis++) {
        field = hypot(field, (double)desc->scale[axis] *
                                 (desc->field->max[axis] - desc->field->min[axis]));
        domain = hypot(domain, (double)world->max[axis] - world->min[axis]);
    }
    if (field > 20 * domain) {
        reader_warn(in, map,
                    "the field is %.3g m across, and the domain %.3g m; if its file is not in "
                    "metres, give a `scale`",
                    field, domain);
    }
}

static void read_field(reader *in, const silt_scene *scene, const node *map,
                       silt_force_desc *desc) {
    int meaning = 0;
    read_word(in, node_find(map, "vectors"), vectors_words, &meaning);
    desc->velocities = meaning == 1;
    read_flag(in, node_find(map, "tile"), &desc->tiled);
    const char *path = read_path(in, node_find(map, "file"));
    silt_vector_field *field = reader_allocate(in, 1, sizeof *field);
    silt_error cause;
    if (!path || !field) {
        reader_fail(in, map, "a field needs a `file`");
        return;
    }
    float *vectors = import_fga(path, field, &cause);
    if (!vectors) {
        reader_fail_from(in, node_find(map, "file"), &cause);
    } else if (!list_add(&in->document->blocks, vectors)) {
        free(vectors);
        silt_out_of_memory(sticky_slot(&in->errors));
    } else {
        desc->field = field;
        warn_if_vast(in, &scene->world, map, desc);
    }
}

static void read_force_animations(reader *in, scene_force *made, double least, bool repels) {
    // Its strength may have a narrower range than the table's, so that goes first.
    const animated_key own[] = {{"strength", AS_NUMBER, least, FLT_MAX}, {0}};
    read_animations(in, made->at, "", own, &made->animations);
    read_animations(in, made->at, "", force_animated, &made->animations);
    scene_animation *strength = repels ? find_animation(made->animations, "strength") : NULL;
    for (uint32_t k = 0; strength && k < strength->desc.keyframe_count; k++) {
        strength->keyframes[k].value[0] *= -1;
    }
}

static void read_force(reader *in, silt_scene *scene, scene_force *made) {
    static const silt_force_kind engine_kinds[] = {[FORCE_DRAG] = SILT_FORCE_WIND,
                                                   [FORCE_WIND] = SILT_FORCE_WIND,
                                                   [FORCE_ATTRACTOR] = SILT_FORCE_ATTRACTOR,
                                                   [FORCE_REPELLER] = SILT_FORCE_ATTRACTOR,
                                                   [FORCE_VORTEX] = SILT_FORCE_VORTEX,
                                                   [FORCE_TURBULENCE] = SILT_FORCE_TURBULENCE,
                                                   [FORCE_FIELD] = SILT_FORCE_FIELD,
                                                   [FORCE_SURFACE] = SILT_FORCE_SURFACE,
                                                   [FORCE_HOME] = SILT_FORCE_HOME};
    const node *map = made->at;
    silt_force_desc *desc = &made->desc;
    const scene_kind *kind = read_kind(in, map, "type", force_kinds, "a force needs a `type`");
    int type = kind->code;
    read_map(in, map, kind->keys);
    *desc = silt_force_defaults();
    desc->name = map->key;
    desc->kind = engine_kinds[type];
    desc->vector[1] = type == FORCE_VORTEX ? 1 : 0;
    desc->length = type >= FORCE_SURFACE ? 0.1F : desc->length;
    double least = type <= FORCE_WIND || type >= FORCE_SURFACE ? 0 : -FLT_MAX;
    read_force_animations(in, made, least, type == FORCE_REPELLER);
    read_float(in, node_find(map, "strength"), least, FLT_MAX, &desc->strength);
    desc->strength *= type == FORCE_REPELLER ? -1 : 1;
    if (type != FORCE_FIELD && type != FORCE_SURFACE) {
        scene_domain_centre(scene, desc->position);
    }
    read_number(in, node_find(map, "start"), -FLT_MAX, FLT_MAX, &desc->start);
    read_number(in, node_find(map, "stop"), fmax(desc->start, -FLT_MAX), FLT_MAX, &desc->stop);
    read_angles(in, node_find(map, "rotation"), desc->rotation);
    if (!find_animation(made->animations, "scale")) { // which may start at 0
        read_scale(in, node_find(map, "scale"), desc->scale);
    }
    read_float(in, node_find(map, "damping"), 0, FLT_MAX, &desc->damping);
    read_point(in, node_find(map, "position"), desc->position);
    read_float(in, node_find(map, "radius"), FLT_MIN, FLT_MAX, &desc->radius);
    read_float(in, node_find(map, "size"), FLT_MIN, FLT_MAX, &desc->length);
    read_float(in, node_find(map, "frequency"), 0, FLT_MAX, &desc->frequency);
    read_float(in, node_find(map, "gusts"), 0, 10, &desc->gusts);
    read_group_names(in, scene, node_find(map, "groups"), &desc->groups);
    if (!read_vector(in, node_find(map, "velocity"), desc->vector) && type == FORCE_WIND) {
        reader_fail(in, map, "a wind needs a `velocity`");
    }
    const node *axis = node_find(map, "axis");
    if (is_given(in, axis) && in->dimensions == 2) {
        reader_fail(in, axis,
                    "in 2D a vortex has no axis; a positive `strength` turns anticlockwise");
    }
    read_vector(in, axis, desc->vector);
    if (type == FORCE_SURFACE && reader_ok(in)) {
        desc->mesh = read_mesh(in, scene, map);
    } else if (type == FORCE_FIELD) {
        read_field(in, scene, map, desc);
    }
}

void read_forces(reader *in, silt_scene *scene) {
    const node *all = node_find(scene->document.root, "forces");
    scene->forces = read_collection(in, all, sizeof *scene->forces);
    for (const node *item = scene->forces ? all->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_force *force = &scene->forces[scene->force_count++];
        force->at = item;
        read_force(in, scene, force);
    }
}
