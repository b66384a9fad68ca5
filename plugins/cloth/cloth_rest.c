#include "cloth_rest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A triangle that is lower than this share of its longest edge bears no load.
static const double least_height = 0.05;
// The share of a cloth's mass that may be moved to where its smallest triangles meet.
static const double movable_mass = 0.05;
// A particle keeps this much further from a collider than would just close the gaps beside it.
static const double cover_margin = 1.1;
// Folds at rest are off by up to this angle, or what is perfectly flat would never buckle.
static const double imperfection = 1e-3;

// What a particle stands for. Each stiffness is the sum of a row of the stiffness matrix for a
// modulus of 1, and over the mass it bounds the square of any frequency (Gershgorin).
typedef struct lump {
    double measure; // an area or a length
    double warp, weft, shear, bending;
    double cover; // the furthest that a point of its elements is from every particle
} lump;

static void raise_to(const silt_host *host, const char *name, double least) {
    host->derive(host, name, &(double){fmax(host->param(host, name), least)});
}

static double stretch_of(const lump *at) {
    return fmax(at->warp, at->weft);
}

// What starts behind a wall would be pressed flat against it.
static void check_walls(const silt_host *host, silt_batch *batch, const double at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        double low = host->domain_min[axis];
        double high = host->domain_max[axis];
        if (host->closed[axis] && fmax(low - at[axis], at[axis] - high) > batch->radius) {
            char message[200];
            snprintf(message, sizeof message,
                     "this cloth has a point at %c = %g, and the walls are at %g and %g; move it, "
                     "or enlarge the `domain`",
                     "xyz"[axis], at[axis], low, high);
            batch->refuse(batch, message);
        }
    }
}

static void write_particles(const silt_host *host, const net *cloth, const lump *lumps, bool woven,
                            double span) {
    silt_batch *batch = cloth->batch;
    float(*positions)[3] = batch->field(batch, "position");
    float(*velocities)[3] = batch->field(batch, "velocity");
    float *radii = batch->field(batch, "radius");
    float *areas = batch->field(batch, "own_area");
    float *clearances = batch->field(batch, "clearance");
    float *masses = batch->field(batch, "mass");
    double density = host->param(host, woven ? "area_density" : "rope_density");
    double velocity[3];
    host->vector_param(host, "velocity", velocity);
    lump rates = {.measure = INFINITY};
    for (uint32_t p = 0; masses && p < cloth->point_count; p++) {
        const double at[3] = {cloth->points[p].x, cloth->points[p].y, cloth->points[p].z};
        check_walls(host, batch, at);
        for (size_t axis = 0; axis < 3; axis++) {
            positions[p][axis] = (float)at[axis];
            velocities[p][axis] = (float)velocity[axis];
        }
        double mass = density * lumps[p].measure;
        radii[p] = (float)batch->radius;
        areas[p] = (float)lumps[p].measure;
        clearances[p] = (float)(cover_margin * lumps[p].cover);
        masses[p] = (float)mass;
        rates.measure = fmin(rates.measure, masses[p]);
        rates.warp = fmax(rates.warp, stretch_of(&lumps[p]) / mass);
        rates.shear = fmax(rates.shear, lumps[p].shear / mass);
        rates.bending = fmax(rates.bending, lumps[p].bending / mass);
    }
    if (masses) {
        double lightest = host->param(host, "lightest");
        host->derive(host, "lightest",
                     &(double){fmin(lightest > 0 ? lightest : INFINITY, rates.measure)});
        raise_to(host, woven ? "sheet_span" : "rope_span", span);
        raise_to(host, woven ? "sheet_weight" : "rope_weight", span * density);
        raise_to(host,
                 cloth->side > 0 ? "grid_rate"
                 : woven         ? "stretch_rate"
                                 : "rope_rate",
                 rates.warp);
        raise_to(host, woven ? "bending_rate" : "rope_bending_rate", rates.bending);
        raise_to(host, "irregular", cloth->side == 0);
        raise_to(host, "shear_rate", rates.shear);
    }
}

