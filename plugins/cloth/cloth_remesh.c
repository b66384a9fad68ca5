// Splits, collapses and flips, as in Botsch and Kobbelt (2004), but no point is ever moved.
#include "cloth_remesh.h"

#include <stdlib.h>
#include <string.h>

// In pitches. A longer edge would leave a gap for another particle to pass through.
static const double longest_edge = 1.5, shortest_edge = 0.4;
// Borders this near, in pitches, are one seam.
static const double seam_width = 0.05;
// The cosine of the sharpest fold that a flip may cut across.
static const double flat_enough = 0.94;
enum { ROUNDS = 4 };

static uint32_t corner_of(const net *cloth, uint32_t edge, uint32_t step) {
    return cloth->faces[edge / 3].corners[(edge + step) % 3];
}

static double edge_length(const net *cloth, uint32_t edge) {
    return norm(subtract(cloth->points[corner_of(cloth, edge, 1)],
                         cloth->points[corner_of(cloth, edge, 2)]));
}

static int corner_at(const face *of, uint32_t p) {
    return of->corners[0] == p ? 0 : of->corners[1] == p ? 1 : of->corners[2] == p ? 2 : -1;
}

static bool is_degenerate(const face *of) {
    return of->corners[0] == of->corners[1] || of->corners[1] == of->corners[2] ||
           of->corners[2] == of->corners[0];
}

static bool repeats_earlier(const net *cloth, const net_fans *fans, uint32_t f) {
    const uint32_t *own = cloth->faces[f].corners;
    bool repeats = false;
    for (uint32_t at = fans->starts[own[0]]; fans->entries[at] / 3 < f; at++) {
        const face *other = &cloth->faces[fans->entries[at] / 3];
        repeats |= corner_at(other, own[1]) >= 0 && corner_at(other, own[2]) >= 0;
    }
    return repeats;
}

// Drops triangles that name a point twice or repeat another, and points that none names.
static bool tidy(net *cloth) {
    net_fans fans;
    if (!net_find_fans(cloth, &fans)) {
        return false;
    }
    for (uint32_t f = cloth->face_count; f-- > 0;) {
        if (repeats_earlier(cloth, &fans, f)) {
            cloth->faces[f].corners[1] = cloth->faces[f].corners[0];
        }
    }
    uint32_t *renamed = memset(fans.starts, 0, cloth->point_count * sizeof *renamed);
    uint32_t kept = 0;
    for (uint32_t f = 0; f < cloth->face_count; f++) {
        if (!is_degenerate(&cloth->faces[f])) {
            const uint32_t *own = (cloth->faces[kept++] = cloth->faces[f]).corners;
            renamed[own[0]] = renamed[own[1]] = renamed[own[2]] = 1;
        }
    }
    cloth->face_count = kept;
    kept = 0;
    for (uint32_t p = 0; p < cloth->point_count; p++) {
        if (renamed[p]) {
            cloth->points[renamed[p] = kept++] = cloth->points[p];
        }
    }
    cloth->point_count = kept;
    for (uint32_t at = 0; at < 3 * cloth->face_count; at++) {
        cloth->faces[at / 3].corners[at % 3] = renamed[corner_of(cloth, at, 0)];
    }
    net_free_fans(&fans);
    return true;
}

// Marks the points of edges that do not have exactly two triangles.
static bool *find_borders(const net *cloth) {
    uint32_t *twins = net_pair_edges(cloth);
    bool *borders = twins ? net_allocate(cloth, cloth->point_count, sizeof *borders) : NULL;
    for (uint32_t edge = 0; borders && edge < 3 * cloth->face_count; edge++) {
        if (twins[edge] == NET_NONE) {
            borders[corner_of(cloth, edge, 1)] = borders[corner_of(cloth, edge, 2)] = true;
        }
    }
    free(twins);
    return borders;
}

typedef struct ranked {
    double key;
    uint32_t index;
} ranked;

static int compare_ranked(const void *a, const void *b) {
    const ranked *left = a;
    const ranked *right = b;
    return left->key != right->key ? (left->key > right->key) - (left->key < right->key)
                                   : (left->index > right->index) - (left->index < right->index);
}

