#include "ray_cast.h"

static dvec3 corner_of(const body *solid, size_t triangle, size_t corner) {
    return vmul(solid->size, from_floats(solid->mesh->corners[3 * triangle + corner].position));
}

// The point is inside if an odd number of edges cross the line to its right.
static double polygon_gap(const body *solid, dvec3 p) {
    double nearest = INFINITY;
    bool inside = false;
    for (size_t k = 0; k < solid->mesh->info.triangles; k++) {
        dvec3 a = corner_of(solid, k, 0);
        dvec3 edge = vsub(corner_of(solid, k, 1), a);
        dvec3 arm = vsub(p, a);
        double share = fmin(fmax(dot(arm, edge) / dot(edge, edge), 0), 1);
        nearest = fmin(nearest, length(vsub(arm, vscale(edge, share))));
        inside ^= (arm.y < 0) != (arm.y < edge.y) && arm.x < edge.x * arm.y / edge.y;
    }
    return inside ? -nearest : nearest;
}

static bool covers(const body *solid, dvec3 p, double slack) {
    double gap = solid->mesh ? polygon_gap(solid, p) : convex_gap(solid, p, 2).gap;
    return (solid->side > 0 ? gap : fabs(gap)) <= slack;
}

static bool ray_hits_box(const gpu_node *box, dvec3 p, dvec3 d) {
    double enter = 0;
    double leave = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        double a = (box->min[axis] - p.at[axis]) / d.at[axis];
        double b = (box->max[axis] - p.at[axis]) / d.at[axis];
        if (!isnan(a) && !isnan(b)) { // otherwise the ray runs along one of its faces
            enter = fmax(enter, fmin(a, b));
            leave = fmin(leave, fmax(a, b));
        }
    }
    return enter <= leave * (1 + 1e-6);
}

// Moller and Trumbore 1997. A container is met at its far side, which is the one that is drawn.
static double cast_at_mesh(const body *solid, dvec3 p, dvec3 d) {
    const silt_mesh *mesh = solid->mesh;
    dvec3 shrink = dvec3_of(1 / solid->size.x, 1 / solid->size.y, 1 / solid->size.z);
    double met = INFINITY;
    for (uint32_t n = 0; n < 2 * mesh->info.triangles - 1;) {
        const gpu_node *box = &mesh->nodes[n];
        bool entered = ray_hits_box(box, vmul(p, shrink), vmul(d, shrink));
        n = entered ? n + 1 : box->skip;
        if (entered && box->item >= 0) {
            dvec3 a = corner_of(solid, (size_t)box->item, 0);
            dvec3 ab = vsub(corner_of(solid, (size_t)box->item, 1), a);
            dvec3 ac = vsub(corner_of(solid, (size_t)box->item, 2), a);
            dvec3 across = cross(d, ac);
            dvec3 along = cross(vsub(p, a), ab);
            double u = dot(vsub(p, a), across) / dot(ab, across);
            double v = dot(d, along) / dot(ab, across);
            double t = dot(ac, along) / dot(ab, across);
            bool better = isinf(met) || (solid->side < 0 ? t > met : t < met);
            met = fmin(u, v) > -1e-6 && u + v < 1 + 1e-6 && t > 0 && better ? t : met;
        }
    }
    return met;
}

// Sphere tracing (Hart 1996), backwards from beyond a container.
static double cast_at_convex(const body *solid, double reach, dvec3 p, dvec3 d) {
    double way = solid->side < 0 ? -1 : 1;
    double t = way > 0 ? 0 : (length(p) + 2 * reach) / length(d);
    for (int k = 0; k < 200 && t >= 0; k++) {
        double gap = convex_gap(solid, vadd(p, vscale(d, t)), 3).gap;
        if (gap < 1e-3 * reach) {
            return t > 0 ? t : INFINITY;
        }
        t += way * fmin(gap, 1e30) / length(d);
    }
    return INFINITY;
}

// A plane is drawn as far as the domain goes.
static double cast_at_plane(const silt_world_desc *world, double reach, const silt_ray *ray,
                            double t) {
    for (int axis = 0; axis < 3; axis++) {
        double x = ray->origin[axis] + t * ray->direction[axis];
        double margin = 1e-3 * reach;
        if (!(t > 0 && x > world->min[axis] - margin && x < world->max[axis] + margin)) {
            return INFINITY;
        }
    }
    return t;
}

double body_ray_cast(const body *solid, double reach, const silt_world_desc *world,
                     const silt_ray *ray) {
    quaternion back = conjugate(solid->at.rotation);
    dvec3 p = rotate(back, vsub(from_floats(ray->origin), solid->at.position));
    dvec3 d = rotate(back, from_floats(ray->direction));
    if (world->dimensions == 2) {
        return covers(solid, dvec3_of(p.x, p.y, 0), ray->slack) ? 0 : INFINITY;
    }
    if (solid->shape == GPU_SHAPE_PLANE) {
        return cast_at_plane(world, reach, ray, -p.y / d.y);
    }
    return solid->mesh ? cast_at_mesh(solid, p, d) : cast_at_convex(solid, reach, p, d);
}