// The furthest that two points are apart, or a little less.
static double span_of(const net *cloth) {
    point from = cloth->points[0];
    double span = 0;
    for (int pass = 0; pass < 2; pass++) {
        point furthest = from;
        for (uint32_t p = 0; p < cloth->point_count; p++) {
            double apart = norm(subtract(cloth->points[p], from));
            furthest = apart >= span ? cloth->points[p] : furthest;
            span = fmax(span, apart);
        }
        from = furthest;
    }
    return span;
}

// --- Triangles

typedef struct shape {
    double gradients[3][2]; // see cloth_common.glsl
    double area, heights[3];
    bool limp;
} shape;

// The warp follows the texture's u, or else the axis that lies most nearly in the triangle.
static point warp_of(const net *cloth, const face *of, point normal) {
    point first = subtract(net_corner(cloth, of, 1), net_corner(cloth, of, 0));
    point second = subtract(net_corner(cloth, of, 2), net_corner(cloth, of, 0));
    point along_u = subtract(times(first, (double)of->uvs[2][1] - of->uvs[0][1]),
                             times(second, (double)of->uvs[1][1] - of->uvs[0][1]));
    if (cloth->has_uvs && norm(along_u) > 0 && isfinite(norm(along_u))) {
        return unit(along_u);
    }
    return unit(cross(fabs(normal.y) < 0.9 ? (point){0, 1, 0} : (point){0, 0, 1}, normal));
}

static shape shape_of(const net *cloth, const face *of) {
    point normal = net_normal(cloth, of);
    shape made = {.area = norm(normal) / 2};
    point warp = warp_of(cloth, of, unit(normal));
    point weft = cross(unit(normal), warp);
    for (uint32_t k = 0; k < 3; k++) {
        point edge = subtract(net_corner(cloth, of, k + 2), net_corner(cloth, of, k + 1));
        made.heights[k] = 2 * made.area / norm(edge);
        made.limp |= !(made.heights[k] > least_height * norm(edge));
        made.gradients[k][0] = -dot(edge, weft) / (2 * made.area);
        made.gradients[k][1] = dot(edge, warp) / (2 * made.area);
    }
    return made;
}

static double gradient_product(const shape *of, uint32_t a, uint32_t b) {
    return of->gradients[a][0] * of->gradients[b][0] + of->gradients[a][1] * of->gradients[b][1];
}

// Each corner takes the area that is nearest to it, or at an obtuse one half (Meyer et al. 2003).
static void lump_membrane(const net *cloth, const face *at, const shape *of, lump *lumps) {
    double sums[2] = {0};
    double nearest[3];
    bool obtuse = false;
    for (uint32_t k = 0; k < 3; k++) {
        sums[0] += fabs(of->gradients[k][0]);
        sums[1] += fabs(of->gradients[k][1]);
        double product = gradient_product(of, (k + 1) % 3, (k + 2) % 3);
        nearest[k] = -product * pow(of->area, 3) / pow(of->heights[k], 2);
        obtuse |= product > 0;
    }
    const double *heights = of->heights;
    double cover = obtuse ? of->area / fmin(fmin(heights[0], heights[1]), heights[2])
                          : 2 * of->area * of->area / (heights[0] * heights[1] * heights[2]);
    for (uint32_t k = 0; k < 3; k++) {
        lump *own = &lumps[at->corners[k]];
        own->measure += of->limp ? of->area / 3
                        : obtuse ? of->area / (nearest[k] < 0 ? 2 : 4)
                                 : nearest[(k + 1) % 3] + nearest[(k + 2) % 3];
        if (!of->limp) {
            double along = fabs(of->gradients[k][0]);
            double across = fabs(of->gradients[k][1]);
            own->cover = fmax(own->cover, cover);
            // Only in a sheet is one triangle's warp sure to be square to the next one's weft.
            own->warp += of->area * (along * sums[0] + (cloth->side > 0 ? 0 : across * sums[1]));
            own->weft += of->area * across * sums[1];
            own->shear += of->area * (along + across) * (sums[0] + sums[1]) / 2;
        }
    }
}

