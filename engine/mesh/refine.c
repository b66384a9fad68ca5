#include "refine.h"

#include "base/allocate.h"
#include "base/vector.h"
#include "triangulate.h"

#include <silt/mesh.h>

enum { MAX_ADDED = 1 << 21 };

typedef struct piece {
    float points[3][3];
    float uvs[3][2];
} piece;

typedef struct refinement {
    triangle_soup soup; // with no arrays, it only counts
    double limit;
    uint32_t most;
} refinement;

static void move_halfway(piece *half, int moved, int towards) {
    for (int axis = 0; axis < 3; axis++) {
        half->points[moved][axis] = (half->points[moved][axis] + half->points[towards][axis]) / 2;
    }
    for (int axis = 0; axis < 2; axis++) {
        half->uvs[moved][axis] = (half->uvs[moved][axis] + half->uvs[towards][axis]) / 2;
    }
}

// Whether an edge is halved depends on that edge alone, so the triangles on its two sides agree.
static void bisect(refinement *work, const piece *whole) {
    int longest = -1;
    double most = work->limit;
    for (int k = 0; k < 3; k++) {
        double side =
            length(vsub(from_floats(whole->points[k]), from_floats(whole->points[(k + 1) % 3])));
        longest = side > most ? k : longest;
        most = fmax(most, side);
    }
    if (longest < 0) {
        if (work->soup.points) {
            memcpy(work->soup.points[work->soup.count], whole->points, sizeof whole->points);
            memcpy(work->soup.uvs[work->soup.count], whole->uvs, sizeof whole->uvs);
        }
        work->soup.count++;
    }
    for (int end = 0; longest >= 0 && end < 2 && work->soup.count <= work->most; end++) {
        piece half = *whole;
        move_halfway(&half, (longest + 1 - end) % 3, (longest + end) % 3);
        bisect(work, &half);
    }
}

static void bisect_all(refinement *work, const silt_welded_mesh *mesh) {
    work->soup.count = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        piece whole = {0};
        for (int k = 0; k < 3; k++) {
            memcpy(whole.points[k], mesh->points[mesh->faces[f][k]], sizeof whole.points[k]);
        }
        if (mesh->uvs) {
            memcpy(whole.uvs, mesh->uvs[f], sizeof whole.uvs);
        }
        bisect(work, &whole);
    }
}

static triangle_soup refine_triangles(sticky_error *errors, const silt_welded_mesh *mesh,
                                      double limit) {
    refinement work = {.limit = limit, .most = mesh->face_count + MAX_ADDED};
    for (size_t at = 0; at < 3 * (size_t)mesh->point_count; at++) { // which floats can still halve
        work.limit = fmax(work.limit, 1e-5 * fabsf(mesh->points[at / 3][at % 3]));
    }
    for (bisect_all(&work, mesh); work.soup.count > work.most; bisect_all(&work, mesh)) {
        work.limit *= 2;
    }
    work.soup.points = allocate(errors, work.soup.count, sizeof *work.soup.points);
    work.soup.uvs = allocate(errors, work.soup.count, sizeof *work.soup.uvs);
    work.soup.count = 0;
    if (work.soup.points && work.soup.uvs) {
        bisect_all(&work, mesh);
    }
    return work.soup;
}

static void lay_image(const silt_welded_mesh *filled, float (*uvs)[3][2]) {
    for (int axis = 0; axis < 2; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (uint32_t p = 0; p < filled->point_count; p++) {
            low = fminf(low, filled->points[p][axis]);
            high = fmaxf(high, filled->points[p][axis]);
        }
        for (size_t at = 0; high > low && at < 3 * (size_t)filled->face_count; at++) {
            float x = filled->points[filled->faces[at / 3][at % 3]][axis];
            uvs[at / 3][at % 3][axis] = (x - low) / (high - low);
        }
    }
}

static triangle_soup refine_polygon(sticky_error *errors, const silt_welded_mesh *mesh,
                                    double limit) {
    triangle_soup soup = {0};
    uint32_t size = mesh->face_count;
    if (size < 3 || size > SILT_MAX_FACE_SIZE) {
        return soup;
    }
    uint32_t *outline = allocate(errors, size, sizeof *outline);
    uint32_t(*faces)[3] = allocate(errors, size - 2, sizeof *faces);
    float(*uvs)[3][2] = allocate(errors, size - 2, sizeof *uvs);
    for (uint32_t k = 0; outline && k < size; k++) {
        outline[k] = mesh->faces[k][0];
    }
    silt_mesh_desc desc = {
        .positions = *mesh->points, .face_count = 1, .face_sizes = &size, .indices = outline};
    if (outline && faces && uvs &&
        (triangulate(&desc, *faces) || silt_out_of_memory(sticky_slot(errors)))) {
        silt_welded_mesh filled = *mesh;
        filled.face_count = size - 2;
        filled.faces = (const uint32_t(*)[3])faces;
        filled.uvs = (const float(*)[3][2])uvs;
        lay_image(&filled, uvs);
        soup = refine_triangles(errors, &filled, limit);
    }
    free(outline);
    free(faces);
    free(uvs);
    return soup;
}

triangle_soup mesh_refine(sticky_error *errors, const silt_welded_mesh *mesh, int dimensions,
                          double limit) {
    return (dimensions == 2 ? refine_polygon : refine_triangles)(errors, mesh, limit);
}
