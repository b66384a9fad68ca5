#include "body_mesh.h"

typedef struct triangle {
    triple corners[3]; // in 2D, two
    triple normal;     // zero if it has no area
    int dimensions;
} triangle;

// Walks on from `node` to the next triangle whose box is within `range` of p.
static bool next_triangle(const body *shape, triple p, double range, uint32_t *node, triangle *t) {
    const silt_mesh *mesh = shape->mesh;
    t->dimensions = mesh->info.dimensions;
    while (*node < 2 * mesh->info.triangles - 1) {
        const gpu_node *box = &mesh->nodes[*node];
        triple one = minus(times(from_floats(box->min), shape->size), p);
        triple other = minus(times(from_floats(box->max), shape->size), p);
        triple off = {0};
        for (int k = 0; k < t->dimensions; k++) {
            bool outside = one.at[k] * other.at[k] > 0;
            off.at[k] = outside ? fmin(fabs(one.at[k]), fabs(other.at[k])) : 0;
        }
        bool met = length(off) <= range;
        *node = met ? *node + 1 : box->skip;
        if (met && box->item >= 0) {
            const gpu_corner *corners = &mesh->corners[3 * (size_t)box->item];
            for (int k = 0; k < 3; k++) {
                t->corners[k] = times(from_floats(corners[k].position), shape->size);
            }
            triple across =
                t->dimensions == 3 ? minus(t->corners[2], t->corners[0]) : triple_of(0, 0, 1);
            t->normal = unit(cross(minus(t->corners[1], t->corners[0]), across));
            return true;
        }
    }
    return false;
}

// Whether the foot of p on the triangle's plane is within it.
static bool is_over(const triangle *t, triple p) {
    bool over = length(t->normal) > 0;
    for (int k = 0; k < t->dimensions; k++) {
        triple edge = minus(t->corners[(k + 1) % t->dimensions], t->corners[k]);
        triple inwards = t->dimensions == 3 ? cross(t->normal, edge) : edge;
        over = over && dot(inwards, minus(p, t->corners[k])) >= -1e-9 * dot(edge, edge);
    }
    return over;
}

// From the nearest point of a triangle to p.
static triple off_triangle(const triangle *t, triple p) {
    triple off = minus(p, t->corners[0]);
    if (is_over(t, p)) {
        return scaled(t->normal, dot(t->normal, off));
    }
    for (int k = 0; k < t->dimensions; k++) {
        triple edge = minus(t->corners[(k + 1) % t->dimensions], t->corners[k]);
        triple from = minus(p, t->corners[k]);
        double share = dot(from, edge) / fmax(dot(edge, edge), 1e-300);
        from = minus(from, scaled(edge, fmin(fmax(share, 0), 1)));
        off = length(from) < length(off) ? from : off;
    }
    return off;
}

// The nearest point of the mesh, then the nearest that the planes of those so far do not hide.
// Hidden ones would trip a ball on each edge of a flat floor.
int ball_on_mesh(const body *shape, triple centre, double range,
                 contact found[MOST_MESH_CONTACTS]) {
    for (int count = 0; count < MOST_MESH_CONTACTS; count++) {
        contact nearest = {.point = centre, .gap = range};
        triangle t;
        for (uint32_t node = 0; next_triangle(shape, centre, nearest.gap, &node, &t);) {
            triple off = off_triangle(&t, centre);
            bool better = length(off) < nearest.gap;
            for (int i = 0; i < count; i++) {
                better = better && dot(off, found[i].normal) < 0.9999 * found[i].gap;
            }
            nearest = better ? (contact){centre, unit(off), length(off)} : nearest;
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
contact corner_on_mesh(const body *shape, triple centre, triple p, double range) {
    contact nearest = {.point = p, .gap = INFINITY};
    triangle t;
    for (uint32_t node = 0; next_triangle(shape, p, range, &node, &t);) {
        double height = dot(t.normal, minus(centre, t.corners[0]));
        triple normal = scaled(t.normal, copysign(1, height));
        double gap = dot(normal, minus(p, t.corners[0]));
        triple entry = gap < 0 ? between(p, centre, gap / (gap - fabs(height))) : p;
        if (gap < nearest.gap && is_over(&t, entry)) {
            nearest = (contact){p, normal, gap};
        }
    }
    return nearest;
}
