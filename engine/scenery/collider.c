#include "collider.h"

#include "base/hash.h"
#include "engine/mesh/revolution.h"
#include "group_filter.h"

// Stretching may have left a round shape with no simple distance.
static bool is_distorted(silt_shape shape, dvec3 scale, int dimensions) {
    bool oval = dimensions == 3 && fabs(scale.x) != fabs(scale.z);
    bool round = shape == SILT_SHAPE_SPHERE || shape == SILT_SHAPE_CAPSULE;
    return shape == SILT_SHAPE_CYLINDER ? oval : round && (oval || fabs(scale.x) != fabs(scale.y));
}

static const char *fault_of_shape(const silt_collider_desc *desc, int dimensions) {
    for (int axis = 0; axis < dimensions; axis++) {
        if (!isnormal(desc->scale[axis])) {
            return "scale must be finite, and not 0";
        }
    }
    switch (desc->shape) {
    case SILT_SHAPE_PLANE:
        return NULL;
    case SILT_SHAPE_BOX:
        return all_positive(desc->extent, dimensions) ? NULL : "a box's size must be positive";
    case SILT_SHAPE_CAPSULE:
    case SILT_SHAPE_SPHERE:
        return all_positive(&desc->radius, 1) && desc->length >= 0 && isfinite(desc->length)
                   ? NULL
                   : "radius must be positive, and length 0 or more";
    case SILT_SHAPE_CYLINDER:
        return all_positive(&desc->radius, 1) && all_positive(&desc->length, 1)
                   ? NULL
                   : "a cylinder's radius and length must be positive";
    case SILT_SHAPE_MESH:
        if (!desc->mesh) {
            return "it has no mesh";
        }
        return desc->mesh->info.closed || desc->side == SILT_SIDE_USUAL ||
                       desc->side == SILT_SIDE_HOLLOW
                   ? NULL
                   : "the mesh has open edges, so it has no inside, and can only be hollow";
    default:
        return "it has no known shape";
    }
}

static const char *fault_of(const silt_collider_desc *desc, int dimensions) {
    if (desc->side > SILT_SIDE_HOLLOW || !all_finite(desc->color, 3)) {
        return "it needs a known side and a finite colour";
    }
    if (desc->mass != 0) {
        bool simple = desc->shape == SILT_SHAPE_BOX ||
                      ((desc->shape == SILT_SHAPE_SPHERE || desc->shape == SILT_SHAPE_CYLINDER) &&
                       !is_distorted(desc->shape, from_floats(desc->scale), dimensions));
        if (!all_positive(&desc->mass, 1)) {
            return "mass must be positive";
        }
        if (!simple || desc->side > SILT_SIDE_SOLID || desc->motion.keyframe_count) {
            return "only a solid box, or a round sphere or cylinder, without keyframes, can have a "
                   "mass";
        }
    }
    const char *fault = material_fault(desc->restitution, desc->friction, desc->slip);
    return fault ? fault : fault_of_shape(desc, dimensions);
}

static const char *fault_of_desc(const void *desc, int dimensions) {
    return fault_of(desc, dimensions);
}

static const animatable_type animatable_collider = {
    "a collider", sizeof(silt_collider_desc),
    (const animatable[]){{"scale", offsetof(silt_collider_desc, scale), VALUE_SCALE},
                         {"restitution", offsetof(silt_collider_desc, restitution), VALUE_FLOAT},
                         {"friction", offsetof(silt_collider_desc, friction), VALUE_FLOAT},
                         {"slip", offsetof(silt_collider_desc, slip), VALUE_DOUBLE},
                         {"color", offsetof(silt_collider_desc, color), VALUE_TRIPLE},
                         {0}},
    fault_of_desc, "position, rotation"};

static bool is_ever_distorted(const silt_collider *collider, int dimensions) {
    const track *scale = animator_find(&collider->animated, "scale");
    silt_shape shape = collider->desc.shape;
    bool distorted = is_distorted(shape, from_floats(collider->desc.scale), dimensions);
    for (uint32_t k = 0; scale && k < scale->count; k++) {
        distorted |= is_distorted(shape, scale->keys[k].value, dimensions);
    }
    return distorted;
}

