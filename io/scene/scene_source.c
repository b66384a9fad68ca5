// Reading a group's sources, and making their particles.
#include "scene_shapes.h"

#include "base/random.h"
#include "io/fill/fill.h"
#include "io/fill/fill_fitted.h"
#include "io/fill/fill_outline.h"

#include <float.h>
#include <string.h>

enum { MAX_SOURCES = 10000 };

typedef struct source_reader {
    reader *in;
    silt_scene *scene;
    const silt_world_desc *world;
    const scene_group *group;
    const node *at;
    const char *const *keys; // of its kind
    point_cloud *particles;
    uint64_t random;
    float radius[2];
    bool own_radius; // set by the source rather than the group
    silt_mesh *mesh; // that it fills, or NULL
    pose placed;     // of a prism
} source_reader;

static void read_sphere(const source_reader *source, fill *region) {
    reader *in = source->in;
    float centre[3] = {0};
    float radius = 0;
    for (int axis = 0; axis < in->dimensions; axis++) {
        centre[axis] = (region->min[axis] + region->max[axis]) / 2;
    }
    read_point(in, node_find(source->at, "position"), centre);
    if (!read_float(in, node_find(source->at, "radius"), FLT_MIN, FLT_MAX, &radius)) {
        reader_fail(in, source->at, "a sphere needs a `radius`");
    }
    for (int axis = 0; axis < in->dimensions; axis++) {
        region->min[axis] = (float)(centre[axis] - radius * in->length_scale);
        region->max[axis] = (float)(centre[axis] + radius * in->length_scale);
    }
}

static void read_solid(source_reader *source, scene_source *made, fill *region) {
    reader *in = source->in;
    read_placement(in, source->at, made->transform);
    made->mesh = source->mesh = reader_ok(in) ? read_mesh(in, source->scene, source->at) : NULL;
    if (!made->mesh || !reader_ok(in)) {
        return;
    }
    sticky_error errors = {0};
    region->mesh = watertight_create(made->mesh, &errors);
    if (sticky_ok(&errors)) {
        region_place_mesh(region, made->transform);
    } else {
        reader_fail_from(in, source->at, &errors.first);
    }
}

static const char *volume_field_of(const silt_solver *solver) {
    const silt_field *field = NULL;
    for (size_t i = 0; (field = silt_solver_field(solver, i)); i++) {
        if (field->flags & SILT_FIELD_VOLUME) {
            return field->name;
        }
    }
    return NULL;
}

// The caller frees it.
static fill read_region(source_reader *source, scene_source *made) {
    reader *in = source->in;
    const scene_kind *kind = read_kind(in, source->at, "fill", fill_kinds, "a fill needs a shape");
    int shape = kind->code;
    fill region = {.dimensions = in->dimensions,
                   .round = shape == FILL_SPHERE,
                   .volume_field = volume_field_of(source->group->solver),
                   .radius = {source->radius[0], source->radius[1]}};
    memcpy(region.min, source->world->min, sizeof region.min);
    memcpy(region.max, source->world->max, sizeof region.max);
    source->keys = kind->keys;
    check_source_keys(in, source->group, source->at, source->keys);
    if (shape == FILL_BOX) {
        read_point(in, node_find(source->at, "min"), region.min);
        read_point(in, node_find(source->at, "max"), region.max);
    } else if (shape == FILL_SPHERE) {
        read_sphere(source, &region);
    } else if (shape == FILL_MESH) {
        read_solid(source, made, &region);
    } else {
        double least_depth = (region.volume_field ? 4.0 : 2.0) * source->radius[1];
        region.prism = shape == FILL_CYLINDER
                           ? read_cylinder(in, source->scene, source->at)
                           : read_image_shape(in, source->scene, source->at, least_depth);
        // A solid's lattice must lie along the axes. Loose particles are turned once they are made.
        source->placed = region.prism.at;
        region.prism.at = region.volume_field ? region.prism.at : (pose){.rotation.w = 1};
        region_bound_prism(&region);
    }
    for (int axis = 0; axis < in->dimensions; axis++) {
        if (!(region.min[axis] < region.max[axis] &&
              isfinite(region.max[axis] - region.min[axis]))) {
            reader_fail(in, source->at,
                        "the region must be finite with min below max, but %c is %g to %g",
                        "xyz"[axis], region.min[axis], region.max[axis]);
        }
    }
    region.counted =
        read_count(in, node_find(source->at, "count"), 0, SILT_MAX_PARTICLES, &region.count);
    region.count = (uint32_t)fmin(round(region.count * in->count_scale), UINT32_MAX);
    return region;
}

