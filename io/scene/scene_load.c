// Loading a scene: its top level, and then each part.
#include "scene.h"

#include "base/allocate.h"
#include "base/error.h"
#include "base/os/thread.h"
#include "base/period.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static void read_bench(reader *in, const node *root, silt_bench_plan *bench) {
    const node *map = node_find(root, "bench");
    *bench = (silt_bench_plan){.warmup = 10, .frames = 20, .energy_tolerance = -1};
    read_map(in, map, bench_keys);
    read_count(in, node_find(map, "count"), 1, SILT_MAX_PARTICLES, &bench->count);
    read_count(in, node_find(map, "warmup"), 0, MAX_FRAMES, &bench->warmup);
    read_count(in, node_find(map, "frames"), 1, MAX_FRAMES, &bench->frames);
    read_number(in, node_find(map, "energy_tolerance"), 0, FLT_MAX, &bench->energy_tolerance);
    read_flag(in, node_find(map, "pictures"), &bench->pictures);
    // Resizing keeps the particles' size and spacing, and grows the space round them.
    if (in->desc->count && bench->count) {
        in->count_scale = (double)in->desc->count / bench->count;
        in->length_scale = pow(in->count_scale, 1.0 / in->dimensions);
    }
}

static void read_limits(reader *in, silt_scene *scene) {
    const node *map = node_find(node_find(scene->document.root, "bench"), "limits");
    const char *keys[SILT_MAX_LIMITS + 1] = {0};
    silt_bench_plan *bench = &scene->bench;
    const silt_figure *figure = NULL;
    for (size_t i = 0; reader_ok(in) && scene->group_count && i < SILT_MAX_LIMITS &&
                       (figure = silt_solver_figure(scene->groups[0].solver, i));
         i++) {
        keys[i] = figure->name;
        bench->limited[bench->limit_count] = figure;
        bench->limit_count += read_number(in, node_find(map, figure->name), -DBL_MAX, DBL_MAX,
                                          &bench->limits[bench->limit_count]);
    }
    read_map(in, map, keys);
}

static void read_walls(reader *in, const node *value, silt_wall walls[3]) {
    bool per_axis = value && value->kind == NODE_LIST;
    if (per_axis && value->count != (size_t)in->dimensions) {
        reader_fail(in, value, "expected one word, or a list of %d", in->dimensions);
        return;
    }
    const node *item = per_axis ? value->first : value;
    for (int axis = 0; axis < in->dimensions; axis++) {
        int wall = SILT_WALL_CLOSED;
        read_word(in, item, wall_words, &wall);
        walls[axis] = (silt_wall)wall;
        item = per_axis ? item->next : item;
    }
}

static void read_world(reader *in, const node *root, silt_world_desc *world) {
    const node *domain = node_find(root, "domain");
    *world = silt_world_defaults();
    world->dimensions = in->dimensions;
    for (int axis = 0; axis < 3; axis++) {
        world->max[axis] = axis < in->dimensions ? (float)in->length_scale : 0;
    }
    read_vector(in, node_find(root, "gravity"), world->gravity);
    read_count(in, node_find(root, "seed"), 0, UINT32_MAX, &world->seed);
    if (read_map(in, domain, domain_keys)) {
        read_point(in, node_find(domain, "min"), world->min);
        read_point(in, node_find(domain, "max"), world->max);
        read_walls(in, node_find(domain, "walls"), world->walls);
        read_float(in, node_find(domain, "restitution"), 0, 1, &world->restitution);
        read_float(in, node_find(domain, "friction"), 0, FLT_MAX, &world->friction);
        read_float(in, node_find(domain, "slip"), 0, 1, &world->slip);
        silt_error cause;
        if (!silt_world_check(world, &cause)) {
            reader_fail_from(in, domain, &cause);
        }
    }
}

// Particles that cannot all fit will overlap for ever, whatever the solver does.
void warn_if_overfull(const reader *in, const silt_world_desc *world, const scene_group *group) {
    double room = 1;
    for (int axis = 0; axis < world->dimensions; axis++) {
        room *= (double)world->max[axis] - world->min[axis];
    }
    double filled = 0;
    size_t count = 0;
    for (size_t s = 0; s < group->source_count && reader_ok(in); s++) {
        const point_cloud *particles = &group->sources[s].particles;
        const word *radii = point_cloud_find(particles, "radius");
        for (size_t i = 0; radii && i < particles->count; i++) {
            double r = radii[i].real;
            filled += M_PI * r * r * (world->dimensions == 2 ? 1 : r * 4 / 3) / room;
        }
        count += radii ? particles->count : 0;
    }
    double densest = world->dimensions == 2 ? M_PI / sqrt(12) : M_PI / sqrt(18);
    if (filled > densest) {
        reader_warn(in, group->at,
                    "its %zu particles would fill %.0f%% of the domain, and the densest packing "
                    "fills %.0f%%, so they will overlap; use fewer, or a smaller radius",
                    count, 100 * filled, 100 * densest);
    }
}