// A distorted shape becomes a mesh.
static bool hold_mesh(silt_collider *collider, pooled_mesh *before, silt_error *error) {
    const silt_collider_desc *desc = &collider->desc;
    int dimensions = collider->owner->globals->domain.dimensions;
    bool round = is_ever_distorted(collider, dimensions);
    if (desc->shape != SILT_SHAPE_MESH && !round) {
        return true;
    }
    silt_mesh *mesh =
        desc->shape == SILT_SHAPE_CYLINDER ? mesh_create_cylinder(desc->radius, desc->length, error)
        : round                            ? mesh_create_capsule(dimensions, desc->radius,
                                      desc->shape == SILT_SHAPE_CAPSULE ? desc->length : 0, error)
                                           : mesh_retain(desc->mesh);
    collider->pooled =
        mesh_pool_acquire(collider->owner, mesh, before, collider_is_drawn(desc), error);
    silt_mesh_destroy(mesh);
    return collider->pooled != NULL;
}

static int side_of(const silt_collider_desc *desc, int dimensions) {
    bool surface = desc->shape == SILT_SHAPE_MESH && dimensions == 3;
    const int sides[] = {
        [SILT_SIDE_USUAL] = !surface, [SILT_SIDE_SOLID] = 1, [SILT_SIDE_CONTAINER] = -1};
    return desc->side == SILT_SIDE_HOLLOW ? 0 : sides[desc->side];
}

void collider_follow_mesh(silt_collider *collider) {
    body *solid = &collider->solid;
    solid->mesh = pooled_shape(collider->pooled);
    if (solid->mesh) {
        const silt_mesh_info *info = &solid->mesh->info;
        dvec3 far = {0};
        for (int axis = 0; axis < info->dimensions; axis++) {
            far.at[axis] = fabs(solid->size.at[axis]) * fmaxf(-info->min[axis], info->max[axis]);
        }
        collider->reach = length(far);
        collider->half_size = far;
    }
}

static void size_body(silt_collider *collider) {
    const silt_collider_desc *desc = &collider->desc;
    const silt_world_desc *world = &collider->owner->globals->domain;
    body *solid = &collider->solid;
    solid->restitution = desc->restitution;
    solid->friction = desc->friction;
    dvec3 far = {0};
    for (int axis = 0; axis < world->dimensions; axis++) {
        double scale = fabsf(desc->scale[axis]);
        if (solid->mesh) {
            solid->size.at[axis] = desc->scale[axis];
        } else if (desc->shape == SILT_SHAPE_PLANE) {
            far.at[axis] = (double)world->max[axis] - world->min[axis];
        } else if (desc->shape == SILT_SHAPE_BOX) {
            far.at[axis] = solid->size.at[axis] = scale * desc->extent[axis] / 2;
        } else if (desc->shape == SILT_SHAPE_CYLINDER) {
            solid->size.at[axis] = scale * (axis == 1 ? desc->length / 2 : desc->radius);
            far.at[axis] = axis < 2 ? solid->size.at[axis] : 0;
        } else {
            solid->rounding = scale * desc->radius;
            far.y = solid->size.y =
                desc->shape == SILT_SHAPE_CAPSULE ? scale * desc->length / 2 : 0;
        }
    }
    solid->size.z = solid->mesh && world->dimensions == 2 ? 1 : solid->size.z;
    collider->reach = length(far) + solid->rounding;
    collider->half_size = vadd(far, vscale(dvec3_of(1, 1, world->dimensions - 2), solid->rounding));
    collider_follow_mesh(collider);
}

void collider_sample(silt_collider *collider, sampling how, interval time) {
    if (collider->animated.channels.count) {
        animator_sample(&collider->animated, &collider->desc, how,
                        counted_from(time, collider->path.began));
        size_body(collider);
    }
}

double collider_swelling(const silt_collider *collider, interval time, double *least_reach) {
    const track *scale = animator_find(&collider->animated, "scale");
    *least_reach = collider->reach;
    if (!scale) {
        return 0;
    }
    interval own = counted_from(time, collider->path.began);
    dvec3 least;
    dvec3 most;
    track_bounds(scale, own, &least, &most);
    double unscaled = 0;
    for (int axis = 0; axis < collider->path.dimensions; axis++) {
        double half = collider->half_size.at[axis] / collider->desc.scale[axis];
        unscaled = fmax(unscaled, half);
        *least_reach = fmin(*least_reach, collider->reach * least.at[axis] / most.at[axis]);
    }
    return unscaled * track_top_rate(scale, own, length);
}

