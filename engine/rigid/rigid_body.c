#include "rigid_body.h"

void body_set_mass(body *solid, double mass, int dimensions) {
    // The mean square of each coordinate: h^2 / 3 in a box, r^2 / 4 across a cylinder, and r^2 / (d
    // + 2) in a ball.
    dvec3 spread = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        bool across = solid->shape == GPU_SHAPE_CYLINDER && axis != 1;
        spread.at[axis] = solid->size.at[axis] * solid->size.at[axis] / (across ? 4 : 3) +
                          solid->rounding * solid->rounding / (dimensions + 2);
    }
    solid->inverse_mass = mass > 0 ? 1 / mass : 0;
    for (int axis = 0; axis < 3; axis++) {
        double square = spread.at[(axis + 1) % 3] + spread.at[(axis + 2) % 3];
        bool turns = dimensions == 3 || axis == 2;
        solid->inverse_inertia.at[axis] = turns ? solid->inverse_mass / square : 0;
    }
}

double body_density(const body *solid, int dimensions) {
    double r = solid->rounding;
    double box = 4 * solid->size.x * solid->size.y * (dimensions == 3 ? 2 * solid->size.z : 1);
    box *= solid->shape == GPU_SHAPE_CYLINDER ? M_PI / 4 : 1;
    double ball = M_PI * r * r * (dimensions == 3 ? r * 4 / 3 : 1);
    return solid->inverse_mass > 0 ? 1 / (solid->inverse_mass * (box + ball)) : 0;
}

dvec3 body_spin_from(const body *solid, dvec3 moment) {
    if (solid->inverse_mass == 0) {
        return dvec3_of(0, 0, 0);
    }
    dvec3 own = rotate(conjugate(solid->at.rotation), moment);
    return rotate(solid->at.rotation, vmul(solid->inverse_inertia, own));
}

void body_push(body *solid, dvec3 impulse, dvec3 moment) {
    solid->velocity = vadd(solid->velocity, vscale(impulse, solid->inverse_mass));
    solid->spin = vadd(solid->spin, body_spin_from(solid, moment));
}

double inner_radius(const body *solid, int dimensions) {
    double least = fmin(solid->size.x, solid->size.y);
    return solid->rounding + (dimensions == 3 ? fmin(least, solid->size.z) : least);
}

static contact box_gap(const body *shape, dvec3 p, int dimensions) {
    dvec3 outside = {0};
    contact face = {p, AXES[1], -INFINITY};
    for (int axis = 0; axis < dimensions; axis++) {
        double beyond = fabs(p.at[axis]) - shape->size.at[axis];
        outside.at[axis] = copysign(fmax(beyond, 0), p.at[axis]);
        if (beyond > face.gap) {
            face = (contact){p, vscale(AXES[axis], copysign(1, p.at[axis])), beyond};
        }
    }
    contact nearest = face.gap > 0 ? (contact){p, normalize(outside), length(outside)} : face;
    nearest.gap -= shape->rounding;
    return nearest;
}

contact convex_gap(const body *shape, dvec3 p, int dimensions) {
    if (shape->shape != GPU_SHAPE_CYLINDER) {
        return shape->shape == GPU_SHAPE_PLANE ? (contact){p, AXES[1], p.y}
                                               : box_gap(shape, p, dimensions);
    }
    double out = hypot(p.x, p.z);
    contact section = box_gap(shape, dvec3_of(out, p.y, 0), 2);
    dvec3 normal = vscale(out > 0 ? dvec3_of(p.x / out, 0, p.z / out) : AXES[0], section.normal.x);
    normal.y = section.normal.y;
    return (contact){p, normal, section.gap};
}

void body_bounds(const body *solid, pose at, dvec3 *middle, dvec3 *half) {
    dvec3 centre = {0};
    dvec3 size = solid->size;
    if (solid->mesh) {
        dvec3 min = from_floats(solid->mesh->info.min);
        dvec3 max = from_floats(solid->mesh->info.max);
        centre = vmul(solid->size, vscale(vadd(min, max), 0.5));
        size = vmul(solid->size, vscale(vsub(max, min), 0.5));
    }
    *middle = vadd(at.position, rotate(at.rotation, centre));
    *half = dvec3_of(solid->rounding, solid->rounding, solid->rounding);
    for (int own = 0; own < 3; own++) {
        dvec3 edge = {0};
        edge.at[own] = size.at[own];
        edge = rotate(at.rotation, edge);
        *half = vadd(*half, dvec3_of(fabs(edge.x), fabs(edge.y), fabs(edge.z)));
    }
}

const char *material_fault(float restitution, float friction, double slip) {
    if (restitution != SILT_UNSET && !(restitution >= 0 && restitution <= 1)) {
        return "restitution must be from 0 to 1";
    }
    if (slip != SILT_UNSET && !(slip >= 0 && slip <= 1)) {
        return "slip must be from 0 to 1";
    }
    return friction == SILT_UNSET || (friction >= 0 && isfinite(friction))
               ? NULL
               : "friction must be 0 or more";
}
