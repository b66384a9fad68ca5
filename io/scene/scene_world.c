// Making a world from a scene.
#include "scene.h"

#include "base/error.h"

static void create_scenery(reader *in, silt_world *world, const silt_scene *scene) {
    silt_error cause;
    for (size_t i = 0; i < scene->collider_count && reader_ok(in); i++) {
        silt_collider *collider = silt_collider_add(world, &scene->colliders[i].desc, &cause);
        if (!collider) {
            reader_fail_from(in, scene->colliders[i].at, &cause);
        }
        APPLY_ANIMATIONS(in, scene->colliders[i].animations, silt_collider_animate, collider)
    }
    for (size_t i = 0; i < scene->force_count && reader_ok(in); i++) {
        silt_force *force = silt_force_add(world, &scene->forces[i].desc, &cause);
        if (!force) {
            reader_fail_from(in, scene->forces[i].at, &cause);
        }
        APPLY_ANIMATIONS(in, scene->forces[i].animations, silt_force_animate, force)
    }
}

static const silt_field *find_field(const silt_solver *solver, const char *name) {
    const silt_field *field = NULL;
    for (size_t i = 0; (field = silt_solver_field(solver, i)) && strcmp(field->name, name) != 0;) {
        i++;
    }
    return field;
}

// A start value suits another solver if that has a field of the same name, type and unit.
static size_t select_values(const point_cloud *particles, const silt_solver *meant,
                            const silt_solver *used, silt_values *selected) {
    size_t count = 0;
    for (size_t i = 0; i < particles->value_count; i++) {
        const silt_field *a = find_field(meant, particles->values[i].field);
        const silt_field *b = find_field(used, particles->values[i].field);
        if (!a || (b && a->type == b->type &&
                   strcmp(a->unit ? a->unit : "", b->unit ? b->unit : "") == 0)) {
            selected[count++] = particles->values[i];
        }
    }
    return count;
}

static bool add_source(reader *in, silt_group *group, const scene_group *from,
                       const scene_source *source, silt_error *error) {
    if (source->generated) {
        bool set = true;
        for (const scene_param *param = source->generated; set && param->name; param++) {
            set = silt_group_set_param(group, param->name, param->value, error);
        }
        return set && silt_group_generate_with(group, source->generator->name, source->mesh,
                                               source->radius, source->seed, error);
    }
    silt_values values[POINT_CLOUD_FIELDS];
    size_t count =
        select_values(&source->particles, from->solver, silt_group_solver(group), values);
    if (source->emitter) {
        silt_emitter_desc desc = *source->emitter;
        desc.values = values;
        desc.value_count = count;
        silt_emitter *emitter = silt_emitter_add(group, &desc, error);
        APPLY_ANIMATIONS(in, emitter ? source->animations : NULL, silt_emitter_animate, emitter)
        return emitter != NULL;
    }
    return node_find(source->at, "fill")
               ? silt_group_fill_mesh(group, source->particles.count, values, count, source->mesh,
                                      *source->transform, error)
               : silt_group_add(group, source->particles.count, values, count, error);
}

static bool set_style(silt_group *group, silt_style style, silt_error *error) {
    if (style.color_by &&
        !silt_solver_check_quantity(silt_group_solver(group), style.color_by, NULL)) {
        style.color_by = "speed";
        style.range[0] = style.range[1] = 0;
    }
    return silt_group_set_style(group, &style, error);
}

static bool set_params(silt_group *group, const scene_group *from, silt_error *error) {
    bool set = true;
    for (size_t i = 0; set && i < from->param_count; i++) {
        set = silt_group_set_param(group, from->params[i].name, from->params[i].value, error);
    }
    return set;
}

static bool copy_params(silt_group *group, const silt_group *from, silt_error *error) {
    bool copied = true;
    const silt_param *param = NULL;
    for (size_t i = 0; copied && (param = silt_solver_param(silt_group_solver(group), i)); i++) {
        double value[3];
        copied = (param->flags & SILT_PARAM_SOURCE) ||
                 !silt_group_get_param(from, param->name, value, NULL) ||
                 silt_group_set_param(group, param->name, value, error);
    }
    return copied;
}

static bool is_generated(const scene_group *group) {
    bool generated = false;
    for (size_t s = 0; s < group->source_count; s++) {
        generated |= group->sources[s].generated != NULL;
    }
    return generated;
}

// Sources that bring their own ids go first, so that the others are numbered after them.
static void add_sources(reader *in, silt_group *group, const scene_group *from) {
    silt_error cause;
    for (int with_ids = 1; with_ids >= 0; with_ids--) {
        for (size_t s = 0; reader_ok(in) && s < from->source_count; s++) {
            const scene_source *source = &from->sources[s];
            if ((point_cloud_find(&source->particles, "id") != NULL) == with_ids &&
                !add_source(in, group, from, source, &cause)) {
                reader_fail_from(in, source->at, &cause);
            }
        }
    }
}

