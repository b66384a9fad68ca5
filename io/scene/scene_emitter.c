// Reading a source that is an emitter.
#include "scene_poses.h"

#include <float.h>
#include <math.h>

// Returns the keys that an emitter of this shape has.
static const char *const *read_shape(reader *in, silt_scene *scene, const scene_group *group,
                                     const node *map, silt_emitter_desc *desc) {
    const scene_kind *kind = read_kind(in, map, "emit", emitter_kinds, "an emitter needs `emit`");
    desc->shape = (silt_emit)kind->code;
    if (desc->shape == SILT_EMIT_NOZZLE && node_find(map, "rate")) {
        reader_fail(in, node_find(map, "rate"),
                    "a nozzle takes no `rate`: its `speed` or `flow` sets how much it gives");
    }
    check_source_keys(in, group, map, kind->keys);
    desc->angle = desc->shape == SILT_EMIT_CONE ? 15 : 0;
    read_float(in, node_find(map, "angle"), 0, 180, &desc->angle);
    read_vector(in, node_find(map, "direction"), desc->direction);
    if (!read_float(in, node_find(map, "radius"), 0, FLT_MAX, &desc->radius) &&
        desc->shape == SILT_EMIT_SPHERE) {
        reader_fail(in, map, "a sphere needs a `radius`");
    }
    if (!read_vector(in, node_find(map, "size"), desc->extent) && desc->shape == SILT_EMIT_BOX) {
        reader_fail(in, map, "a box needs a `size`");
    }
    if (desc->shape == SILT_EMIT_MESH && reader_ok(in)) {
        read_scale(in, node_find(map, "scale"), desc->extent);
        desc->mesh = read_animated_mesh(in, scene, map);
    }
    return kind->keys;
}

static void read_timing(reader *in, const node *map, silt_emitter_desc *desc) {
    bool steady = read_number(in, node_find(map, "rate"), 0, FLT_MAX, &desc->rate);
    desc->rate *= in->count_scale;
    desc->start = 0 - in->preroll;
    read_number(in, node_find(map, "start"), desc->start, FLT_MAX, &desc->start);
    read_number(in, node_find(map, "stop"), desc->start, FLT_MAX, &desc->stop);
    read_number(in, node_find(map, "period"), 1e-4, FLT_MAX, &desc->burst_period);

    const node *items = node_find(map, "bursts");
    silt_burst *bursts = read_items(in, items, "burst", sizeof *bursts);
    for (const node *item = bursts ? items->first : NULL; item; item = item->next) {
        silt_burst *burst = &bursts[desc->burst_count++];
        burst->time = desc->start;
        read_map(in, item, burst_keys);
        read_number(in, node_find(item, "time"), 0 - in->preroll, FLT_MAX, &burst->time);
        if (!read_count(in, node_find(item, "count"), 0, SILT_MAX_PARTICLES, &burst->count)) {
            reader_fail(in, item, "a burst needs a `count`");
        } else if (burst->time >= desc->stop ||
                   (burst->time < desc->start && desc->burst_period == 0)) {
            reader_warn(in, item,
                        "it never goes off: its `time` must be from `start` to before `stop`");
        }
    }
    desc->bursts = bursts;
    if (!steady && !bursts && desc->shape < SILT_EMIT_NOZZLE) {
        reader_fail(in, map, "an emitter needs a `rate` or `bursts`");
    } else if (desc->burst_period > 0 && !bursts) {
        reader_fail(in, map, "a `period` needs `bursts` to repeat");
    }
}

static void read_nozzle(reader *in, const node *map, silt_emitter_desc *desc) {
    if (!read_float(in, node_find(map, "radius"), FLT_MIN, FLT_MAX, &desc->radius)) {
        reader_fail(in, map, "a nozzle needs a `radius`");
    }
    bool has_speed = read_float(in, node_find(map, "speed"), 0, FLT_MAX, &desc->speed[0]);
    if (has_speed == read_number(in, node_find(map, "flow"), 0, FLT_MAX, &desc->flow)) {
        reader_fail(in, map, "a nozzle needs either a `speed` or a `flow`%s",
                    has_speed ? ", and not both" : "");
    }
    desc->speed[1] = desc->speed[0];
    desc->inherit = silt_nozzle_defaults().inherit;
    desc->flow *= in->count_scale;
    desc->radius *= (float)pow(in->count_scale, 1.0 / (in->dimensions - 1));
}