// Where a triangle meets the next.
typedef struct hinge {
    uint32_t twin, wing;
    double share, angle;
    double lever[4]; // the fold's change as the edge's two ends, the corner and the wing rise
} hinge;

static hinge hinge_of(const net *cloth, const shape *shapes, uint32_t edge, uint32_t twin) {
    const face *own = &cloth->faces[edge / 3];
    if (twin == NET_NONE || shapes[edge / 3].limp || shapes[twin / 3].limp ||
        cloth->faces[twin / 3].corners[(twin + 1) % 3] != own->corners[(edge + 2) % 3]) {
        return (hinge){.twin = twin, .wing = own->corners[edge % 3], .share = -1};
    }
    hinge made = {.twin = twin, .wing = cloth->faces[twin / 3].corners[twin % 3]};
    point start = net_corner(cloth, own, edge + 1);
    point along = subtract(net_corner(cloth, own, edge + 2), start);
    point to_wing = subtract(cloth->points[made.wing], start);
    point normal = net_normal(cloth, own);
    made.angle = atan2(norm(along) * dot(normal, to_wing), dot(normal, cross(to_wing, along)));
    double heights[2] = {shapes[edge / 3].heights[edge % 3], shapes[twin / 3].heights[twin % 3]};
    made.share = heights[0] / (heights[0] + heights[1]);
    for (size_t side = 0; side < 2; side++) {
        point arm = side ? to_wing : subtract(net_corner(cloth, own, edge), start);
        double foot = dot(arm, along) / dot(along, along);
        made.lever[0] -= (1 - foot) / heights[side];
        made.lever[1] -= foot / heights[side];
        made.lever[2 + side] = 1 / heights[side];
    }
    return made;
}

static void lump_bending(const face *at, const shape *of, const hinge hinges[3], lump *lumps) {
    double curvatures[6][3] = {0}; // of each edge, as each corner and then each wing rises
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t rising[4] = {(k + 1) % 3, (k + 2) % 3, k, 3 + k};
        for (size_t n = 0; n < 4; n++) {
            curvatures[rising[n]][k] = 2 * hinges[k].share / of->heights[k] * hinges[k].lever[n];
        }
    }
    double coupling[3][3];
    for (uint32_t n = 0; n < 9; n++) {
        double cosine =
            gradient_product(of, n / 3, n % 3) * of->heights[n / 3] * of->heights[n % 3];
        coupling[n / 3][n % 3] = cosine * cosine;
    }
    for (uint32_t row = 0; row < 6; row++) {
        double moments[3] = {0};
        for (uint32_t n = 0; n < 9; n++) {
            moments[n / 3] += coupling[n / 3][n % 3] * curvatures[row][n % 3];
        }
        lump *own = &lumps[row < 3 ? at->corners[row] : hinges[row - 3].wing];
        for (uint32_t column = 0; column < 6; column++) {
            const double *other = curvatures[column];
            own->bending += of->area * fabs(moments[0] * other[0] + moments[1] * other[1] +
                                            moments[2] * other[2]);
        }
    }
}

// The least that a particle must stand for, for its rates to be no more than a square grid's whose
// cells have this area. With none it would have no mass.
static double least_measure(const lump *at, double cell) {
    return fmax(fmax(stretch_of(at) * cell / 8, at->bending * cell * cell / 128), 1e-3 * cell);
}