// Joins the points of borders that all but coincide, by a sweep along a slant.
static bool sew_seams(net *cloth, double width) {
    bool *borders = find_borders(cloth);
    ranked *order = net_allocate(cloth, cloth->point_count, sizeof *order);
    uint32_t *joined = net_allocate(cloth, cloth->point_count, sizeof *joined);
    bool ready = borders && order && joined;
    uint32_t count = 0;
    for (uint32_t p = 0; ready && p < cloth->point_count; p++) {
        joined[p] = p;
        order[count] = (ranked){dot(cloth->points[p], (point){0.48, 0.6, 0.64}), p};
        count += borders[p];
    }
    if (ready) {
        qsort(order, count, sizeof *order, compare_ranked);
    }
    for (uint32_t a = 0; a < count; a++) {
        uint32_t p = order[a].index;
        for (uint32_t b = a + 1; joined[p] == p && b < count && order[b].key - order[a].key < width;
             b++) {
            uint32_t q = order[b].index;
            if (joined[q] == q && norm(subtract(cloth->points[p], cloth->points[q])) < width) {
                joined[q] = p;
            }
        }
    }
    for (uint32_t at = 0; ready && at < 3 * cloth->face_count; at++) {
        cloth->faces[at / 3].corners[at % 3] = joined[corner_of(cloth, at, 0)];
    }
    free(borders);
    free(order);
    free(joined);
    return ready && tidy(cloth);
}

// Turns triangles over to face as the first of their piece does.
static bool orient(net *cloth) {
    uint32_t *twins = net_pair_edges(cloth);
    uint32_t *queue = net_allocate(cloth, cloth->face_count, sizeof *queue);
    int8_t *sides = net_allocate(cloth, cloth->face_count, sizeof *sides);
    bool ready = twins && queue && sides;
    for (uint32_t first = 0; ready && first < cloth->face_count; first++) {
        uint32_t count = !sides[first];
        queue[0] = first;
        sides[first] = (int8_t)(count ? 1 : sides[first]);
        for (uint32_t at = 0; at < 3 * count; at++) {
            uint32_t edge = 3 * queue[at / 3] + at % 3;
            uint32_t twin = twins[edge];
            if (twin != NET_NONE && !sides[twin / 3]) {
                bool agrees = corner_of(cloth, edge, 1) == corner_of(cloth, twin, 2);
                sides[twin / 3] = (int8_t)(agrees ? sides[edge / 3] : -sides[edge / 3]);
                queue[count++] = twin / 3;
            }
        }
    }
    for (uint32_t f = 0; ready && f < cloth->face_count; f++) {
        face was = cloth->faces[f];
        for (size_t k = 1; k < 3 && sides[f] < 0; k++) {
            cloth->faces[f].corners[k] = was.corners[3 - k];
            memcpy(cloth->faces[f].uvs[k], was.uvs[3 - k], sizeof *was.uvs);
        }
    }
    free(twins);
    free(queue);
    free(sides);
    return ready;
}

// The state of one sweep over the edges. Each triangle takes part in one change at most, so the
// fans stay true for those that are untouched.
typedef struct sweep {
    net *cloth;
    net_fans fans;
    bool *touched, *borders;
    double pitch;
} sweep;

#define EACH_ENTRY(at, pass, p)                                                                    \
    for (uint32_t at = (pass)->fans.starts[p]; (at) < (pass)->fans.starts[(p) + 1]; (at)++)

static face *face_at(const sweep *pass, uint32_t at) {
    return &pass->cloth->faces[pass->fans.entries[at] / 3];
}

static bool fan_is_untouched(const sweep *pass, uint32_t p) {
    bool untouched = true;
    EACH_ENTRY(at, pass, p) {
        untouched &= !pass->touched[pass->fans.entries[at] / 3];
    }
    return untouched;
}

static uint32_t faces_between(const sweep *pass, uint32_t p, uint32_t q) {
    uint32_t count = 0;
    EACH_ENTRY(at, pass, p) {
        count += corner_at(face_at(pass, at), q) >= 0;
    }
    return count;
}

static bool split(sweep *pass, uint32_t p, uint32_t q) {
    net *cloth = pass->cloth;
    EACH_ENTRY(at, pass, p) {
        EACH_ENTRY(other, pass, q) { // the fans know which triangles had the edge before any split
            uint32_t f = pass->fans.entries[at] / 3;
            if (pass->touched[f] && pass->fans.entries[other] / 3 == f) {
                return false;
            }
        }
    }
    uint32_t middle = cloth->point_count++;
    cloth->points[middle] = times(add(cloth->points[p], cloth->points[q]), 0.5);
    EACH_ENTRY(at, pass, p) {
        face *halves[2] = {face_at(pass, at), &cloth->faces[cloth->face_count]};
        const int ends[2] = {corner_at(halves[0], p), corner_at(halves[0], q)};
        if (ends[0] >= 0 && ends[1] >= 0) {
            face whole = *halves[1] = *halves[0];
            for (size_t n = 0; n < 4; n++) {
                halves[n / 2]->corners[ends[n / 2]] = middle;
                halves[n / 2]->uvs[ends[n / 2]][n % 2] =
                    (whole.uvs[ends[0]][n % 2] + whole.uvs[ends[1]][n % 2]) / 2;
            }
            cloth->face_count++;
            pass->touched[pass->fans.entries[at] / 3] = true;
        }
    }
    return true;
}