// Its rate is for each parent, so resizing a benchmark leaves it alone.
static void read_sub_emitter(reader *in, silt_scene *scene, const node *map,
                             silt_emitter_desc *desc) {
    const node *from = node_find(map, "from");
    const node *when = node_find(map, "when");
    silt_group_names names = {0};
    if (!is_given(in, from) || from->kind != NODE_SCALAR) {
        reader_fail(in, from ? from : map, "this needs `from`: the name of its parents' group");
    }
    read_group_names(in, scene, from, &names);
    desc->from = names.count && names.names ? names.names[0] : NULL;

    int event = -1;
    bool steady = read_number(in, node_find(map, "rate"), 0, 1e9, &desc->rate);
    if (steady == read_word(in, when, event_words, &event)) {
        reader_fail(in, map,
                    "this needs either `when` and a `count`, or a `rate` for each parent%s",
                    steady ? ", and not both" : "");
    }
    silt_emitter_desc usual = silt_sub_emitter_defaults(NULL, (silt_when)(event + 1));
    desc->when = usual.when;
    desc->count = usual.count;
    if (read_count(in, node_find(map, "count"), 0, SILT_MAX_PARTICLES, &desc->count) && steady) {
        reader_fail(in, node_find(map, "count"), "a `count` goes with `when`, and not with `rate`");
    }
    bool hits = desc->when == SILT_WHEN_HIT;
    bool aimed = is_given(in, node_find(map, "direction"));
    if (aimed && hits) {
        reader_fail(
            in, node_find(map, "direction"),
            "after a hit, children leave about the surface's normal; `velocity` adds to that");
    }
    if (read_float(in, node_find(map, "min_speed"), 0, FLT_MAX, &desc->min_speed) && !hits) {
        reader_fail(in, node_find(map, "min_speed"), "this is only for `when: hit`");
    }
    desc->angle = aimed ? 15 : usual.angle;
    read_float(in, node_find(map, "angle"), 0, usual.angle, &desc->angle);
    read_float(in, node_find(map, "inherit_color"), 0, 1, &desc->inherit_color);
    uint32_t budget = (uint32_t)desc->budget;
    read_count(in, node_find(map, "budget"), 1, SILT_MAX_PARTICLES, &budget);
    desc->budget = budget;
}

static void check_opening(reader *in, const silt_scene *scene, const scene_group *group,
                          const node *map, const silt_emitter_desc *desc) {
    silt_error cause;
    double most = silt_emitter_max_rate(desc, group->solver, &scene->world, &cause);
    if (most < 0) {
        reader_fail_from(in, map, &cause);
    } else if (desc->rate > 1.01 * most) {
        reader_warn(in, node_find(map, "rate"),
                    "its opening can carry at most %.*f particles a second, so at %g they are born "
                    "on one another and spray; make it wider or faster, or use `emit: nozzle`",
                    most < 100 && most > 0 ? 1 : 0, most, desc->rate);
    } else if (desc->shape == SILT_EMIT_NOZZLE && desc->radius < desc->particle_radius[0]) {
        reader_warn(in, node_find(map, "radius"),
                    "the nozzle is narrower than its particles, so it gives separate drops");
    }
}

static double greatest(scene_animation *animations, const char *key, double steady) {
    const scene_animation *found = find_animation(animations, key);
    for (uint32_t k = 0; found && k < found->desc.keyframe_count; k++) {
        steady = fmax(steady, found->keyframes[k].value[0]);
    }
    return steady;
}

void read_emitter(reader *in, silt_scene *scene, const scene_group *group, scene_source *made) {
    const node *map = made->at;
    silt_emitter_desc *desc = made->emitter = reader_allocate(in, 1, sizeof *desc);
    if (!desc) {
        return;
    }
    *desc = silt_emitter_defaults();
    memcpy(desc->particle_radius, group->radius, sizeof group->radius);
    memcpy(desc->mass, group->mass, sizeof group->mass);
    read_animations(in, map, "", emitter_animated, &made->animations);
    const char *const *keys = read_shape(in, scene, group, map, desc);
    if (desc->shape != SILT_EMIT_MESH) {
        scene_domain_centre(scene, desc->motion.position);
    }
    read_motion(in, map, "drift", &desc->motion, &made->animations);
    read_timing(in, map, desc);
    if (desc->shape == SILT_EMIT_PARTICLES) {
        read_sub_emitter(in, scene, map, desc);
    }

    int space = 0;
    read_word(in, node_find(map, "space"), space_words, &space);
    desc->local = space == 1;
    if (desc->shape == SILT_EMIT_NOZZLE) {
        read_nozzle(in, map, desc);
    } else {
        read_range(in, node_find(map, "speed"), 0, desc->speed);
    }
    read_vector(in, node_find(map, "velocity"), desc->velocity);
    read_float(in, node_find(map, "inherit"), -FLT_MAX, FLT_MAX, &desc->inherit);
    read_count(in, node_find(map, "seed"), 0, UINT32_MAX, &desc->seed);
    read_positive_range(in, node_find(map, "lifetime"), desc->lifetime);
    read_positive_range(in, node_find(map, "particle_radius"), desc->particle_radius);
    read_positive_range(in, node_find(map, "mass"), desc->mass);

    desc->mesh_colors = wants_mesh_colors(map);
    if (desc->mesh_colors) {
        read_mesh_colors(in, desc->mesh, map);
    }
    made->particles.count = 1; // the start values of each
    read_field_values(in, group, map, keys, &made->particles);
    desc->values = made->particles.values;
    desc->value_count = made->particles.value_count;
    if (!domain_contains(&scene->world, desc->motion.position) && !desc->motion.keyframe_count &&
        !find_animation(made->animations, "position") && desc->shape != SILT_EMIT_MESH) {
        reader_warn(in, map,
                    "it is outside the domain; closed walls move its particles in, "
                    "periodic ones wrap them and open ones remove them");
    }
    if (reader_ok(in)) {
        silt_emitter_desc fullest = *desc;
        fullest.rate = greatest(made->animations, "rate", desc->rate);
        for (int k = 0; k < 2; k++) {
            fullest.speed[k] = fmaxf(desc->speed[k], (float)greatest(made->animations, "speed", 0));
        }
        check_opening(in, scene, group, map, &fullest);
    }
}
