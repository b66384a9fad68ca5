// Contacts are found in b's own frame. A sphere is a point with a radius, and a box is its corners,
// except against another solid, whose edges may cross its own.
#include "narrow_phase.h"

#include "mesh_contacts.h"

#include <string.h>

enum { MOST_CORNERS = 8 };

typedef struct search {
    const body *a, *b;
    int dimensions;
    double reach;
    pose at; // of a
    dvec3 travel;
    contact *contacts;
    int count;
} search;

static dvec3 out_of(pose frame, dvec3 p) {
    return vadd(frame.position, rotate(frame.rotation, p));
}

static dvec3 into(pose frame, dvec3 p) {
    return rotate(conjugate(frame.rotation), vsub(p, frame.position));
}

static int main_axis(dvec3 v) {
    int axis = fabs(v.x) > fabs(v.y) ? 0 : 1;
    return fabs(v.z) > fabs(v.at[axis]) ? 2 : axis;
}

static int corner_count(const search *s) {
    return s->a->rounding > 0 ? 1 : 1 << s->dimensions;
}

// A sphere's only corner is its centre.
static dvec3 corner(const search *s, int index) {
    dvec3 signs = dvec3_of(index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1);
    return out_of(s->at, vmul(signs, s->a->size));
}

// Keeps a point's contact, if it is in reach, as that of a ball around the point.
static void add(search *s, contact c, double radius) {
    if (c.gap - radius < s->reach) {
        dvec3 point = vsub(c.point, vscale(c.normal, radius));
        s->contacts[s->count++] = (contact){point, c.normal, c.gap - radius};
    }
}

// Where a ball going from p to q first touches a convex shape, or else comes nearest. The gap is
// convex along a line, so bisection finds it.
static dvec3 approach(const body *shape, dvec3 p, dvec3 q, double radius, int dimensions) {
    for (int halving = 0; halving < 24; halving++) {
        contact middle = convex_gap(shape, vlerp(p, q, 0.5), dimensions);
        if (middle.gap > radius && dot(middle.normal, vsub(q, p)) < 0) {
            p = middle.point;
        } else {
            q = middle.point;
        }
    }
    return p;
}

// The tangent plane at the nearest point may bar a path that clears the shape, as at the seam of
// two boxes. Then take the plane where the path comes to it.
static void keep_out(search *s, dvec3 p) {
    double radius = s->a->rounding;
    contact c = convex_gap(s->b, p, s->dimensions);
    bool fixed_solid = s->b->shape != GPU_SHAPE_PLANE && s->b->inverse_mass == 0;
    if (fixed_solid && c.gap > radius && c.gap + dot(c.normal, s->travel) < radius) {
        dvec3 there = approach(s->b, p, vadd(p, s->travel), radius, s->dimensions);
        c = convex_gap(s->b, there, s->dimensions);
        c = (contact){p, c.normal, c.gap + dot(c.normal, vsub(p, there))};
    }
    add(s, c, radius);
}

// Inside a convex shape every tangent plane is a wall. A box has six; otherwise take the one that
// the point is heading for.
static void keep_within(search *s, dvec3 p) {
    if (s->b->shape == GPU_SHAPE_PLANE || s->b->rounding > 0) {
        contact ahead = convex_gap(s->b, vadd(p, s->travel), s->dimensions);
        double gap = dot(ahead.normal, s->travel) - ahead.gap;
        add(s, (contact){p, vscale(ahead.normal, -1), gap}, s->a->rounding);
        return;
    }
    for (int face = 0; face < 2 * s->dimensions; face++) {
        dvec3 normal = vscale(AXES[face / 2], face % 2 ? 1 : -1);
        add(s, (contact){p, normal, s->b->size.at[face / 2] + dot(normal, p)}, s->a->rounding);
    }
}