// Whether p can go to q without turning a triangle over, making too long an edge, drawing in a
// border, or pinching the surface: they may share only the neighbours across their own triangles.
static bool can_collapse(const sweep *pass, uint32_t p, uint32_t q) {
    const net *cloth = pass->cloth;
    uint32_t between = faces_between(pass, p, q);
    bool can = !pass->borders[p] || between != 2;
    uint32_t shared = 0;
    uint32_t kept = 0;
    EACH_ENTRY(at, pass, p) {
        face moved = *face_at(pass, at);
        uint32_t k = pass->fans.entries[at] % 3;
        bool vanishes = corner_at(&moved, q) >= 0;
        moved.corners[k] = q;
        point before = net_normal(cloth, face_at(pass, at));
        bool had_area = norm(before) > 1e-6 * pass->pitch * pass->pitch;
        can &= vanishes || !had_area || dot(unit(before), unit(net_normal(cloth, &moved))) > 0.3;
        for (uint32_t n = 1; n < 3; n++) {
            uint32_t other = moved.corners[(k + n) % 3];
            double reach = norm(subtract(cloth->points[other], cloth->points[q]));
            can &= reach <= longest_edge * pass->pitch;
            shared += !vanishes && faces_between(pass, q, other) > 0;
        }
        kept += !vanishes;
    }
    return can && shared <= between &&
           (kept > 0 || pass->fans.starts[q + 1] - pass->fans.starts[q] > between);
}

// The texture coordinates that go with p become q's, on the same side of a seam.
static void carry_uvs(const sweep *pass, face *moved, uint32_t p, uint32_t q) {
    float *own = moved->uvs[corner_at(moved, p)];
    EACH_ENTRY(at, pass, q) {
        const face *both = face_at(pass, at);
        int k = corner_at(both, p);
        if (k >= 0 && both->uvs[k][0] == own[0] && both->uvs[k][1] == own[1]) {
            memcpy(own, both->uvs[corner_at(both, q)], sizeof *both->uvs);
            return;
        }
    }
}

static bool collapse(sweep *pass, uint32_t p, uint32_t q) {
    if (!fan_is_untouched(pass, p) || !fan_is_untouched(pass, q)) {
        return false;
    }
    uint32_t going = can_collapse(pass, p > q ? p : q, p > q ? q : p) == (p > q) ? p : q;
    uint32_t staying = p + q - going;
    if (!can_collapse(pass, going, staying)) {
        return false;
    }
    EACH_ENTRY(at, pass, going) {
        if (corner_at(face_at(pass, at), staying) < 0) {
            carry_uvs(pass, face_at(pass, at), going, staying);
        }
    }
    EACH_ENTRY(at, pass, going) {
        face_at(pass, at)->corners[pass->fans.entries[at] % 3] = staying;
        pass->touched[pass->fans.entries[at] / 3] = true;
    }
    return true;
}

static double cotangent_at(const net *cloth, const face *of, uint32_t k) {
    point a = subtract(net_corner(cloth, of, k + 1), net_corner(cloth, of, k));
    point b = subtract(net_corner(cloth, of, k + 2), net_corner(cloth, of, k));
    return dot(a, b) / fmax(norm(cross(a, b)), 1e-12 * norm(a) * norm(b) + 1e-300);
}

// Swaps the diagonal of two triangles whose far angles come to well over a half turn (Delaunay).
static bool flip(sweep *pass, uint32_t p, uint32_t q) {
    net *cloth = pass->cloth;
    face *pair[2] = {NULL, NULL}; // in which q follows p, and in which p follows q
    uint32_t far[2] = {0};
    if (!fan_is_untouched(pass, p) || faces_between(pass, p, q) != 2) {
        return false;
    }
    EACH_ENTRY(at, pass, p) {
        for (uint32_t side = 0, k = pass->fans.entries[at] % 3; side < 2; side++) {
            if (face_at(pass, at)->corners[(k + 1 + side) % 3] == q) {
                pair[side] = face_at(pass, at);
                far[side] = (k + 2 - side) % 3;
            }
        }
    }
    if (!pair[0] || !pair[1]) {
        return false;
    }
    face was[2] = {*pair[0], *pair[1]};
    double cotangents = cotangent_at(cloth, &was[0], far[0]) + cotangent_at(cloth, &was[1], far[1]);
    bool can = cotangents < -0.5 && fan_is_untouched(pass, was[0].corners[far[0]]) &&
               faces_between(pass, was[0].corners[far[0]], was[1].corners[far[1]]) == 0;
    can &= cotangents < -10 ||
           dot(unit(net_normal(cloth, &was[0])), unit(net_normal(cloth, &was[1]))) > flat_enough;
    for (uint32_t n = 0; n < 4; n++) { // nor may it cross a seam of the texture
        can &= was[0].uvs[(far[0] + 1 + n / 2) % 3][n % 2] ==
               was[1].uvs[(far[1] + 2 - n / 2) % 3][n % 2];
    }
    for (uint32_t side = 0; can && side < 2; side++) {
        uint32_t k = (far[side] + 2) % 3;
        pair[side]->corners[k] = was[1 - side].corners[far[1 - side]];
        memcpy(pair[side]->uvs[k], was[1 - side].uvs[far[1 - side]], sizeof *was->uvs);
        pass->touched[pair[side] - cloth->faces] = true;
    }
    return can;
}