static void make_body(silt_collider *collider) {
    const silt_collider_desc *desc = &collider->desc;
    const silt_world_desc *world = &collider->owner->globals->domain;
    body *solid = &collider->solid;
    *solid = (body){.shape = collider->pooled                  ? GPU_SHAPE_MESH
                             : desc->shape == SILT_SHAPE_PLANE ? GPU_SHAPE_PLANE
                             : desc->shape == SILT_SHAPE_CYLINDER && world->dimensions == 3
                                 ? GPU_SHAPE_CYLINDER
                                 : GPU_SHAPE_ROUNDED_BOX,
                    .side = side_of(desc, world->dimensions),
                    .mesh = pooled_shape(collider->pooled),
                    .at = trajectory_at(&collider->path, collider->owner->globals->time)};
    size_body(collider);
    if (desc->mass > 0) {
        body_set_mass(solid, desc->mass, world->dimensions);
        solid->at = trajectory_at(&collider->path, collider->path.began);
        trajectory_start_velocity(&collider->path, &solid->velocity, &solid->spin);
    }
}

void collider_free_parts(silt_collider *collider) {
    mesh_pool_release(collider->owner, collider->pooled);
    trajectory_free(&collider->path);
    group_filter_free(&collider->desc.groups);
    free((void *)collider->desc.name);
}

static bool build(silt_collider *made, const silt_collider_desc *desc, double began,
                  pooled_mesh *before, silt_error *error) {
    silt_collider_desc known = silt_collider_defaults();
    int dimensions = made->owner->globals->domain.dimensions;
    if (!silt_read_desc(&known, desc, "silt_collider_desc", error) ||
        !no_fault(fault_of(&known, dimensions), error)) {
        return false;
    }
    if (known.mass > 0 && animator_find(&made->animated, "scale")) {
        return no_fault("a collider whose scale is animated cannot have a mass", error);
    }
    made->desc = known;
    made->desc.name = strdup(known.name ? known.name : "");
    made->desc.measured |= known.mass > 0;
    if (!group_filter_copy(&made->desc.groups, error) ||
        !(made->desc.name || silt_out_of_memory(error)) ||
        !trajectory_create(&made->path, &known.motion, dimensions, began, error) ||
        !hold_mesh(made, before, error)) {
        collider_free_parts(made);
        return false;
    }
    made->desc.motion = made->path.motion;
    made->desc.mesh = known.shape == SILT_SHAPE_MESH ? known.mesh : NULL;
    make_body(made);
    made->step.end = made->solid.at;
    made->owner->revision++;
    return true;
}

silt_collider *collider_create(scenery *owner, const silt_collider_desc *desc, silt_error *error) {
    silt_collider *collider = list_new(&owner->colliders, sizeof *collider, error);
    if (!collider) {
        return NULL;
    }
    *collider = (silt_collider){.owner = owner, .id = owner->colliders_made + 1};
    if (!build(collider, desc, scenery_now(owner), NULL, error)) {
        list_delete(&owner->colliders, collider);
        return NULL;
    }
    owner->colliders_made++;
    return collider;
}

bool collider_replace(silt_collider *collider, const silt_collider_desc *desc,
                      silt_collider *before, silt_error *error) {
    silt_collider made = {
        .owner = collider->owner, .id = collider->id, .animated = collider->animated};
    if (!build(&made, desc, collider->path.began, collider->pooled, error)) {
        return false;
    }
    animator_remove_changed(&made.animated, &collider->desc, &made.desc);
    if (trajectory_equal(&made.path, &collider->path)) {
        trajectory kept = collider->path;
        collider->path = made.path;
        made.path = kept;
        made.desc.motion = kept.motion;
        made.step.end = made.solid.at = collider->solid.at;
        made.solid.velocity = collider->solid.velocity;
        made.solid.spin = collider->solid.spin;
        made.last_contacts = collider->last_contacts;
        if (collider->desc.mass > 0 && made.desc.mass == 0) { // it stops where it is
            trajectory_hold(&made.path, made.solid.at);
        }
    }
    *before = *collider;
    *collider = made;
    return true;
}

