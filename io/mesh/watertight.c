#include "watertight.h"

#include "base/disjoint_sets.h"
#include "base/list.h"

// Of the mesh's diagonal. Text files round their numbers to about six digits.
static const double seam_width = 1e-4;
// Finding cracks can take time as the square of the open edges, and so many are no mere cracks.
enum { MOST_CRACKED_EDGES = 30000 };

// Three numbers to sort by, and what they belong to.
typedef struct keyed {
    uint32_t key[3], item;
} keyed;

static int compare_keyed(const void *a, const void *b) {
    const keyed *left = a;
    const keyed *right = b;
    for (size_t k = 0; k < 3; k++) {
        if (left->key[k] != right->key[k]) {
            return left->key[k] < right->key[k] ? -1 : 1;
        }
    }
    return (left->item > right->item) - (left->item < right->item);
}

// How many from the first have its key.
static size_t run_length(const keyed *first, const keyed *end) {
    size_t count = 1;
    while (first + count < end && memcmp(first->key, first[count].key, sizeof first->key) == 0) {
        count++;
    }
    return count;
}

static void add_face(watertight *surface, uint32_t a, uint32_t b, uint32_t c,
                     sticky_error *errors) {
    if (!array_grow(&surface->faces, &surface->face_room, surface->face_count + 1,
                    sizeof *surface->faces)) {
        silt_out_of_memory(sticky_slot(errors));
    } else if (a != b && b != c && c != a) {
        surface->faces[surface->face_count++] = (watertight_face){.points = {a, b, c}};
    }
}

static void extrude(watertight *surface, float (*corners)[3], uint32_t edges,
                    sticky_error *errors) {
    for (uint32_t e = 0; e < edges && sticky_ok(errors); e++) {
        const float *from = corners[3 * (size_t)e];
        uint32_t next = (e + 1) % edges;
        surface->points[surface->point_count++] = dvec3_of(from[0], from[1], -1);
        surface->points[surface->point_count++] = dvec3_of(from[0], from[1], 1);
        add_face(surface, 2 * e, 2 * next, 2 * next + 1, errors);
        add_face(surface, 2 * e, 2 * next + 1, 2 * e + 1, errors);
    }
}

static void weld_equal_corners(watertight *surface, float (*corners)[3], uint32_t count,
                               sticky_error *errors) {
    keyed *sorted = allocate(errors, count, sizeof *sorted);
    uint32_t *point_of = allocate(errors, count, sizeof *point_of);
    if (sorted && point_of) {
        for (uint32_t c = 0; c < count; c++) {
            const float *p = corners[c];
            const float key[3] = {p[0] + 0.0F, p[1] + 0.0F, p[2] + 0.0F}; // makes -0 into 0
            memcpy(sorted[c].key, key, sizeof key);
            sorted[c].item = c;
        }
        qsort(sorted, count, sizeof *sorted, compare_keyed);
        for (uint32_t c = 0; c < count; c++) {
            if (c == 0 || run_length(&sorted[c - 1], &sorted[c + 1]) == 1) {
                surface->points[surface->point_count++] = from_floats(corners[sorted[c].item]);
            }
            point_of[sorted[c].item] = (uint32_t)surface->point_count - 1;
        }
        for (uint32_t c = 0; c < count && sticky_ok(errors); c += 3) {
            add_face(surface, point_of[c], point_of[c + 1], point_of[c + 2], errors);
        }
    }
    free(sorted);
    free(point_of);
}

// A two-sided export has every face twice. That would hide its holes, and cancel its inside.
static void drop_back_faces(watertight *surface, sticky_error *errors) {
    size_t count = surface->face_count;
    keyed *sorted = allocate(errors, count, sizeof *sorted);
    for (uint32_t f = 0; sorted && f < count; f++) {
        const uint32_t *p = surface->faces[f].points;
        for (size_t k = 0; k < 3; k++) {
            sorted[f].key[(p[k] > p[0]) + (p[k] > p[1]) + (p[k] > p[2])] = p[k];
        }
    }
    bool doubled = sorted && count % 2 == 0;
    if (doubled) {
        qsort(sorted, count, sizeof *sorted, compare_keyed);
    }
    for (size_t f = 0; doubled && f < count; f += 2) {
        doubled = run_length(&sorted[f], sorted + count) >= 2;
    }
    if (doubled) {
        surface->face_count = 0;
        for (size_t f = 0; f < count; f += 2) {
            add_face(surface, sorted[f].key[0], sorted[f].key[1], sorted[f].key[2], errors);
        }
    }
    free(sorted);
}

