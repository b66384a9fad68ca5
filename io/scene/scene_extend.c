// Adding groups, sources, colliders, forces and probes to a world that is already made.
#include "scene.h"

#include "base/error.h"

// What further sources need to know of their group.
typedef struct group_sizes {
    float radius[2], mass[2];
    size_t source_count;
} group_sizes;

typedef struct group_record {
    group_sizes sizes;
    char name[];
} group_record;

typedef struct extension {
    silt_scene *base;
    silt_world *world;
    silt_registry *registry;
} extension;

static group_sizes sizes_of(const scene_group *group) {
    return (group_sizes){{group->radius[0], group->radius[1]},
                         {group->mass[0], group->mass[1]},
                         group->earlier_sources + group->source_count};
}

static group_record *find_record(const silt_scene *base, const char *name) {
    EACH (group_record, record, base->extensions) {
        if (strcmp(record->name, name) == 0) {
            return record;
        }
    }
    return NULL;
}

static group_sizes recall(const silt_scene *base, const char *name) {
    const group_record *record = find_record(base, name);
    for (size_t g = 0; !record && g < base->group_count; g++) {
        if (strcmp(base->groups[g].at->key, name) == 0) {
            return sizes_of(&base->groups[g]);
        }
    }
    return record ? record->sizes : (group_sizes){.radius = {DEFAULT_RADIUS, DEFAULT_RADIUS}};
}

static bool remember(silt_scene *base, const scene_group *group, silt_error *error) {
    const char *name = group->at->key;
    group_record *record = find_record(base, name);
    if (!record) {
        record = tree_allocate(&base->document, 1, sizeof *record + strlen(name) + 1, error);
        if (!record || !list_add(&base->extensions, record)) {
            return silt_out_of_memory(error);
        }
        memcpy(record->name, name, strlen(name) + 1);
    }
    record->sizes = sizes_of(group);
    return true;
}

static void read_present_group(reader *in, silt_scene *scene, const extension *to,
                               const silt_group *live, scene_group *group) {
    static const char *const keys[] = {"sources", "style", "pins", NULL};
    if (node_find(group->at, "solver")) {
        reader_fail(in, group->at, "there is already a group of this name");
    }
    read_map(in, group->at, keys);
    group_sizes sizes = recall(to->base, group->at->key);
    group->solver = silt_group_solver(live);
    memcpy(group->radius, sizes.radius, sizeof sizes.radius);
    memcpy(group->mass, sizes.mass, sizeof sizes.mass);
    group->earlier_sources = sizes.source_count;
    read_extra_fields(in, to->registry, group);
    read_style(in, scene, group);
    read_pins(in, group);
}

static void read_more_groups(reader *in, silt_scene *scene, const extension *to) {
    const node *groups = node_find(scene->document.root, "groups");
    if (!read_map(in, groups, NULL)) {
        return;
    }
    scene->groups = reader_allocate(in, groups->count, sizeof *scene->groups);
    size_t added = 0;
    for (const node *item = scene->groups ? groups->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_group *group = &scene->groups[scene->group_count++];
        const silt_group *live = find_group(to->world, item->key);
        group->at = item;
        if (live) {
            read_present_group(in, scene, to, live, group);
        } else if (++added > MAX_GROUPS || silt_world_group(to->world, MAX_GROUPS - added)) {
            reader_fail(in, item, "a scene can have at most %d groups", MAX_GROUPS);
        } else {
            read_group(in, scene, to->registry, group);
        }
        count_fills(in, scene, group);
    }
    for (size_t g = 0; scene->groups && g < scene->group_count && reader_ok(in); g++) {
        read_sources(in, scene, &scene->groups[g]);
        adopt_mesh_texture(in, &scene->groups[g]);
        warn_if_overfull(in, &scene->world, &scene->groups[g]);
    }
}

static void read_extension(reader *in, silt_scene *scene, void *user) {
    static const char *const keys[] = {"groups", "colliders", "forces", "probes", NULL};
    const extension *to = user;
    scene->world = *silt_world_get_desc(to->world);
    in->dimensions = scene->world.dimensions;
    scene->info.fps = to->base->info.fps;
    in->extended = to->world;
    read_map(in, scene->document.root, keys);
    read_more_groups(in, scene, to);
    read_colliders(in, scene);
    read_forces(in, scene);
    read_probes(in, scene);
}

bool silt_scene_extend(silt_scene *scene, silt_world *world, const silt_scene_desc *more,
                       silt_registry *registry, silt_error *error) {
    RETURN_IF_NULL(false, error, scene, world, more, registry);
    silt_scene *part =
        scene_read(more, read_extension, &(extension){scene, world, registry}, error);
    if (!part) {
        return false;
    }
    reader in = {0};
    populate_world(&in, world, part, NULL);
    for (size_t g = 0; g < part->group_count; g++) {
        if (find_group(world, part->groups[g].at->key)) {
            remember(scene, &part->groups[g], sticky_slot(&in.errors));
        }
    }
    silt_scene_destroy(part);
    return sticky_take(&in.errors, error);
}
