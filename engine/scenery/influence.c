#include "influence.h"

#include "group_filter.h"

// A step in which a collider turns further than this, in radians, is too far from a straight one.
static const double max_rotation = 0.25;
// Nor may it grow by more than this share of its reach and a particle's radius. See growth_of.
static const double max_growth = 0.25;

// Where the particles, and the bodies that they could push, are at the start of the frame.
typedef struct region {
    dvec3 min, max;
    double travel; // the furthest that anything in it could get
} region;

// Explosions and jets outrun the speeds that a frame starts with, so this is generous.
static double travel_of(const silt_world_desc *domain, const silt_stats *expected, double seconds) {
    double fall = length(from_floats(domain->gravity)) * seconds;
    return (2 * expected->max_speed + fall) * seconds + 16 * expected->max_radius;
}

static region region_of(const silt_collider *collider, double seconds) {
    dvec3 middle;
    dvec3 half;
    body_bounds(&collider->solid, collider->solid.at, &middle, &half);
    double swing = fmin(collider->spin * seconds, 2) * (collider->reach - collider->solid.rounding);
    return (region){vsub(middle, half), vadd(middle, half), collider->speed * seconds + swing};
}

static bool could_meet(const silt_collider *collider, region particles, interval frame) {
    const silt_world_desc *domain = &collider->owner->globals->domain;
    const body *solid = &collider->solid;
    region own = region_of(collider, frame.end - frame.start);
    bool plane = solid->shape == GPU_SHAPE_PLANE;
    if (solid->side < 0 || trajectory_jumps(&collider->path, frame) ||
        (plane && collider->spin > 0)) {
        return true;
    }
    dvec3 up = rotate(solid->at.rotation, AXES[1]);
    double height = -dot(up, solid->at.position); // of the particles' lowest corner over a plane
    double apart = 0;
    for (int axis = 0; axis < domain->dimensions; axis++) {
        bool wraps = domain->walls[axis] == SILT_WALL_PERIODIC;
        double low = wraps ? domain->min[axis] : particles.min.at[axis];
        double high = wraps ? domain->max[axis] : particles.max.at[axis];
        height += fmin(up.at[axis] * low, up.at[axis] * high);
        apart = fmax(apart, wraps && collider->desc.mass > 0
                                ? 0
                                : fmax(own.min.at[axis] - high, low - own.max.at[axis]));
    }
    return (plane ? height : apart) <= particles.travel + own.travel;
}

static double pressure_under(const silt_collider *collider) {
    const silt_world_desc *domain = &collider->owner->globals->domain;
    region own = region_of(collider, 0);
    double head = 0; // gravity times its height
    for (int axis = 0; axis < domain->dimensions; axis++) {
        head += fabsf(domain->gravity[axis]) * (own.max.at[axis] - own.min.at[axis]);
    }
    return body_density(&collider->solid, domain->dimensions) * head;
}

// One that is near widens the region, by the speed that it can give or as a body that another could
// strike. So they are gone through until no more are found.
//
// Seen from a turning collider, a straight path bends, by a quarter of its length times the turn.
// That cannot take a particle through the collider itself, but it could through another.
collider_influence colliders_predict(const scenery *owner, const char *group, silt_stats *expected,
                                     double seconds) {
    const gpu_globals *globals = owner->globals;
    interval frame = {globals->time, globals->time + seconds};
    region near = {.travel = 0};
    memcpy(near.min.at, expected->min_position, sizeof near.min);
    memcpy(near.max.at, expected->max_position, sizeof near.max);
    collider_influence found = {0};
    double turning = 0;
    double spin = 0;
    double growing = 0;
    size_t count = 0;
    for (size_t before = SIZE_MAX; count != before;) {
        before = count;
        count = 0;
        near.travel = travel_of(&globals->domain, expected, seconds);
        EACH (silt_collider, collider, owner->colliders) {
            if (!group_filter_passes(&collider->desc.groups, group) ||
                !could_meet(collider, near, frame)) {
                continue;
            }
            bool ball = collider->solid.rounding == collider->reach; // the same however it turns
            expected->max_speed =
                fmax(expected->max_speed, 2 * (collider->speed + collider->spin * collider->reach));
            spin = ball ? spin : fmax(spin, collider->spin);
            turning = fmax(turning, collider->spin);
            double least_reach = 0;
            double swelling = collider_swelling(collider, frame, &least_reach);
            growing = fmax(growing, swelling / (least_reach + expected->min_radius));
            count++;
            if (collider_is_dynamic(collider)) {
                region own = region_of(collider, seconds);
                for (int axis = 0; axis < 3; axis++) {
                    near.min.at[axis] = fmin(near.min.at[axis], own.min.at[axis]);
                    near.max.at[axis] = fmax(near.max.at[axis], own.max.at[axis]);
                }
                found.body_pressure = fmax(found.body_pressure, pressure_under(collider));
            }
        }
    }
    double bending = count > 1 ? sqrt(spin * expected->max_speed / (2 * expected->min_radius)) : 0;
    found.substeps = seconds * fmax(fmax(turning / max_rotation, growing / max_growth), bending);
    return found;
}