// The stiffest particle sets the step. So a few that are far stiffer than the rest are given more
// mass, which all then give up in proportion (mass scaling).
static void even_out(lump *lumps, uint32_t count, double pitch) {
    double total = 0;
    for (uint32_t p = 0; p < count; p++) {
        total += lumps[p].measure;
    }
    double cell = 0.5 * pitch * pitch;
    double scaled = INFINITY;
    for (int tries = 0; tries < 40 && scaled > (1 + movable_mass) * total; tries++) {
        cell *= tries ? 0.8 : 1;
        scaled = 0;
        for (uint32_t p = 0; p < count; p++) {
            scaled += fmax(lumps[p].measure, least_measure(&lumps[p], cell));
        }
    }
    for (uint32_t p = 0; p < count; p++) {
        lumps[p].measure = fmax(lumps[p].measure, least_measure(&lumps[p], cell)) * total / scaled;
    }
}

static uint64_t hash_edge(uint32_t from, uint32_t to) {
    uint64_t bits = ((uint64_t)from << 32 | to) * 0x9e3779b97f4a7c15U;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9U;
}

// Gives each closed piece the side that is out, and leaves the others 0. A piece is closed if it
// runs along each edge as often one way as the other, whatever else meets it there.
static void find_outsides(const net *cloth, const uint32_t *twins, int32_t *outside) {
    uint32_t *piece = net_allocate(cloth, cloth->face_count, sizeof *piece);
    bool *seen = net_allocate(cloth, cloth->face_count, sizeof *seen);
    for (uint32_t first = 0; piece && seen && first < cloth->face_count; first++) {
        uint32_t count = !seen[first];
        piece[0] = first;
        seen[first] = true;
        double volume = 0;
        uint64_t border = 0;
        for (uint32_t at = 0; at < count; at++) {
            const face *own = &cloth->faces[piece[at]];
            volume += dot(net_normal(cloth, own), net_corner(cloth, own, 0));
            for (uint32_t k = 0; k < 3; k++) {
                uint32_t twin = twins[3 * piece[at] + k];
                uint32_t from = own->corners[k];
                uint32_t to = own->corners[(k + 1) % 3];
                border += hash_edge(from, to) - hash_edge(to, from);
                if (twin != NET_NONE && !seen[twin / 3]) {
                    seen[twin / 3] = true;
                    piece[count++] = twin / 3;
                }
            }
        }
        for (uint32_t at = 0; border == 0 && at < count; at++) {
            outside[piece[at]] = volume > 0 ? 1 : -1;
        }
    }
    free(piece);
    free(seen);
}

static void write_corners(const net *cloth, const char *set, bool textured) {
    silt_batch *batch = cloth->batch;
    silt_corners *corners = batch->elements(batch, set, cloth->face_count);
    for (uint32_t f = 0; corners && f < cloth->face_count; f++) {
        memcpy(corners[f], cloth->faces[f].corners, sizeof cloth->faces[f].corners);
    }
    for (int n = 0; textured && n < 6; n++) {
        float *values = batch->texture_coordinates(batch, n / 2, n % 2);
        for (uint32_t f = 0; values && f < cloth->face_count; f++) {
            values[f] = cloth->faces[f].uvs[n / 2][n % 2];
        }
    }
}

static void write_triangles(const net *cloth, const shape *shapes, const uint32_t *twins,
                            lump *lumps) {
    silt_batch *batch = cloth->batch;
    write_corners(cloth, "triangles", cloth->has_uvs);
    float(*gradients)[4] = batch->element_field(batch, "gradients");
    uint32_t(*across)[4] = batch->element_field(batch, "across");
    uint32_t(*wings)[4] = batch->element_field(batch, "wings");
    float(*angles)[4] = batch->element_field(batch, "rest_angles");
    float(*shares)[4] = batch->element_field(batch, "rest_shares");
    int32_t *outside = batch->element_field(batch, "outside");
    if (!outside) {
        return;
    }
    find_outsides(cloth, twins, outside);
    for (uint32_t f = 0; f < cloth->face_count; f++) {
        hinge hinges[3];
        for (uint32_t k = 0; k < 3; k++) {
            hinge met = hinges[k] = hinge_of(cloth, shapes, 3 * f + k, twins[3 * f + k]);
            across[f][k] = met.twin == NET_NONE ? 0 : 4 * (met.twin / 3 - f) + 1 + met.twin % 3;
            wings[f][k] = met.wing - cloth->faces[f].corners[0];
            angles[f][k] = (float)(met.angle + batch->random(batch, -imperfection, imperfection));
            shares[f][k] = (float)met.share;
        }
        lump_membrane(cloth, &cloth->faces[f], &shapes[f], lumps);
        if (!shapes[f].limp) {
            lump_bending(&cloth->faces[f], &shapes[f], hinges, lumps);
            for (size_t n = 0; n < 4; n++) {
                gradients[f][n] = (float)shapes[f].gradients[1 + n / 2][n % 2];
            }
        }
    }
}