// Cuts a segment or convex polygon to the prism over one face of a box (Sutherland and Hodgman
// 1974). Returns how many points are left.
static int clip(dvec3 points[MOST_CORNERS], int count, dvec3 size, int face, int dimensions) {
    for (int side = 0; side < 2 * dimensions; side++) {
        int axis = side / 2;
        if (axis == face) {
            continue;
        }
        dvec3 kept[2 * MOST_CORNERS];
        int left = 0;
        for (int i = 0; i < count; i++) {
            dvec3 p = points[i];
            dvec3 q = points[(i + 1) % count];
            double p_in = size.at[axis] + (side % 2 ? p.at[axis] : -p.at[axis]);
            double q_in = size.at[axis] + (side % 2 ? q.at[axis] : -q.at[axis]);
            if (p_in >= 0) {
                kept[left++] = p;
            }
            if (p_in * q_in < 0 && (count > 2 || i == 0)) {
                kept[left++] = vlerp(p, q, p_in / (p_in - q_in));
            }
        }
        count = left < MOST_CORNERS ? left : MOST_CORNERS;
        memcpy(points, kept, (size_t)count * sizeof *kept);
    }
    return count;
}

// A capsule is the ball on its axis that is nearest the box, and the last two over the same face.
static void box_on_capsule(search *s) {
    dvec3 balls[MOST_CORNERS] = {into(s->at, s->b->size), into(s->at, vscale(s->b->size, -1))};
    bool sphere = s->b->size.y == 0;
    dvec3 p = sphere ? balls[0] : approach(s->a, balls[0], balls[1], -INFINITY, s->dimensions);
    int face = main_axis(convex_gap(s->a, p, s->dimensions).normal);
    int ends = sphere ? 0 : clip(balls, 2, s->a->size, face, s->dimensions);
    balls[ends] = p;
    for (int i = 0; i <= ends; i++) {
        contact c = convex_gap(s->a, balls[i], s->dimensions);
        dvec3 point = out_of(s->at, vsub(c.point, vscale(c.normal, c.gap)));
        dvec3 normal = vscale(rotate(s->at.rotation, c.normal), -1);
        add(s, (contact){point, normal, c.gap - s->b->rounding}, 0);
    }
}

// How far a box extends along a direction in its frame.
static double extent(dvec3 size, dvec3 direction) {
    return fabs(size.x * direction.x) + fabs(size.y * direction.y) + fabs(size.z * direction.z);
}

// Of the axes that may separate two boxes (Gottschalk 1996), the last whose gap will close, so that
// a box slides over the seam between two others. If none does, that of least overlap.
static contact separating_axis(const search *s) {
    double slack = 1e-3 * inner_radius(s->a, s->dimensions);
    contact best = {.normal = AXES[1], .gap = INFINITY};
    double latest = -INFINITY;
    for (int k = 0; k < 15; k++) {
        bool edges = k >= 6;
        dvec3 own = rotate(s->at.rotation, AXES[k % 3]);
        dvec3 axis = edges ? cross(own, AXES[k / 3 - 2]) : k < 3 ? AXES[k] : own;
        if (length(axis) < 1e-6 || (s->dimensions == 2 && (edges || k % 3 == 2))) {
            continue;
        }
        axis = vscale(normalize(axis), copysign(1, dot(axis, s->at.position)));
        double gap = dot(axis, s->at.position) - extent(s->b->size, axis) -
                     extent(s->a->size, rotate(conjugate(s->at.rotation), axis));
        double lead = edges ? gap : gap + slack; // a face wins a tie
        double when = lead > 0 ? lead / (2 * fmax(-dot(axis, s->travel), 0) + slack) : lead;
        if (gap >= s->reach || when > latest) {
            latest = gap >= s->reach ? INFINITY : when;
            best = (contact){.normal = axis, .gap = gap};
        }
    }
    return best;
}

