#include "mesh_contacts.h"

#include "engine/mesh/proximity.h"

static bool next_on_body(const body *shape, dvec3 p, double range, uint32_t *node,
                         mesh_triangle *t) {
    return next_triangle(&(scaled_mesh){shape->mesh, shape->size, shape->ago}, p, range, node, t);
}

// The nearest point of the mesh, then the nearest that the planes of those so far do not hide.
// Hidden ones would trip a ball on each edge of a flat floor.
int ball_on_mesh(const body *shape, dvec3 centre, double range, contact found[MOST_MESH_CONTACTS]) {
    for (int count = 0; count < MOST_MESH_CONTACTS; count++) {
        contact nearest = {.point = centre, .gap = range};
        mesh_triangle t;
        for (uint32_t node = 0; next_on_body(shape, centre, nearest.gap, &node, &t);) {
            dvec3 off = off_triangle(&t, centre);
            bool better = length(off) < nearest.gap;
            for (int i = 0; i < count; i++) {
                better = better && dot(off, found[i].normal) < 0.9999 * found[i].gap;
            }
            nearest = better ? (contact){centre, normalize(off), length(off)} : nearest;
        }
        if (length(nearest.normal) == 0) {
            return count;
        }
        found[count] = nearest;
    }
    return MOST_MESH_CONTACTS;
}

// A corner belongs on the same side of a triangle as the box's centre. It has gone through one if
// the line from the centre has.
contact corner_on_mesh(const body *shape, dvec3 centre, dvec3 p, double range) {
    contact nearest = {.point = p, .gap = INFINITY};
    mesh_triangle t;
    for (uint32_t node = 0; next_on_body(shape, p, range, &node, &t);) {
        double height = dot(t.normal, vsub(centre, t.corners[0]));
        dvec3 normal = vscale(t.normal, copysign(1, height));
        double gap = dot(normal, vsub(p, t.corners[0]));
        dvec3 entry = gap < 0 ? vlerp(p, centre, gap / (gap - fabs(height))) : p;
        if (gap < nearest.gap && is_over(&t, entry)) {
            nearest = (contact){p, normal, gap};
        }
    }
    return nearest;
}

static dvec3 velocity_on(const mesh_triangle *t, dvec3 p) {
    dvec3 weights = weights_on(t, p);
    dvec3 sum = {0};
    for (int k = 0; k < t->dimensions; k++) {
        sum = vadd(sum, vscale(t->velocities[k], weights.at[k]));
    }
    return sum;
}

dvec3 flow_on_mesh(const body *shape, dvec3 point, double range) {
    dvec3 flow = {0};
    dvec3 p = rotate(conjugate(shape->at.rotation), vsub(point, shape->at.position));
    mesh_triangle t = {0};
    for (uint32_t node = 0; next_on_body(shape, p, range, &node, &t);) {
        dvec3 off = off_triangle(&t, p);
        if (length(off) < range) {
            range = length(off);
            flow = velocity_on(&t, vsub(p, off));
        }
    }
    return rotate(shape->at.rotation, flow);
}