void cloth_make_triangles(const silt_host *host, net *cloth) {
    cloth->batch->resize(cloth->batch, cloth->point_count);
    uint32_t *twins = net_pair_edges(cloth);
    shape *shapes = net_allocate(cloth, cloth->face_count, sizeof *shapes);
    lump *lumps = net_allocate(cloth, cloth->point_count, sizeof *lumps);
    if (twins && shapes && lumps) {
        for (uint32_t f = 0; f < cloth->face_count; f++) {
            shapes[f] = shape_of(cloth, &cloth->faces[f]);
        }
        write_triangles(cloth, shapes, twins, lumps);
        even_out(lumps, cloth->point_count, 2 * cloth->batch->radius);
        write_particles(host, cloth, lumps, true, cloth->side > 0 ? cloth->side : span_of(cloth));
    }
    free(twins);
    free(shapes);
    free(lumps);
}

// --- Links

static point link_of(const net *cloth, uint32_t e) {
    return subtract(net_corner(cloth, &cloth->faces[e], 1), net_corner(cloth, &cloth->faces[e], 0));
}

// Returns their length.
static double write_links(const net *cloth, bool woven, lump *lumps) {
    silt_batch *batch = cloth->batch;
    write_corners(cloth, "links", false);
    float *lengths = batch->element_field(batch, "rest_length");
    float *turns = batch->element_field(batch, "rest_turn");
    int32_t *kinds = batch->element_field(batch, "woven");
    int32_t *before = batch->element_field(batch, "link_before");
    int32_t *after = batch->element_field(batch, "link_after");
    int32_t *outside = batch->element_field(batch, "link_outside");
    uint32_t count = cloth->face_count;
    double total = 0;
    double area = 0;
    for (uint32_t e = 0; outside && e < count; e++) {
        uint32_t last = (e + count - 1) % count;
        point own = link_of(cloth, e);
        double length = norm(own);
        if (cloth->faces[last].corners[1] == cloth->faces[e].corners[0]) {
            point other = link_of(cloth, last);
            before[e] = (int32_t)last - (int32_t)e;
            after[last] = -before[e];
            turns[e] = (float)((woven ? atan2(cross(other, own).z, dot(other, own)) : 0) +
                               batch->random(batch, -imperfection, imperfection));
        }
        lengths[e] = (float)length;
        kinds[e] = woven;
        total += length;
        area += cross(net_corner(cloth, &cloth->faces[e], 0), own).z;
        for (size_t k = 0; k < 2; k++) {
            lump *end = &lumps[cloth->faces[e].corners[k]];
            end->measure += length / 2;
            end->cover = fmax(end->cover, length / 2);
            end->warp += 2 / length;
            end->bending += 8 / pow(length, 3);
        }
    }
    for (uint32_t e = 0; outside && before[0] != 0 && e < count; e++) {
        outside[e] = area > 0 ? 1 : -1;
    }
    return total;
}

void cloth_make_links(const silt_host *host, const net *cloth, bool woven) {
    cloth->batch->resize(cloth->batch, cloth->point_count);
    lump *lumps = net_allocate(cloth, cloth->point_count, sizeof *lumps);
    if (lumps) {
        double length = write_links(cloth, woven, lumps);
        write_particles(host, cloth, lumps, woven, woven ? span_of(cloth) : length);
    }
    free(lumps);
}
