// Making a world from a scene.
#include "scene.h"

#include "base/error.h"

static void create_scenery(reader *in, silt_world *world, const silt_scene *scene) {
    silt_error cause;
    for (size_t i = 0; i < scene->collider_count && reader_ok(in); i++) {
        if (!silt_collider_add(world, &scene->colliders[i].desc, &cause)) {
            reader_fail_from(in, scene->colliders[i].at, &cause);
        }
    }
    for (size_t i = 0; i < scene->force_count && reader_ok(in); i++) {
        if (!silt_force_add(world, &scene->forces[i].desc, &cause)) {
            reader_fail_from(in, scene->forces[i].at, &cause);
        }
    }
}

static bool add_source(silt_group *group, const scene_source *source, silt_error *error) {
    if (source->generated) {
        bool set = true;
        for (const scene_param *param = source->generated; set && param->name; param++) {
            set = silt_group_set_param(group, param->name, param->value, error);
        }
        return set && silt_group_generate(group, source->radius, source->seed, error);
    }
    const point_cloud *particles = &source->particles;
    return source->emitter
               ? silt_emitter_add(group, source->emitter, error) != NULL
               : (node_find(source->at, "fill") ? silt_group_fill : silt_group_add)(
                     group, particles->count, particles->values, particles->value_count, error);
}

static void create_group(reader *in, silt_world *world, const scene_group *from) {
    silt_error cause;
    silt_group *group = silt_group_create(world, from->at->key, from->solver, &cause);
    bool made = group && silt_group_set_style(group, &from->style, &cause);
    for (size_t i = 0; made && i < from->param_count; i++) {
        made = silt_group_set_param(group, from->params[i].name, from->params[i].value, &cause);
    }
    // Sources that bring their own ids go first, so that the others are numbered after them.
    const node *at = from->at;
    for (int with_ids = 1; with_ids >= 0; with_ids--) {
        for (size_t s = 0; made && s < from->source_count; s++) {
            if ((point_cloud_find(&from->sources[s].particles, "id") != NULL) == with_ids) {
                made = add_source(group, &from->sources[s], &cause);
                at = made ? at : from->sources[s].at;
            }
        }
    }
    if (!made || !silt_group_stats(group, &cause)) {
        reader_fail_from(in, at, &cause);
    }
}

static void join_groups(reader *in, silt_world *world, const silt_scene *scene, size_t g) {
    const silt_group_names *touches = &scene->groups[g].touches;
    for (size_t other = 0; other < scene->group_count; other++) {
        for (size_t i = 0; i < touches->count && reader_ok(in); i++) {
            silt_error cause;
            if (strcmp(touches->names[i], scene->groups[other].at->key) == 0 &&
                !silt_group_set_touch(silt_world_group(world, g), silt_world_group(world, other),
                                      true, &cause)) {
                reader_fail_from(in, node_find(scene->groups[g].at, "touches"), &cause);
            }
        }
    }
}

// The scenery comes first, so that each kernel is compiled once, for what it will meet.
silt_world *silt_scene_create_world(const silt_scene *scene, silt_device *device,
                                    silt_error *error) {
    RETURN_IF_NULL(NULL, error, scene, device);
    reader in = {0};
    silt_world *world = silt_world_create(device, &scene->world, &in.errors.first);
    create_scenery(&in, world, scene);
    for (size_t g = 0; g < scene->group_count && reader_ok(&in); g++) {
        create_group(&in, world, &scene->groups[g]);
    }
    for (size_t g = 0; g < scene->group_count; g++) {
        join_groups(&in, world, scene, g);
    }
    if (!sticky_take(&in.errors, error)) {
        silt_world_destroy(world);
        return NULL;
    }
    return world;
}