bool collider_same_shape(const silt_collider *a, const silt_collider *b) {
    const silt_collider_desc *p = &a->desc;
    const silt_collider_desc *q = &b->desc;
    bool same = p->shape == q->shape && p->mesh == q->mesh && a->solid.side == b->solid.side &&
                p->radius == q->radius && p->length == q->length;
    for (int axis = 0; axis < 3; axis++) {
        same = same && p->extent[axis] == q->extent[axis] && p->scale[axis] == q->scale[axis];
    }
    return same;
}

bool silt_collider_restart(silt_collider *collider, const silt_motion *motion, silt_error *error) {
    RETURN_IF_NULL(false, error, collider, motion);
    silt_collider_desc desc = collider->desc;
    desc.motion = *motion;
    silt_collider made = {
        .owner = collider->owner, .id = collider->id, .animated = collider->animated};
    if (!build(&made, &desc, scenery_now(collider->owner), collider->pooled, error)) {
        return false;
    }
    collider_free_parts(collider);
    *collider = made;
    collider_sample(collider, SAMPLE_MIDDLE, instant(collider->owner->globals->time));
    return true;
}

// A round shape that its keyframes stretch is a mesh from the start.
static bool animate_member(silt_collider *collider, const char *key,
                           const silt_animation *animation, silt_error *error) {
    int dimensions = collider->path.dimensions;
    if (!animator_set(&collider->animated, &animatable_collider, &collider->desc, dimensions, key,
                      animation, error)) {
        return false;
    }
    if (!collider->pooled && !hold_mesh(collider, NULL, error)) {
        animator_remove(&collider->animated, key);
        return false;
    }
    if (collider->pooled && !collider->solid.mesh) {
        make_body(collider);
    }
    return true;
}

bool silt_collider_animate(silt_collider *collider, const char *key,
                           const silt_animation *animation, silt_error *error) {
    RETURN_IF_NULL(false, error, collider, key);
    double now = collider->owner->globals->time;
    bool moves = trajectory_has_key(key);
    bool grows = strcmp(key, "scale") == 0;
    if (animation && (moves || grows) && collider->desc.mass > 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "a collider with a mass cannot animate its %s",
                         key);
    }
    if (animation && grows && collider->desc.shape == SILT_SHAPE_PLANE) {
        return no_fault("a plane has no scale", error);
    }
    if (!(moves ? trajectory_animate(&collider->path, key, animation, now, error)
                : animate_member(collider, key, animation, error))) {
        return false;
    }
    if (collider->desc.mass == 0) {
        collider->step.end = collider->solid.at = trajectory_at(&collider->path, now);
    }
    collider->swelling = (dvec3){0};
    collider_sample(collider, SAMPLE_MIDDLE, instant(now));
    collider->owner->revision++;
    return true;
}

bool silt_collider_move(silt_collider *collider, const float position[3], const float rotation[3],
                        silt_error *error) {
    RETURN_IF_NULL(false, error, collider, position, rotation);
    return trajectory_move(&collider->path, collider->solid.at, position, rotation, error);
}

bool silt_collider_deform(silt_collider *collider, const float *positions, uint32_t vertex_count,
                          silt_error *error) {
    RETURN_IF_NULL(false, error, collider, positions);
    pooled_mesh **pooled = collider->desc.mesh ? &collider->pooled : &(pooled_mesh *){NULL};
    bool ok = mesh_pool_deform(collider->owner, pooled, positions, vertex_count, error);
    collider_follow_mesh(collider);
    return ok;
}

void silt_collider_remove(silt_collider *collider) {
    if (collider) {
        collider->owner->revision++;
        collider_free_parts(collider);
        animator_free(&collider->animated);
        list_delete(&collider->owner->colliders, collider);
    }
}

const silt_collider_desc *silt_collider_get_desc(const silt_collider *collider) {
    RETURN_IF_NULL(NULL, NULL, collider);
    return &collider->desc;
}