static void finish_prism(source_reader *source, const fill *region) {
    point_cloud *particles = source->particles;
    const silt_field *field =
        region->prism.picture.pixels ? color_field_of(source->group->solver) : NULL;
    word *colors =
        field ? point_cloud_field(particles, field->name, 1, sticky_slot(&source->in->errors))
              : NULL;
    float *positions = (float *)point_cloud_find(particles, "position");
    const word *radii = point_cloud_find(particles, "radius");
    for (size_t i = 0; i < particles->count; i++) {
        dvec3 point = from_floats(&positions[3 * i]);
        if (colors) {
            colors[i].bits = prism_color(&region->prism, point, radii[i].real);
        }
        if (!region->volume_field) {
            to_floats(vadd(source->placed.position, rotate(source->placed.rotation, point)),
                      &positions[3 * i]);
        }
    }
}

static void read_fill(source_reader *source, scene_source *made) {
    reader *in = source->in;
    fill region = read_region(source, made);
    sticky_error errors = {0};
    fill_losses lost = {0};
    if (reader_ok(in) && region.volume_field) {
        lost = fitted_points(&region, source->particles, &errors);
    } else if (reader_ok(in)) {
        fill_points(&region, &source->random, source->particles, &errors);
    }
    if (region.prism.dimensions && reader_ok(in) && sticky_ok(&errors)) {
        finish_prism(source, &region);
    }
    bool pictured = region.prism.picture.pixels;
    if (region.volume_field && !made->mesh && !pictured && source->particles->count > 0) {
        silt_error cause;
        silt_mesh *outline =
            fill_outline(&region, source->particles->count, made->transform, &cause);
        made->mesh =
            keep_mesh(in, source->scene, (scene_mesh){.at = source->at, .mesh = outline}, &cause);
    }
    region_free(&region);
    if (!sticky_ok(&errors)) {
        reader_fail_from(in, source->at, &errors.first);
    } else if (lost.breaks > 0) {
        reader_warn(in, source->at,
                    "parts of the mesh are thinner than two particles, so it breaks in %u "
                    "place%s; use a smaller radius",
                    lost.breaks, lost.breaks > 1 ? "s" : "");
    } else if (lost.share > 0.03) {
        reader_warn(in, source->at,
                    "%.0f%% of the %s is thinner than two particles, and is left out; use a "
                    "smaller radius",
                    100 * lost.share, pictured ? "image" : "mesh");
    }
}

static void sample_uniform(source_reader *source, const char *field, const float range[2]) {
    word *values = point_cloud_field(source->particles, field, 1, sticky_slot(&source->in->errors));
    for (size_t i = 0; values && i < source->particles->count; i++) {
        values[i].real = (float)random_between(&source->random, range[0], range[1]);
    }
}

// Adds the source's `speed`, in a random direction, and its `velocity_spread`.
static void scatter_velocities(source_reader *source) {
    reader *in = source->in;
    double spread = 0;
    float speed[2] = {0};
    bool spreads = read_number(in, node_find(source->at, "velocity_spread"), 0, FLT_MAX, &spread);
    bool has_speed = read_range(in, node_find(source->at, "speed"), 0, speed);
    word *velocities = spreads || has_speed ? point_cloud_field(source->particles, "velocity", 3,
                                                                sticky_slot(&in->errors))
                                            : NULL;
    for (size_t i = 0; velocities && i < source->particles->count; i++) {
        double direction[3] = {0};
        for (int axis = 0; has_speed && axis < in->dimensions; axis++) {
            direction[axis] = random_normal(&source->random);
        }
        double scale =
            has_speed ? random_between(&source->random, speed[0], speed[1]) /
                            fmax(hypot(hypot(direction[0], direction[1]), direction[2]), DBL_MIN)
                      : 0;
        for (size_t axis = 0; axis < (size_t)in->dimensions; axis++) {
            velocities[3 * i + axis].real +=
                (float)(scale * direction[axis] + spread * random_normal(&source->random));
        }
    }
}

// What the source says wins over a file's column, which wins over what the group says.
static void read_start_values(source_reader *source) {
    reader *in = source->in;
    read_field_values(in, source->group, source->at, source->keys, source->particles);
    read_start_value(in, node_find(source->at, "velocity"),
                     &(silt_field){"velocity", .type = SILT_VECTOR}, source->particles);
    float mass[2] = {source->group->mass[0], source->group->mass[1]};
    if (read_positive_range(in, node_find(source->at, "mass"), mass) ||
        (mass[0] > 0 && !point_cloud_find(source->particles, "mass"))) {
        sample_uniform(source, "mass", mass);
    }
    scatter_velocities(source);
    float lifetime[2];
    if (read_positive_range(in, node_find(source->at, "lifetime"), lifetime)) {
        sample_uniform(source, "lifetime", lifetime);
    }
}

static void warn_if_outside(const source_reader *source) {
    const word *positions = point_cloud_find(source->particles, "position");
    size_t outside = 0;
    for (size_t i = 0; i < source->particles->count; i++) {
        outside += !domain_contains(source->world, (const float *)&positions[3 * i]);
    }
    if (outside) {
        reader_warn(source->in, source->at,
                    "%zu of its %u particles start outside the domain; closed walls move them in, "
                    "periodic ones wrap them and open ones remove them",
                    outside, source->particles->count);
    }
}