// One kind of change, for the edges whose lengths in pitches lie in a range.
typedef struct operation {
    bool (*apply)(sweep *pass, uint32_t p, uint32_t q);
    double least, most;
    double order; // 1 for the shortest first, -1 for the longest
    int sweeps;   // at most
} operation;

// Returns how many it changed, or -1 if the batch was refused.
static int64_t sweep_edges(net *cloth, double pitch, const operation *change) {
    uint32_t faces = cloth->face_count;
    sweep pass = {cloth, .touched = net_allocate(cloth, faces, sizeof(bool)), .pitch = pitch};
    ranked *edges = net_allocate(cloth, 3 * (size_t)faces, sizeof *edges);
    bool ready = pass.touched && edges;
    uint32_t count = 0;
    for (uint32_t edge = 0; ready && edge < 3 * faces; edge++) {
        double length = edge_length(cloth, edge) / pitch;
        edges[count] = (ranked){change->order * length, edge};
        count += length >= change->least && length < change->most &&
                 (change->apply != flip ||
                  cotangent_at(cloth, &cloth->faces[edge / 3], edge % 3) < -0.25);
    }
    bool shrinks = count > 0 && change->apply == collapse;
    double added = change->apply == split ? fmin(count, faces) : 0;
    pass.borders = shrinks ? find_borders(cloth) : NULL;
    ready = ready && (!shrinks || pass.borders) && net_find_fans(cloth, &pass.fans) &&
            net_reserve(cloth, cloth->point_count + added, faces + added);
    int64_t changed = 0;
    if (ready) {
        qsort(edges, count, sizeof *edges, compare_ranked);
    }
    for (uint32_t n = 0; ready && n < count; n++) {
        uint32_t edge = edges[n].index;
        if (pass.touched[edge / 3]) {
            continue;
        }
        changed += change->apply(&pass, corner_of(cloth, edge, 1), corner_of(cloth, edge, 2));
        // A triangle is split only at its longest edge, or it would grow thinner.
        pass.touched[edge / 3] |= change->apply == split;
    }
    net_free_fans(&pass.fans);
    free(pass.touched);
    free(pass.borders);
    free(edges);
    return ready && (!shrinks || tidy(cloth)) ? changed : -1;
}

static bool apply_throughout(net *cloth, double pitch, const operation *change) {
    int64_t changed = 1;
    for (int n = 0; changed > 0 && n < change->sweeps; n++) {
        changed = sweep_edges(cloth, pitch, change);
    }
    return changed >= 0;
}

// Refuses at once a mesh that would need more particles than there is room for.
static bool has_room(net *cloth, double pitch) {
    double points = 0;
    for (uint32_t f = 0; f < cloth->face_count; f++) {
        points += fmax(norm(net_normal(cloth, &cloth->faces[f])) / (2 * pitch * pitch),
                       edge_length(cloth, 3 * f) / (2 * pitch));
    }
    return net_reserve(cloth, fmax(points, cloth->point_count), cloth->face_count);
}

bool cloth_remesh(net *cloth, double pitch) {
    const operation splitting = {split, longest_edge, INFINITY, -1, 1000};
    const operation collapsing = {collapse, 0, shortest_edge, 1, 100};
    const operation flipping = {flip, shortest_edge, INFINITY, -1, 8};
    bool sound = has_room(cloth, pitch) && tidy(cloth) && sew_seams(cloth, seam_width * pitch) &&
                 orient(cloth);
    for (int round = 0; sound && round < ROUNDS; round++) {
        sound = apply_throughout(cloth, pitch, &collapsing) &&
                apply_throughout(cloth, pitch, &flipping) &&
                apply_throughout(cloth, pitch, &splitting);
    }
    double area = 0;
    for (uint32_t f = 0; sound && f < cloth->face_count; f++) {
        area += norm(net_normal(cloth, &cloth->faces[f])) / 2;
    }
    if (sound && !(area > 0.1 * pitch * pitch)) {
        cloth->batch->refuse(cloth->batch, "this mesh has less area than one particle; give it a "
                                           "larger `scale`, or the group a smaller `radius`");
        return false;
    }
    return sound && orient(cloth);
}