static void extend_group(reader *in, silt_group *group, const scene_group *from) {
    silt_error cause;
    if (from->gains_fields && !silt_group_set_solver(group, from->solver, &cause)) {
        reader_fail_from(in, from->at, &cause);
    }
    bool restyled = node_find(from->at, "style");
    silt_style style = restyled ? from->style : *silt_group_get_style(group);
    if (!style.texture && from->style.texture && !style.color_by) { // that of a new source's mesh
        style.texture = from->style.texture;
        style.texture_width = from->style.texture_width;
        style.texture_height = from->style.texture_height;
        memcpy(style.color, from->style.color, sizeof style.color);
        restyled = true;
    }
    if (restyled && !set_style(group, style, &cause)) {
        reader_fail_from(in, from->at, &cause);
    }
    APPLY_ANIMATIONS(in, from->animated_style, silt_group_animate, group)
    add_sources(in, group, from);
}

// `switched`, if given, has the solver and parameters to use in place of the scene's. They decide
// the particles' masses, so they come first, unless the scene's solver has to generate those.
static void create_group(reader *in, silt_world *world, const scene_group *from,
                         const silt_group *switched) {
    silt_error cause;
    bool at_once = switched && !is_generated(from) && from->pin_count == 0;
    silt_group *group = silt_group_create(
        world, from->at->key, at_once ? silt_group_solver(switched) : from->solver, &cause);
    silt_group_watch_energy(group, from->watch_energy);
    bool made = group && set_style(group, from->style, &cause) &&
                (at_once ? copy_params(group, switched, &cause) : set_params(group, from, &cause));
    if (made) {
        APPLY_ANIMATIONS(in, switched ? NULL : from->animated_params, silt_group_animate, group)
        APPLY_ANIMATIONS(in, from->animated_style, silt_group_animate, group)
        add_sources(in, group, from);
        add_pins(in, world, group, from);
    }
    if (!reader_ok(in)) {
        return;
    }
    if (made && switched && !at_once) {
        made = silt_group_set_solver(group, silt_group_solver(switched), &cause) &&
               copy_params(group, switched, &cause);
    }
    if (!made || !silt_group_stats(group, &cause)) {
        reader_fail_from(in, from->at, &cause);
    }
}

// On a restart they have been checked once, so a fault can only be a field that a new solver lacks.
static void create_probes(reader *in, silt_world *world, const silt_scene *scene, bool restart) {
    silt_error cause;
    for (size_t i = 0; i < scene->probe_count && reader_ok(in); i++) {
        if (!silt_probe_add(world, &scene->probes[i].desc, &cause) &&
            !(restart && cause.code == SILT_ERROR_INPUT)) {
            reader_fail_from(in, scene->probes[i].at, &cause);
        }
    }
}

// The scenery comes first, so that each kernel is compiled once, for what it will meet.
void populate_world(reader *in, silt_world *world, const silt_scene *scene,
                    const silt_world *earlier) {
    create_scenery(in, world, scene);
    for (size_t g = 0; g < scene->group_count && reader_ok(in); g++) {
        const scene_group *from = &scene->groups[g];
        silt_group *present = find_group(world, from->at->key);
        const silt_group *live = earlier ? silt_world_group(earlier, g) : NULL;
        bool switched = live && strcmp(silt_solver_name(silt_group_solver(live)),
                                       silt_solver_name(from->solver)) != 0;
        if (present) {
            extend_group(in, present, from);
            add_pins(in, world, present, from);
        } else {
            create_group(in, world, from, switched ? live : NULL);
        }
    }
    join_groups(in, world, scene);
    create_probes(in, world, scene, earlier != NULL);
}

static silt_world *create_world(const silt_scene *scene, const silt_world *earlier,
                                silt_device *device, bool prerolls, silt_error *error) {
    reader in = {0};
    silt_world *world = silt_world_create(device, &scene->world, &in.errors.first);
    if (world) {
        silt_world_set_preroll(world, scene->info.preroll, &in.errors.first);
    }
    APPLY_ANIMATIONS(&in, scene->animations, silt_world_animate, world)
    light_world(&in, world, scene);
    populate_world(&in, world, scene, earlier);
    if (prerolls && reader_ok(&in)) {
        silt_world_run_preroll(world, 1 / scene->info.fps, &in.errors.first);
    }
    if (!sticky_take(&in.errors, error)) {
        silt_world_destroy(world);
        return NULL;
    }
    return world;
}

silt_world *silt_scene_create_world(const silt_scene *scene, silt_device *device,
                                    silt_error *error) {
    RETURN_IF_NULL(NULL, error, scene, device);
    return create_world(scene, NULL, device, true, error);
}

silt_world *silt_scene_create_world_to_restore(const silt_scene *scene, silt_device *device,
                                               silt_error *error) {
    RETURN_IF_NULL(NULL, error, scene, device);
    return create_world(scene, NULL, device, false, error);
}

silt_world *silt_scene_restart_world(silt_scene *scene, const silt_world *world,
                                     silt_device *device, silt_error *error) {
    RETURN_IF_NULL(NULL, error, scene, world, device);
    return silt_scene_tune(scene, world, error) ? create_world(scene, world, device, true, error)
                                                : NULL;
}
