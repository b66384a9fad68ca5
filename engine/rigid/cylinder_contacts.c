// The normal is the direction along which the two are furthest apart, or overlap least. A curved
// shape has no short list of those to try, so it is searched for. The contacts are the corners of
// where the faces that they turn to each other overlap.
#include "cylinder_contacts.h"

enum { TURN_SAMPLES = 16, MOST_CLIMBS = 64, PROJECTIONS = 32 };
static const double finest_turn = 1e-7; // radians

typedef struct couple {
    const body *bodies[2]; // b, then a
    pose frames[2];
    double slack;
} couple;

static dvec3 own_way(const couple *two, int which, dvec3 way) {
    return rotate(conjugate(two->frames[which].rotation), way);
}

static contact gap_along(const couple *two, dvec3 way) {
    dvec3 apart = two->frames[1].position;
    way = vscale(normalize(way), copysign(1, dot(way, apart)));
    return (contact){.normal = way,
                     .gap = dot(way, apart) - extent_along(two->bodies[0], way) -
                            extent_along(two->bodies[1], own_way(two, 1, way))};
}

// The directions of their straight edges, which are also the normals of their flat faces.
static int list_axes(const couple *two, dvec3 axes[4]) {
    int count = 0;
    for (int k = 0; k < 6; k++) {
        if (k % 3 == 1 || two->bodies[k / 3]->shape != GPU_SHAPE_CYLINDER) {
            axes[count++] = rotate(two->frames[k / 3].rotation, AXES[k % 3]);
        }
    }
    return count;
}

static dvec3 any_across(dvec3 axis) {
    return normalize(cross(axis, AXES[(main_axis(axis) + 1) % 3]));
}

// A compass search. It turns about `pole` alone, or if that is zero in any way.
static contact climb(const couple *two, contact best, dvec3 pole, double turn) {
    bool unbound = length(pole) == 0;
    for (int tries = 0; tries < MOST_CLIMBS && turn > finest_turn; tries++) {
        contact from = best;
        dvec3 way = unbound ? any_across(from.normal) : cross(pole, from.normal);
        for (int k = 0; k < (unbound ? 4 : 2); k++) {
            contact tried = gap_along(two, vadd(from.normal, vscale(way, turn)));
            best = tried.gap > best.gap ? tried : best;
            way = unbound ? cross(from.normal, way) : vscale(way, -1);
        }
        turn /= best.gap > from.gap ? 1 : 2;
    }
    return best;
}

// The gap has a ridge round the directions at right angles to each axis, and is smooth elsewhere.
static contact search_ridges(const couple *two, const dvec3 *axes, int count) {
    contact best = {.gap = -INFINITY};
    for (const dvec3 *pole = axes; pole < axes + count; pole++) {
        contact peak = {.gap = -INFINITY};
        dvec3 across = any_across(*pole);
        for (int k = 0; k < TURN_SAMPLES + count; k++) {
            double angle = M_PI * k / TURN_SAMPLES;
            dvec3 way = k < TURN_SAMPLES ? vadd(vscale(across, cos(angle)),
                                                vscale(cross(*pole, across), sin(angle)))
                                         : cross(*pole, axes[k - TURN_SAMPLES]);
            contact tried = length(way) > 1e-6 ? gap_along(two, way) : peak;
            peak = tried.gap > peak.gap ? tried : peak;
        }
        peak = climb(two, peak, *pole, M_PI / TURN_SAMPLES / 2);
        best = peak.gap > best.gap ? peak : best;
    }
    return climb(two, best, dvec3_of(0, 0, 0), M_PI / TURN_SAMPLES / 2);
}

// A flat face that keeps them apart all through the step is taken at once, so that a cylinder rolls
// over the seam between two boxes.
static contact find_normal(const couple *two, dvec3 travel, bool *stays_apart) {
    dvec3 axes[4];
    int count = list_axes(two, axes);
    contact flat = {.gap = -INFINITY};
    for (int k = 0; k < count; k++) {
        contact face = gap_along(two, axes[k]);
        bool holds = face.gap + fmin(dot(face.normal, travel), 0) >= -two->slack;
        if (holds > *stays_apart || (holds == *stays_apart && face.gap > flat.gap)) {
            flat = face;
            *stays_apart = holds;
        }
    }
    contact curved = *stays_apart ? flat : search_ridges(two, axes, count);
    return curved.gap > flat.gap + two->slack ? curved : flat;
}

