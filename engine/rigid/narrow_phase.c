// Contacts are found in b's own frame. A sphere is a point with a radius, and a box is its corners,
// except against another solid, whose edges may cross its own. So is a cylinder, whose corners are
// points on its rims that are chosen to face what it meets.
#include "narrow_phase.h"

#include "cylinder_contacts.h"
#include "mesh_contacts.h"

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

static int corner_count(const search *s) {
    return s->a->rounding > 0 ? 1 : 1 << s->dimensions;
}

// A sphere's only corner is its centre.
static dvec3 corner(const search *s, int index) {
    dvec3 signs = dvec3_of(index & 1 ? 1 : -1, index & 2 ? 1 : -1, index & 4 ? 1 : -1);
    return out_of(s->at, vmul(signs, s->a->size));
}

// The same where a may be a cylinder, whose first two corners are those furthest along `way`.
static dvec3 corner_towards(const search *s, int index, dvec3 way) {
    dvec3 own = rotate(conjugate(s->at.rotation), way);
    return s->a->shape == GPU_SHAPE_CYLINDER
               ? out_of(s->at,
                        rim_point(s->a, index % 2 ? 1 : -1, own, index / 2, MOST_CORNERS / 2))
               : corner(s, index);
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

// A curved wall's normal, where the rim at this end of a cylinder is furthest out. Steps along the
// normal only go further out, but may start from a saddle, so the start is chosen among several.
static dvec3 outward_at(const search *s, const body *wall, int end) {
    contact best = {.gap = -INFINITY};
    for (int k = 0; s->a->shape == GPU_SHAPE_CYLINDER && k < 2 * RIM_POINTS; k++) {
        dvec3 p = k < RIM_POINTS
                      ? out_of(s->at, rim_point(s->a, end ? 1 : -1, AXES[0], k, RIM_POINTS))
                      : corner_towards(s, end, best.normal);
        contact tried = convex_gap(wall, p, s->dimensions);
        best = tried.gap > best.gap ? tried : best;
    }
    return best.normal;
}

// Inside a convex shape every tangent plane is a wall. A box has six, and a cylinder two flat ones.
// Of a curved surface take the one that the point is heading for.
static void keep_within(search *s, int index) {
    bool cylinder = s->b->shape == GPU_SHAPE_CYLINDER;
    if (s->b->shape == GPU_SHAPE_PLANE || s->b->rounding > 0 || cylinder) {
        const body tube = {.size.y = INFINITY, .rounding = s->b->size.x};
        const body *wall = cylinder ? &tube : s->b;
        dvec3 p = corner_towards(s, index, outward_at(s, wall, index % 2));
        contact ahead = convex_gap(wall, vadd(p, s->travel), s->dimensions);
        double gap = dot(ahead.normal, s->travel) - ahead.gap;
        add(s, (contact){p, vscale(ahead.normal, -1), gap}, s->a->rounding);
        if (!cylinder) {
            return;
        }
    }
    for (int face = cylinder ? 2 : 0; face < (cylinder ? 4 : 2 * s->dimensions); face++) {
        dvec3 normal = vscale(AXES[face / 2], face % 2 ? 1 : -1);
        dvec3 p = corner_towards(s, index, vscale(normal, -1));
        add(s, (contact){p, normal, s->b->size.at[face / 2] + dot(normal, p)}, s->a->rounding);
    }
}

// Cuts a segment or convex polygon to the prism over one face of a box. Returns how many points are
// left.
static int clip(dvec3 points[MOST_CORNERS], int count, dvec3 size, int face, int dimensions) {
    for (int side = 0; side < 2 * dimensions; side++) {
        int axis = side / 2;
        if (axis != face) {
            count = clip_to_plane(points, count, MOST_CORNERS,
                                  vscale(AXES[axis], side % 2 ? 1 : -1), size.at[axis]);
        }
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
        double gap = dot(axis, s->at.position) - extent_along(s->b, axis) -
                     extent_along(s->a, rotate(conjugate(s->at.rotation), axis));
        double lead = edges ? gap : gap + slack; // a face wins a tie
        double when = lead > 0 ? lead / (2 * fmax(-dot(axis, s->travel), 0) + slack) : lead;
        if (gap >= s->reach || when > latest) {
            latest = gap >= s->reach ? INFINITY : when;
            best = (contact){.normal = axis, .gap = gap};
        }
    }
    return best;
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
    int count = face_towards(base ? s->b : s->a, ways[!base], s->dimensions, points);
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

// A box is its corners and the ball within it. A long cylinder has a row of such balls.
static void on_mesh(search *s) {
    enum { MOST_BALLS = (MOST_CONTACTS - MOST_CORNERS) / MOST_MESH_CONTACTS };
    bool cylinder = s->a->shape == GPU_SHAPE_CYLINDER;
    double radius = inner_radius(s->a, s->dimensions);
    double spare = cylinder ? s->a->size.y - radius : 0;
    int balls = (int)fmin(1 + ceil(2 * spare / radius), MOST_BALLS);
    contact found[MOST_MESH_CONTACTS];
    for (int ball = 0; ball < balls; ball++) {
        double y = balls > 1 ? spare * (2.0 * ball / (balls - 1) - 1) : 0;
        int count = ball_on_mesh(s->b, out_of(s->at, dvec3_of(0, y, 0)), radius + s->reach, found);
        for (int i = 0; i < count; i++) {
            add(s, found[i], radius);
        }
    }
    dvec3 ways[2] = {0};
    for (int end = 0; cylinder && end < 2; end++) {
        dvec3 inside = out_of(s->at, dvec3_of(0, end ? spare : -spare, 0));
        if (ball_on_mesh(s->b, inside, s->a->size.x + radius + s->reach, found) > 0) {
            ways[end] = vscale(found[0].normal, -1);
        }
    }
    for (int i = 0; s->a->rounding == 0 && i < corner_count(s); i++) {
        add(s,
            corner_on_mesh(s->b, s->at.position, corner_towards(s, i, ways[i % 2]),
                           radius + s->reach),
            0);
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
            keep_within(&s, i);
        }
    } else if (a->rounding > 0 || b->shape == GPU_SHAPE_PLANE) {
        for (int i = 0; i < corner_count(&s); i++) {
            keep_out(&s, corner_towards(&s, i, dvec3_of(0, -1, 0)));
        }
    } else if (b->rounding > 0) {
        box_on_capsule(&s);
    } else if (a->shape == GPU_SHAPE_CYLINDER || b->shape == GPU_SHAPE_CYLINDER) {
        contact found[MOST_FEATURE_POINTS];
        int count = cylinder_contacts(&(body_pair){a, b, 3, s.reach, s.travel}, at, found);
        for (int i = 0; i < count; i++) {
            add(&s, found[i], 0);
        }
    } else {
        box_on_box(&s);
    }

    for (int i = 0; i < s.count; i++) {
        contacts[i].point = out_of(b->at, contacts[i].point);
        contacts[i].normal = rotate(b->at.rotation, contacts[i].normal);
    }
    return s.count;
}