// The corners of the face of a box that looks most nearly this way, in order.
static int face_towards(dvec3 size, dvec3 way, int dimensions, dvec3 points[MOST_CORNERS]) {
    int face = main_axis(way);
    int count = dimensions == 3 ? 4 : 2;
    for (int i = 0; i < count; i++) {
        dvec3 signs = vscale(AXES[face], copysign(1, way.at[face]));
        signs.at[(face + 1) % dimensions] = i == 0 || i == 3 ? 1 : -1;
        signs.at[dimensions == 3 ? (face + 2) % 3 : 2] = i < 2 ? 1 : -1;
        points[i] = vmul(signs, size);
    }
    return count;
}

// The face squarest to the separating axis is the base. The other box's face is clipped to it.
static void box_on_box(search *s) {
    contact axis = separating_axis(s);
    if (axis.gap >= s->reach) {
        return;
    }
    const dvec3 sizes[2] = {s->b->size, s->a->size};
    const pose frames[2] = {{.rotation.w = 1}, s->at};
    const dvec3 ways[2] = {axis.normal, rotate(conjugate(s->at.rotation), vscale(axis.normal, -1))};
    int base = fabs(ways[1].at[main_axis(ways[1])]) > fabs(ways[0].at[main_axis(ways[0])]);
    int face = main_axis(ways[base]);

    dvec3 points[MOST_CORNERS];
    int count = face_towards(sizes[!base], ways[!base], s->dimensions, points);
    for (int i = 0; i < count; i++) {
        points[i] = into(frames[base], out_of(frames[!base], points[i]));
    }
    dvec3 swept = sizes[base]; // takes in what will come over the base in this step
    for (int k = 0; k < 3; k++) {
        swept.at[k] += fabs(dot(s->travel, rotate(frames[base].rotation, AXES[k])));
    }
    count = clip(points, count, swept, face, s->dimensions);
    for (int i = 0; i < count; i++) {
        double lean = ways[base].at[face];
        double gap = points[i].at[face] * lean - sizes[base].at[face] * fabs(lean);
        add(s, (contact){out_of(frames[base], points[i]), axis.normal, fmax(gap, axis.gap)}, 0);
    }
}

// A box is its corners and the ball within it.
static void on_mesh(search *s) {
    double radius = inner_radius(s->a, s->dimensions);
    contact found[MOST_MESH_CONTACTS];
    int count = ball_on_mesh(s->b, s->at.position, radius + s->reach, found);
    for (int i = 0; i < count; i++) {
        add(s, found[i], radius);
    }
    for (int i = 0; s->a->rounding == 0 && i < corner_count(s); i++) {
        add(s, corner_on_mesh(s->b, s->at.position, corner(s, i), radius + s->reach), 0);
    }
}

int find_contacts(const body_pair *pair, contact contacts[MOST_CONTACTS]) {
    const body *a = pair->a;
    const body *b = pair->b;
    quaternion back = conjugate(b->at.rotation);
    pose at = {into(b->at, a->at.position), qmul(back, a->at.rotation)};
    search s = {a, b, pair->dimensions, pair->reach, at, rotate(back, pair->travel), contacts, 0};

    if (b->shape == GPU_SHAPE_MESH) {
        on_mesh(&s);
    } else if (b->side < 0 || (b->side == 0 && convex_gap(b, at.position, s.dimensions).gap < 0)) {
        for (int i = 0; i < corner_count(&s); i++) {
            keep_within(&s, corner(&s, i));
        }
    } else if (a->rounding > 0 || b->shape == GPU_SHAPE_PLANE) {
        for (int i = 0; i < corner_count(&s); i++) {
            keep_out(&s, corner(&s, i));
        }
    } else if (b->rounding > 0) {
        box_on_capsule(&s);
    } else {
        box_on_box(&s);
    }

    for (int i = 0; i < s.count; i++) {
        contacts[i].point = out_of(b->at, contacts[i].point);
        contacts[i].normal = rotate(b->at.rotation, contacts[i].normal);
    }
    return s.count;
}