typedef struct face {
    dvec3 points[MOST_FEATURE_POINTS], normal;
    int count;
} face;

static face face_of(const couple *two, int which, dvec3 way) {
    face made = {.normal = way};
    made.count = face_towards(two->bodies[which], own_way(two, which, way), 3, made.points);
    for (int k = 0; k < made.count; k++) {
        made.points[k] =
            vadd(two->frames[which].position, rotate(two->frames[which].rotation, made.points[k]));
    }
    dvec3 edge = vsub(made.points[1], made.points[0]);
    dvec3 other = made.count > 2 ? vsub(made.points[2], made.points[1]) : cross(edge, way);
    made.normal = normalize(cross(edge, other));
    return made;
}

// Keeps the part of `cut` that lies over `base`, as seen along `way`.
static void clip_over(face *cut, const face *base, dvec3 way, double slack) {
    for (int k = 0; k < base->count; k++) {
        dvec3 from = base->points[k];
        dvec3 edge = vsub(base->points[(k + 1) % base->count], from);
        dvec3 inward = normalize(cross(way, edge));
        if (base->count > 2) {
            dvec3 opposite = vsub(base->points[(k + 2) % base->count], from);
            inward = vscale(inward, copysign(1, dot(inward, opposite)));
        } else { // a line has ends too
            dvec3 along = normalize(cross(inward, way));
            cut->count = clip_to_plane(cut->points, cut->count, MOST_FEATURE_POINTS, along,
                                       slack - dot(along, from));
        }
        cut->count = clip_to_plane(cut->points, cut->count, MOST_FEATURE_POINTS, inward,
                                   slack - dot(inward, from));
    }
}

// By projecting onto each in turn (von Neumann 1950).
static dvec3 nearest_point(const couple *two) {
    dvec3 p = two->frames[1].position;
    for (int k = 0; k < PROJECTIONS; k++) {
        pose frame = two->frames[k % 2];
        contact off =
            convex_gap(two->bodies[k % 2], own_way(two, k % 2, vsub(p, frame.position)), 3);
        p = vsub(p, rotate(frame.rotation, vscale(off.normal, fmax(off.gap, 0))));
    }
    return p;
}

int cylinder_contacts(const body_pair *pair, pose at, contact found[MOST_FEATURE_POINTS]) {
    double least = fmin(inner_radius(pair->a, 3), inner_radius(pair->b, 3));
    couple two = {{pair->b, pair->a}, {{.rotation.w = 1}, at}, 1e-3 * least};
    bool stays_apart = false;
    contact axis = find_normal(&two, pair->travel, &stays_apart);
    if (axis.gap >= pair->reach) {
        return 0;
    }
    dvec3 n = axis.normal;
    face faces[2] = {face_of(&two, 0, n), face_of(&two, 1, vscale(n, -1))};
    double squareness[2];
    for (int k = 0; k < 2; k++) {
        squareness[k] = fabs(dot(faces[k].normal, n)) + (faces[k].count > 2);
    }
    int which = squareness[1] > squareness[0];
    const face *base = &faces[which];
    face *cut = &faces[!which];
    dvec3 sideways = vsub(pair->travel, vscale(n, dot(n, pair->travel)));
    clip_over(cut, base, n, two.slack + (stays_apart ? length(sideways) : 0));
    for (int k = 0; k < cut->count; k++) {
        double height =
            dot(vsub(cut->points[k], base->points[0]), base->normal) / dot(n, base->normal);
        found[k] = (contact){cut->points[k], n, fmax(which ? -height : height, axis.gap)};
    }
    if (cut->count == 0 && !stays_apart) {
        found[cut->count++] = (contact){nearest_point(&two), n, axis.gap};
    }
    return cut->count;
}