// A step that moves a particle by less than half the spacing of floats does not move it at all.
static void warn_if_coarse(const source_reader *source) {
    const word *positions = point_cloud_find(source->particles, "position");
    const word *radii = point_cloud_find(source->particles, "radius");
    for (size_t i = 0; i < (size_t)source->particles->count * 3; i++) {
        float far = fabsf(positions[i].real);
        if (far * FLT_EPSILON > radii[i / 3].real / 256) {
            reader_warn(source->in, source->at,
                        "%g m from the origin, 32-bit positions are too coarse for a radius of "
                        "%g m, and slow particles will stand still; move the scene nearer",
                        far, radii[i / 3].real);
            return;
        }
    }
}

void count_fills(reader *in, silt_scene *scene, const scene_group *group) {
    const node *items = node_find(group->at, "sources");
    double count = 0;
    for (const node *item = items && items->kind == NODE_LIST ? items->first : NULL;
         item && reader_ok(in); item = item->next) {
        if (!is_given(in, node_find(item, "fill"))) {
            continue;
        }
        source_reader source = {.in = in,
                                .scene = scene,
                                .world = &scene->world,
                                .group = group,
                                .at = item,
                                .radius = {group->radius[0], group->radius[1]}};
        read_positive_range(in, node_find(item, "particle_radius"), source.radius);
        fill region = read_region(&source, &(scene_source){0});
        sticky_error errors = {0};
        if (reader_ok(in)) {
            count += (region.volume_field ? fitted_estimate : fill_estimate)(&region, &errors);
        }
        region_free(&region);
        silt_error cause = errors.first;
        if (!(in->particles + count <= in->desc->max_particles)) {
            silt_fail(&cause, SILT_ERROR_LIMIT,
                      "with this the scene has about %.3g particles, and the limit is %u; use a "
                      "larger radius, or give a count",
                      in->particles + count, in->desc->max_particles);
        } else if (in->desc->device) {
            silt_device_check_room(in->desc->device, group->solver, in->dimensions, count, &cause);
        }
        if (cause.code) {
            reader_fail_from(in, item, &cause);
        }
    }
    in->particles += count;
}

static void read_source(reader *in, silt_scene *scene, const scene_group *group,
                        scene_source *made) {
    source_reader source = {.in = in,
                            .scene = scene,
                            .world = &scene->world,
                            .group = group,
                            .at = made->at,
                            .particles = &made->particles,
                            .random = scene->world.seed,
                            .radius = {group->radius[0], group->radius[1]}};
    // Each source has its own stream, so that editing one leaves the others as they were.
    for (const char *c = group->at->key; *c; c++) {
        random_mix(&source.random, (unsigned char)*c);
    }
    random_mix(&source.random, group->earlier_sources + (uint64_t)(made - group->sources));

    read_map(in, source.at, NULL);
    if (is_given(in, node_find(source.at, "generate"))) {
        made->seed = random_bits(&source.random);
        read_generated(in, scene, group, made);
        return;
    }
    if (is_given(in, node_find(source.at, "emit"))) {
        read_emitter(in, scene, group, made);
        return;
    }
    source.own_radius =
        read_positive_range(in, node_find(source.at, "particle_radius"), source.radius);
    if (is_given(in, node_find(source.at, "fill"))) {
        read_fill(&source, made);
    } else if (is_given(in, node_find(source.at, "file"))) {
        source.keys = read_file(in, group, source.at, source.particles);
        if (source.own_radius || !point_cloud_find(source.particles, "radius")) {
            sample_uniform(&source, "radius", source.radius);
        }
    } else {
        static const char *const any[] = {"fill",  "file",  "emit",     "generate",
                                          "min",   "max",   "position", "radius",
                                          "count", "group", "columns",  NULL};
        check_source_keys(in, group, source.at, any);
        reader_fail(in, source.at, "a source needs `fill`, `file`, `emit` or `generate`");
    }
    if (wants_mesh_colors(source.at)) {
        read_mesh_colors(in, source.mesh, source.at);
        color_fill(in, group, made);
    }
    if (reader_ok(in)) {
        read_start_values(&source);
        warn_if_outside(&source);
        warn_if_coarse(&source);
    }
}

void read_sources(reader *in, silt_scene *scene, scene_group *group) {
    const node *items = node_find(group->at, "sources");
    if (!is_given(in, items)) {
        if (!in->desc->allow_empty && !group->follows.group) {
            reader_warn(in, group->at, "it has no `sources`, and so no particles");
        }
        return;
    }
    if (items->count > MAX_SOURCES) {
        reader_fail(in, items, "a group may have up to %d sources", MAX_SOURCES);
    }
    group->sources = read_items(in, items, "source", sizeof *group->sources);
    for (const node *item = group->sources ? items->first : NULL; item && reader_ok(in);
         item = item->next) {
        scene_source *source = &group->sources[group->source_count++];
        source->at = item;
        read_source(in, scene, group, source);
    }
}