// Each face's three edges, with their lesser points first. `item` is the corner that one starts at.
static keyed *sort_edges(const watertight *surface, sticky_error *errors) {
    keyed *edges = allocate(errors, 3 * surface->face_count, sizeof *edges);
    for (uint32_t c = 0; edges && c < 3 * surface->face_count; c++) {
        uint32_t a = surface->faces[c / 3].points[c % 3];
        uint32_t b = surface->faces[c / 3].points[(c + 1) % 3];
        edges[c] = (keyed){{a < b ? a : b, a < b ? b : a}, c};
    }
    if (edges) {
        qsort(edges, 3 * surface->face_count, sizeof *edges, compare_keyed);
    }
    return edges;
}

static bool runs_forward(const watertight *surface, const keyed *edge) {
    return surface->faces[edge->item / 3].points[edge->item % 3] == edge->key[0];
}

typedef struct swept_point {
    double along;
    uint32_t point;
} swept_point;

// The edges that have one face, and their ends in order along a direction that no mesh favours.
typedef struct border {
    keyed *edges;
    swept_point *ends;
    size_t edge_count, end_count;
} border;

static double sweep_of(dvec3 point) {
    return dot(point, dvec3_of(0.4173, 0.5519, 0.7219));
}

static int compare_swept(const void *a, const void *b) {
    const swept_point *left = a;
    const swept_point *right = b;
    return left->along != right->along
               ? (left->along > right->along) - (left->along < right->along)
               : (left->point > right->point) - (left->point < right->point);
}

static void border_free(border *open) {
    free(open->edges);
    free(open->ends);
    *open = (border){0};
}

// Replaces `open`. Returns whether there is one.
static bool find_border(const watertight *surface, border *open, sticky_error *errors) {
    border_free(open);
    open->edges = sort_edges(surface, errors);
    open->ends = allocate(errors, surface->point_count, sizeof *open->ends);
    bool *listed = allocate(errors, surface->point_count, sizeof *listed);
    size_t count = open->edges && open->ends && listed ? 3 * surface->face_count : 0;
    for (size_t e = 0, faces = 0; e < count; e += faces) {
        keyed edge = open->edges[e];
        faces = run_length(&open->edges[e], open->edges + count);
        for (size_t k = 0; faces == 1 && k < 2; k++) {
            uint32_t point = edge.key[k];
            if (!listed[point]) {
                open->ends[open->end_count++] =
                    (swept_point){sweep_of(surface->points[point]), point};
            }
            listed[point] = true;
        }
        if (faces == 1) {
            open->edges[open->edge_count++] = edge;
        }
    }
    free(listed);
    if (open->end_count) {
        qsort(open->ends, open->end_count, sizeof *open->ends, compare_swept);
    }
    return open->edge_count > 0;
}

static void weld_seams(watertight *surface, const border *open, double width,
                       sticky_error *errors) {
    uint32_t *same = disjoint_sets(errors, surface->point_count);
    if (!same) {
        return;
    }
    const swept_point *end = open->ends + open->end_count;
    for (const swept_point *a = open->ends; a < end; a++) {
        for (const swept_point *b = a + 1; b < end && b->along - a->along <= width; b++) {
            if (length(vsub(surface->points[a->point], surface->points[b->point])) <= width) {
                unite(same, a->point, b->point);
            }
        }
    }
    size_t count = surface->face_count;
    surface->face_count = 0;
    for (size_t f = 0; f < count; f++) {
        const uint32_t *p = surface->faces[f].points;
        add_face(surface, root_of(same, p[0]), root_of(same, p[1]), root_of(same, p[2]), errors);
    }
    free(same);
}

