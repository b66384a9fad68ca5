// Ear clipping (Meisters 1975) in the face's plane. The outline may touch itself, as it does along
// a bridge to a hole. One that crosses itself has no right answer, but still gets its triangles,
// and they still meet the neighbouring faces edge to edge.
#include "triangulate.h"

#include "base/vector.h"

#include <float.h>
#include <stdlib.h>

// Looking again at every corner takes quadratic time, so it is rationed.
enum { MAX_FRESH_STARTS = 4 };

typedef struct corner {
    double x, y;
    struct corner *before, *after;
    struct corner *next_dent;
    uint32_t vertex;
    bool clipped, listed;
    bool refused; // it was no ear, and its neighbours have not changed since
} corner;

typedef struct outline {
    corner *corners;
    corner *dents; // those that are not convex: only they can spoil an ear
    uint32_t left;
    uint32_t *triangles; // where the next one goes
} outline;

// Positive if c is to the left of a -> b.
static double side(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static bool is_convex(const corner *b) {
    return side(b->before, b, b->after) > 0;
}

// A repeated corner, or the tip of a spike so thin that rounding may have crossed its sides.
static bool is_empty(const corner *b) {
    const corner *a = b->before, *c = b->after;
    double ux = a->x - b->x, uy = a->y - b->y, vx = c->x - b->x, vy = c->y - b->y;
    double reach = fabs(ux) + fabs(uy) + fabs(vx) + fabs(vy);
    double rounding = FLT_EPSILON * (fabs(b->x) + fabs(b->y) + reach);
    return ux * vx + uy * vy >= 0 && fabs(side(a, b, c)) <= rounding * reach;
}

static void reconsider(outline *face, corner *b) {
    b->refused = false;
    if (!b->listed && !is_convex(b)) {
        b->listed = true;
        b->next_dent = face->dents;
        face->dents = b;
    }
}

// Whether the outline at p reaches into the triangle at b, or touches the cut that would free it.
static bool spoils(const corner *p, const corner *b) {
    const corner *a = b->before, *c = b->after;
    double ca = side(c, a, p);
    if (ca < 0) {
        return false;
    }
    double ab = side(a, b, p), bc = side(b, c, p);
    if (ab < 0 || bc < 0 || p == a || p == b || p == c) {
        return false;
    }
    if (ab > 0 && bc > 0) {
        return true;
    }
    // It is on the triangle's own edges, so what matters is which way it leaves them.
    for (int way = 0; way < 2; way++) {
        const corner *q = way ? p->after : p->before;
        if ((ab > 0 || side(a, b, q) > 0) && (bc > 0 || side(b, c, q) > 0) &&
            (ca > 0 || side(c, a, q) > 0)) {
            return true;
        }
    }
    return false;
}

static bool is_ear(outline *face, const corner *b) {
    if (!is_convex(b)) {
        return false;
    }
    for (corner **link = &face->dents; *link;) {
        corner *p = *link;
        if (p->clipped) {
            *link = p->next_dent;
        } else if (spoils(p, b)) {
            return false;
        } else {
            link = &p->next_dent;
        }
    }
    return true;
}

// Returns the corner before it.
static corner *clip(outline *face, corner *b) {
    corner *a = b->before, *c = b->after;
    *face->triangles++ = a->vertex;
    *face->triangles++ = b->vertex;
    *face->triangles++ = c->vertex;
    face->left--;
    b->clipped = true;
    a->after = c;
    c->before = a;
    reconsider(face, a);
    reconsider(face, c);
    return a;
}

// Empty corners go at once, as they hide which way their neighbours turn. Returns one that stays.
static corner *clip_empty(outline *face, corner *b) {
    while (face->left > 2 && (is_empty(b) || is_empty(b->after))) {
        b = clip(face, is_empty(b) ? b : b->after);
    }
    return b;
}

static corner *find_ear(outline *face, corner *b) {
    for (uint32_t i = 0; i < face->left; i++, b = b->after) {
        if (!b->refused && is_ear(face, b)) {
            return b;
        }
        b->refused = true;
    }
    return NULL;
}

// With no ear to be had, the least harm is the triangle with least area.
static corner *find_smallest(const outline *face, corner *b) {
    corner *smallest = b;
    double least = INFINITY;
    for (uint32_t i = 0; i < face->left; i++, b = b->after) {
        double area = fabs(side(b->before, b, b->after));
        if (area < least) {
            least = area;
            smallest = b;
        }
    }
    return smallest;
}

static void clip_all(outline *face) {
    uint32_t size = face->left;
    corner *b = face->corners;
    for (uint32_t i = size; i-- > 0;) {
        b = face->corners[i].clipped ? b : clip_empty(face, &face->corners[i]);
    }
    b = b->after;
    for (int fresh_starts = 0; face->left > 2;) {
        corner *ear = face->left == 3 ? b : find_ear(face, b);
        if (!ear && fresh_starts++ < MAX_FRESH_STARTS) {
            for (uint32_t i = 0; i < size; i++) {
                face->corners[i].refused = false;
            }
            continue;
        }
        // Passing over a corner each time avoids a fan of slivers.
        b = clip_empty(face, clip(face, ear ? ear : find_smallest(face, b)))->after->after;
    }
}

// Drops the axis nearest the face's normal, which rounds nothing, and leaves it anticlockwise.
static void flatten(outline *face, const float (*positions)[3], const uint32_t *indices,
                    uint32_t size) {
    dvec3 first = from_floats(positions[indices[0]]);
    dvec3 normal = dvec3_of(0, 0, 0);
    for (uint32_t i = 2; i < size; i++) {
        normal = vadd(normal, cross(vsub(from_floats(positions[indices[i - 1]]), first),
                                    vsub(from_floats(positions[indices[i]]), first)));
    }
    int up = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    up = fabs(normal.at[up]) > fabs(normal.z) ? up : 2;
    for (uint32_t i = 0; i < size; i++) {
        const float *p = positions[indices[i]];
        face->corners[i] = (corner){.x = p[(up + 1) % 3] * copysign(1, normal.at[up]),
                                    .y = p[(up + 2) % 3],
                                    .before = &face->corners[(i + size - 1) % size],
                                    .after = &face->corners[(i + 1) % size],
                                    .vertex = indices[i]};
    }
    face->left = size;
    face->dents = NULL;
    for (uint32_t i = 0; i < size; i++) {
        reconsider(face, &face->corners[i]);
    }
}

bool triangulate(const silt_mesh_desc *desc, uint32_t *triangles) {
    if (!desc->face_sizes) {
        memcpy(triangles, desc->indices, desc->face_count * sizeof(uint32_t[3]));
        return true;
    }
    outline face = {.corners = malloc(SILT_MAX_FACE_SIZE * sizeof(corner)), .triangles = triangles};
    if (!face.corners) {
        return false;
    }
    const uint32_t *indices = desc->indices;
    for (uint32_t f = 0; f < desc->face_count; f++) {
        uint32_t size = desc->face_sizes[f];
        if (size > 3) {
            flatten(&face, (const float(*)[3])desc->positions, indices, size);
            clip_all(&face);
        } else {
            memcpy(face.triangles, indices, sizeof(uint32_t[3]));
            face.triangles += 3;
        }
        indices += size;
    }
    free(face.corners);
    return true;
}