static void read_groups(reader *in, silt_scene *scene, silt_registry *registry) {
    const node *root = scene->document.root;
    const node *groups = node_find(root, "groups");
    bool empty = !read_map(in, groups, NULL) || groups->count == 0;
    if (empty && in->desc->allow_empty) {
        return;
    }
    if (empty || groups->count > MAX_GROUPS) {
        reader_fail(in, groups ? groups : root, "a scene needs `groups`, with 1 to %d groups in it",
                    MAX_GROUPS);
        return;
    }
    scene->groups = reader_allocate(in, groups->count, sizeof *scene->groups);
    for (const node *item = scene->groups ? groups->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_group *group = &scene->groups[scene->group_count++];
        group->at = item;
        read_group(in, scene, registry, group);
        count_fills(in, scene, group);
    }
    for (size_t g = 0; scene->groups && g < scene->group_count && reader_ok(in); g++) {
        read_sources(in, scene, &scene->groups[g]);
        adopt_mesh_texture(in, &scene->groups[g]);
        warn_if_overfull(in, &scene->world, &scene->groups[g]);
    }
}

static void read_period(reader *in, const node *value, silt_scene *scene) {
    double *period = &scene->world.period;
    double frame = 1 / scene->info.fps;
    silt_error cause;
    if (!read_number(in, value, 0, DBL_MAX, period)) {
        return;
    }
    if (!silt_world_check(&scene->world, &cause)) {
        reader_fail_from(in, value, &cause);
    } else if (!period_divides_by(&scene->world, frame)) {
        reader_warn(in, value,
                    "%g s is not a whole number of frames, so they will not repeat exactly",
                    *period);
    }
}

static void read_scene(reader *in, silt_scene *scene, void *registry) {
    const node *root = scene->document.root;
    scene->info = (silt_scene_info){&scene->world, &scene->view, &scene->bench, 60, 120, 0};
    uint32_t dimensions = 3;
    read_map(in, root, top_keys);
    read_count(in, node_find(root, "dimensions"), 2, 3, &dimensions);
    in->dimensions = (int)dimensions;
    read_rate(in, node_find(root, "fps"), &scene->info.fps);
    read_count(in, node_find(root, "frames"), 1, MAX_FRAMES, &scene->info.frames);
    read_number(in, node_find(root, "preroll"), 0, MAX_FRAMES / scene->info.fps, &in->preroll);
    scene->info.preroll = in->preroll;
    read_bench(in, root, &scene->bench);
    read_animations(in, root, "", world_animated, &scene->animations);
    read_world(in, root, &scene->world);
    read_period(in, node_find(root, "period"), scene);
    read_view(in, scene);
    read_groups(in, scene, registry);
    read_limits(in, scene);
    read_colliders(in, scene);
    read_forces(in, scene);
    read_probes(in, scene);
}

static bool is_complete(const silt_scene_desc *desc, silt_error *error) {
    bool overrides = true;
    for (size_t i = 0; overrides && i < desc->override_count; i++) {
        overrides = desc->overrides && desc->overrides[i];
    }
    bool named = desc->path || desc->text;
    return (named && overrides) ||
           silt_fail(error, SILT_ERROR_INPUT, "a silt_scene_desc has NULL %s",
                     named ? "among its `overrides`" : "for its `path`");
}

silt_scene *scene_read(const silt_scene_desc *desc, scene_read_fn *read, void *user,
                       silt_error *error) {
    silt_scene_desc known = silt_scene_defaults();
    if (!silt_read_desc(&known, desc, "silt_scene_desc", error) || !is_complete(&known, error)) {
        return NULL;
    }
    if (known.max_particles > SILT_MAX_PARTICLES || known.max_triangles > SILT_MAX_TRIANGLES) {
        silt_fail(error, SILT_ERROR_INPUT, "a scene's limits can be lowered, but not raised");
        return NULL;
    }
    silt_scene *scene = allocate_or_fail(1, sizeof *scene, error);
    if (!scene) {
        return NULL;
    }
    reader in = {.desc = &known,
                 .count_scale = 1,
                 .length_scale = 1,
                 .document = &scene->document,
                 .inputs = &scene->inputs};
    void *locale = os_enter_c_locale();
    const char *path = add_input(&in, known.path ? known.path : "");
    if (path && known.text) {
        tree_read(&scene->document, path, known.text, &in.errors.first);
    } else if (path) {
        tree_load(&scene->document, path, &in.errors.first);
    }
    for (size_t i = 0; i < known.override_count && reader_ok(&in); i++) {
        tree_override(&scene->document, known.overrides[i], &in.errors.first);
    }
    if (reader_ok(&in)) {
        read(&in, scene, user);
    }
    os_leave_c_locale(locale);
    yaml_hint hint = scene->document.hint;
    if (!reader_ok(&in)) {
        bool hinted = hint.what && in.errors.first.code == SILT_ERROR_INPUT;
        silt_fail(error, in.errors.first.code, hinted ? "%s (line %zu %s)" : "%s",
                  in.errors.first.message, hint.line, hint.what);
        silt_scene_destroy(scene);
        return NULL;
    }
    return scene;
}

silt_scene *silt_scene_load(const silt_scene_desc *desc, silt_registry *registry,
                            silt_error *error) {
    RETURN_IF_NULL(NULL, error, desc, registry);
    return scene_read(desc, read_scene, registry, error);
}