// At a T-junction, points of the faces across an edge lie along it. A fan of slivers joins them.
static void close_crack(watertight *surface, const border *open, const keyed *edge, double width,
                        sticky_error *errors) {
    bool rises = sweep_of(surface->points[edge->key[0]]) < sweep_of(surface->points[edge->key[1]]);
    bool from_first = runs_forward(surface, edge) == rises;
    uint32_t first = edge->key[!rises];
    uint32_t last = edge->key[rises];
    dvec3 start = surface->points[first];
    dvec3 along = normalize(vsub(surface->points[last], start));
    double low = sweep_of(start);
    double high = sweep_of(surface->points[last]);
    for (const swept_point *at = open->ends; at < open->ends + open->end_count && at->along < high;
         at++) {
        if (at->along > low &&
            length(cross(along, vsub(surface->points[at->point], start))) <= width) {
            add_face(surface, from_first ? first : last, at->point, from_first ? last : first,
                     errors);
            first = at->point;
        }
    }
}

static void refuse_as_open(const watertight *surface, const border *open, sticky_error *errors) {
    dvec3 a = surface->points[open->edges->key[0]];
    dvec3 b = surface->points[open->edges->key[1]];
    sticky_fail(errors, SILT_ERROR_INPUT,
                "the mesh is open, so it has no inside to fill: %zu edges have a face on one side "
                "only, such as the one from [%g, %g, %g] to [%g, %g, %g] in its file",
                open->edge_count, a.x, a.y, a.z, b.x, b.y, b.z);
}

static void close_seams(watertight *surface, double width, sticky_error *errors) {
    border open = {0};
    if (find_border(surface, &open, errors)) {
        weld_seams(surface, &open, width, errors);
        find_border(surface, &open, errors);
    }
    if (open.edge_count > 0 && open.edge_count <= MOST_CRACKED_EDGES) {
        for (size_t e = 0; e < open.edge_count; e++) {
            close_crack(surface, &open, &open.edges[e], width, errors);
        }
        find_border(surface, &open, errors);
    }
    if (open.edge_count > 0) {
        refuse_as_open(surface, &open, errors);
    }
    border_free(&open);
}

static void find_shells(watertight *surface, sticky_error *errors) {
    keyed *edges = sort_edges(surface, errors);
    uint32_t *shells = disjoint_sets(errors, surface->face_count);
    uint32_t *patches = disjoint_sets(errors, surface->face_count);
    size_t count = edges && shells && patches ? 3 * surface->face_count : 0;
    for (size_t e = 0, faces = 0; e < count; e += faces) {
        faces = run_length(&edges[e], edges + count);
        size_t forward = 0;
        for (size_t k = e; k < e + faces; k++) {
            forward += runs_forward(surface, &edges[k]);
            unite(shells, edges[e].item / 3, edges[k].item / 3);
        }
        if (faces == 2) {
            unite(patches, edges[e].item / 3, edges[e + 1].item / 3);
        }
        surface->faces[edges[e].item / 3].flaws |=
            (2 * forward != faces ? SHELL_UNORIENTED : 0U) | (faces % 2 ? SHELL_WALLED : 0U);
    }
    for (uint32_t f = 0; f < count / 3; f++) {
        watertight_face *face = &surface->faces[f];
        face->shell = root_of(shells, f);
        face->patch = root_of(patches, f);
        surface->faces[face->shell].flaws |= face->flaws;
    }
    free(edges);
    free(shells);
    free(patches);
}

watertight watertight_create(const silt_mesh *mesh, sticky_error *errors) {
    const silt_mesh_info *info = silt_mesh_get_info(mesh);
    uint32_t count = 3 * info->triangles;
    float(*corners)[3] = allocate(errors, count, sizeof *corners);
    watertight surface = {.points = allocate(errors, count, sizeof *surface.points)};
    if (corners && surface.points && silt_mesh_get_corners(mesh, *corners)) {
        if (info->dimensions == 2) {
            extrude(&surface, corners, info->triangles, errors);
        } else {
            double diagonal = length(vsub(from_floats(info->max), from_floats(info->min)));
            weld_equal_corners(&surface, corners, count, errors);
            drop_back_faces(&surface, errors);
            close_seams(&surface, seam_width * diagonal, errors);
            find_shells(&surface, errors);
        }
    }
    free(corners);
    return surface;
}

void watertight_free(watertight *surface) {
    free(surface->points);
    free(surface->faces);
    *surface = (watertight){0};
}
