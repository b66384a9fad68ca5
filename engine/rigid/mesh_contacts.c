#include "mesh_contacts.h"

typedef struct triangle {
    dvec3 corners[3]; // in 2D, two
    dvec3 normal;     // zero if it has no area
    int dimensions;
    dvec3 velocities[3];
    uint32_t index;
} triangle;

static void fetch_triangle(const body *shape, uint32_t index, triangle *t) {
    const silt_mesh *mesh = shape->mesh;
    t->index = index;
    const gpu_corner *corners = &mesh->corners[3 * (size_t)index];
    for (int k = 0; k < 3; k++) {
        t->corners[k] = vmul(from_floats(corners[k].position), shape->size);
        if (mesh->velocities) {
            const float *velocity = mesh->velocities[3 * (size_t)index + (size_t)k];
            t->velocities[k] = vmul(from_floats(velocity), shape->size);
            t->corners[k] = vsub(t->corners[k], vscale(t->velocities[k], shape->ago));
        }
    }
    dvec3 across = t->dimensions == 3 ? vsub(t->corners[2], t->corners[0]) : dvec3_of(0, 0, 1);
    t->normal = normalize(cross(vsub(t->corners[1], t->corners[0]), across));
}

// Walks on from `node` to the next triangle whose box is within `range` of p.
static bool next_triangle(const body *shape, dvec3 p, double range, uint32_t *node, triangle *t) {
    const silt_mesh *mesh = shape->mesh;
    t->dimensions = mesh->info.dimensions;
    while (*node < 2 * mesh->info.triangles - 1) {
        const gpu_node *box = &mesh->nodes[*node];
        dvec3 one = vsub(vmul(from_floats(box->min), shape->size), p);
        dvec3 other = vsub(vmul(from_floats(box->max), shape->size), p);
        dvec3 off = {0};
        for (int k = 0; k < t->dimensions; k++) {
            bool outside = one.at[k] * other.at[k] > 0;
            off.at[k] = outside ? fmin(fabs(one.at[k]), fabs(other.at[k])) : 0;
        }
        bool met = length(off) <= range;
        *node = met ? *node + 1 : box->skip;
        if (met && box->item >= 0) {
            fetch_triangle(shape, (uint32_t)box->item, t);
            return true;
        }
    }
    return false;
}

// Whether the foot of p on the triangle's plane is within it.
static bool is_over(const triangle *t, dvec3 p) {
    bool over = length(t->normal) > 0;
    for (int k = 0; k < t->dimensions; k++) {
        dvec3 edge = vsub(t->corners[(k + 1) % t->dimensions], t->corners[k]);
        dvec3 inwards = t->dimensions == 3 ? cross(t->normal, edge) : edge;
        over = over && dot(inwards, vsub(p, t->corners[k])) >= -1e-9 * dot(edge, edge);
    }
    return over;
}

// From the nearest point of a triangle to p.
static dvec3 off_triangle(const triangle *t, dvec3 p) {
    dvec3 off = vsub(p, t->corners[0]);
    if (is_over(t, p)) {
        return vscale(t->normal, dot(t->normal, off));
    }
    for (int k = 0; k < t->dimensions; k++) {
        dvec3 edge = vsub(t->corners[(k + 1) % t->dimensions], t->corners[k]);
        dvec3 from = vsub(p, t->corners[k]);
        double share = dot(from, edge) / fmax(dot(edge, edge), 1e-300);
        from = vsub(from, vscale(edge, fmin(fmax(share, 0), 1)));
        off = length(from) < length(off) ? from : off;
    }
    return off;
}

// The nearest point of the mesh, then the nearest that the planes of those so far do not hide.
// Hidden ones would trip a ball on each edge of a flat floor.
int ball_on_mesh(const body *shape, dvec3 centre, double range, contact found[MOST_MESH_CONTACTS]) {
    for (int count = 0; count < MOST_MESH_CONTACTS; count++) {
        contact nearest = {.point = centre, .gap = range};
        triangle t;
        for (uint32_t node = 0; next_triangle(shape, centre, nearest.gap, &node, &t);) {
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
    triangle t;
    for (uint32_t node = 0; next_triangle(shape, p, range, &node, &t);) {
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

// Each corner weighs as much as the part of the triangle, or of the edge, that is opposite it.
static dvec3 weights_on(const triangle *t, dvec3 p) {
    dvec3 parts = {0};
    for (int k = 0; k < t->dimensions; k++) {
        dvec3 next = vsub(t->corners[(k + 1) % t->dimensions], p);
        parts.at[k] =
            length(t->dimensions == 2 ? next : cross(next, vsub(t->corners[(k + 2) % 3], p)));
    }
    double total = parts.x + parts.y + parts.z;
    return total > 0 ? vscale(parts, 1 / total) : AXES[0];
}

static dvec3 velocity_on(const triangle *t, dvec3 p) {
    dvec3 weights = weights_on(t, p);
    dvec3 sum = {0};
    for (int k = 0; k < t->dimensions; k++) {
        sum = vadd(sum, vscale(t->velocities[k], weights.at[k]));
    }
    return sum;
}

dvec3 locate_on_mesh(const body *shape, dvec3 p, uint32_t *index) {
    triangle best = {.dimensions = shape->mesh->info.dimensions};
    fetch_triangle(shape, *index, &best);
    dvec3 nearest = off_triangle(&best, p);
    triangle t = best;
    for (uint32_t node = 0; next_triangle(shape, p, length(nearest), &node, &t);) {
        dvec3 off = off_triangle(&t, p);
        if (dot(off, off) < dot(nearest, nearest)) {
            nearest = off;
            best = t;
        }
    }
    *index = best.index;
    return weights_on(&best, vsub(p, nearest));
}

dvec3 flow_on_mesh(const body *shape, dvec3 point, double range) {
    dvec3 flow = {0};
    dvec3 p = rotate(conjugate(shape->at.rotation), vsub(point, shape->at.position));
    triangle t = {0};
    for (uint32_t node = 0; next_triangle(shape, p, range, &node, &t);) {
        dvec3 off = off_triangle(&t, p);
        if (length(off) < range) {
            range = length(off);
            flow = velocity_on(&t, vsub(p, off));
        }
    }
    return rotate(shape->at.rotation, flow);
}