const silt_collider_state *collider_state(silt_collider *collider) {
    silt_collider_state *state = &collider->state;
    const body *solid = &collider->solid;
    state->id = collider->id;
    to_floats(solid->at.position, state->position);
    to_floats(solid->at.rotation.v, state->orientation);
    state->orientation[3] = (float)solid->at.rotation.w;
    to_floats(solid->velocity, state->velocity);
    to_floats(vscale(solid->spin, 180 / M_PI), state->spin);
    return state;
}

// A body that n particles touch yields to each as one of 1/n of its mass would (Tonge et al. 2012).
gpu_collider collider_row(const silt_collider *collider) {
    const body *solid = &collider->solid;
    double yield = collider_is_dynamic(collider) ? fmax(collider->last_contacts, 1) : 0;
    gpu_collider row = {
        .transform = motion_transform(collider->step, collider->id, collider->desc.measured),
        .rounding = (float)solid->rounding,
        .shape = solid->shape,
        .side = solid->side,
        .mesh_at = collider->pooled ? collider->pooled->at : 0,
        .triangles = solid->mesh ? solid->mesh->info.triangles : 0,
        .inverse_mass = (float)(yield * solid->inverse_mass),
        .restitution = collider->desc.restitution,
        .friction = collider->desc.friction,
        .slip = (float)collider->desc.slip,
        .removes = collider->desc.removes,
        .ago = (float)collider->ago,
        .deforms = pooled_deforms(collider->pooled),
        .density = yield > 0
                       ? (float)body_density(solid, collider->owner->globals->domain.dimensions)
                       : 0};
    row.transform.whole_inverse_mass = yield > 0 ? (float)solid->inverse_mass : 0;
    to_floats(solid->size, row.size);
    to_floats(vscale(solid->inverse_inertia, yield), row.inverse_inertia);
    return row;
}

void archive_collider(archive *file, silt_collider *collider) {
    bool dynamic = collider->desc.mass > 0;
    if (archive_peek(file, dynamic, 1) != dynamic) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "collider %u has a mass in only one of it and the scene", collider->id);
    }
    archive_trajectory(file, &collider->path);
    archive_pose(file, &collider->solid.at);
    double *const vectors[] = {collider->solid.velocity.at, collider->solid.spin.at,
                               collider->step.velocity.at,  collider->step.spin.at,
                               collider->state.impulse,     collider->state.angular_impulse};
    for (size_t i = 0; i < SILT_COUNT(vectors); i++) {
        archive_numbers(file, vectors[i], 3);
    }
    archive_numbers(file, &collider->speed, 1);
    archive_numbers(file, &collider->spin, 1);
    archive_count(file, &collider->last_contacts);
    if (archive_is_reading(file)) {
        collider->solid.at = dynamic
                                 ? collider->solid.at
                                 : trajectory_at(&collider->path, collider->owner->globals->time);
        collider->step.end = collider->solid.at;
    }
}

bool archive_collider_start(archive *file, const silt_collider *collider) {
    const silt_motion *motion = &collider->desc.motion;
    const float *const vectors[] = {motion->position, motion->rotation, motion->velocity,
                                    motion->spin};
    uint64_t hash = HASH_START;
    for (size_t i = 0; i < SILT_COUNT(vectors); i++) {
        hash = hash_bytes(hash, vectors[i], sizeof(float[3]));
    }
    return archive_peek(file, hash, UINT64_MAX) == hash || collider->desc.mass == 0;
}

silt_collider *colliders_pick(const scenery *owner, const silt_ray *ray, float *distance) {
    silt_collider *first = NULL;
    double nearest = INFINITY;
    EACH (silt_collider, collider, owner->colliders) {
        mesh_pool_refit(collider->pooled);
        double t = body_ray_cast(&collider->solid, collider->reach, &owner->globals->domain, ray);
        if (collider->desc.visible && isfinite(t) && t <= nearest) {
            nearest = t;
            first = collider;
        }
    }
    *distance = (float)nearest;
    return first;
}

void archive_collider_mesh(archive *file, silt_collider *collider) {
    archive_pooled_mesh(file, collider->owner, &collider->pooled);
    collider_follow_mesh(collider);
}
