#include "embedding.h"

#include "adjacency.h"
#include "base/vector.h"
#include "bvh.h"
#include "refine.h"

// The weights, on the corners after the first, of the point of a simplex's span that is nearest to
// p. They solve the normal equations, by Cramer's rule. Returns false if it is nearly flat.
static bool project(const dvec3 *corners, int count, dvec3 p, dvec3 *weights) {
    dvec3 rows[3] = {AXES[0], AXES[1], AXES[2]};
    dvec3 right = {0};
    for (int i = 0; i + 1 < count; i++) {
        dvec3 edge = vsub(corners[i + 1], corners[0]);
        right.at[i] = dot(edge, vsub(p, corners[0]));
        for (int k = 0; k + 1 < count; k++) {
            rows[i].at[k] = dot(edge, vsub(corners[k + 1], corners[0]));
        }
    }
    double determinant = dot(rows[0], cross(rows[1], rows[2]));
    if (!(determinant > 1e-6 * rows[0].x * rows[1].y * rows[2].z)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        weights->at[i] = dot(right, cross(rows[(i + 1) % 3], rows[(i + 2) % 3])) / determinant;
    }
    return true;
}

// If the projection falls outside, the nearest point is on a side that it lies beyond.
static double distance_to(const dvec3 *corners, int count, dvec3 p) {
    dvec3 later;
    if (!project(corners, count, p, &later)) {
        return INFINITY;
    }
    const double weights[4] = {1 - later.x - later.y - later.z, later.x, later.y, later.z};
    dvec3 nearest = {0};
    double least = INFINITY;
    bool inside = true;
    for (int k = 0; k < count; k++) {
        nearest = vadd(nearest, vscale(corners[k], weights[k]));
        if (weights[k] < 0) {
            dvec3 side[3];
            for (int i = 0; i + 1 < count; i++) {
                side[i] = corners[i + (i >= k)];
            }
            least = fmin(least, distance_to(side, count - 1, p));
            inside = false;
        }
    }
    return inside ? length(vsub(p, nearest)) : least;
}

static int corners_of(const host_elements *hosts, uint32_t element, dvec3 corners[4]) {
    for (int k = 0; k <= hosts->dimensions; k++) {
        corners[k] = from_floats(hosts->positions[hosts->corners[element][k]]);
        corners[k].z = hosts->dimensions == 2 ? 0 : corners[k].z;
    }
    return hosts->dimensions + 1;
}

static double distance_to_element(const host_elements *hosts, uint32_t element, dvec3 p) {
    dvec3 corners[4];
    int count = corners_of(hosts, element, corners);
    return distance_to(corners, count, p);
}

static gpu_node *build_hierarchy(sticky_error *errors, const host_elements *hosts) {
    bvh_box *boxes = allocate(errors, hosts->count, sizeof *boxes);
    gpu_node *nodes = boxes ? allocate(errors, 2 * (size_t)hosts->count - 1, sizeof *nodes) : NULL;
    for (uint32_t e = 0; nodes && e < hosts->count; e++) {
        dvec3 corners[4];
        for (int k = 0, count = corners_of(hosts, e, corners); k < count; k++) {
            for (int axis = 0; axis < 3; axis++) {
                float x = (float)corners[k].at[axis];
                boxes[e].min[axis] = k ? fminf(boxes[e].min[axis], x) : x;
                boxes[e].max[axis] = k ? fmaxf(boxes[e].max[axis], x) : x;
            }
        }
    }
    if (nodes && bvh_build(boxes, hosts->count, nodes) == 0) {
        silt_out_of_memory(sticky_slot(errors));
    }
    free(boxes);
    return nodes;
}

// `*element` arrives as a guess, which spares most of the search.
static bool find_nearest(const host_elements *hosts, const gpu_node *nodes, dvec3 p,
                         uint32_t *element) {
    double least = distance_to_element(hosts, *element, p);
    for (uint32_t at = 0; at < 2 * hosts->count - 1;) {
        const gpu_node *node = &nodes[at];
        dvec3 gap;
        for (int axis = 0; axis < 3; axis++) {
            gap.at[axis] =
                fmax(fmax(node->min[axis] - p.at[axis], p.at[axis] - node->max[axis]), 0);
        }
        bool near = dot(gap, gap) < least * least;
        at = near ? at + 1 : node->skip;
        double distance = near && node->item >= 0
                              ? distance_to_element(hosts, (uint32_t)node->item, p)
                              : INFINITY;
        if (distance < least) {
            least = distance;
            *element = (uint32_t)node->item;
        }
    }
    return isfinite(least);
}

// Returns false if it found no element to tie a vertex to.
static bool tie_vertices(embedded_mesh *made, const triangle_soup *soup,
                         const mesh_adjacency *adjacency, const host_elements *hosts,
                         const gpu_node *nodes) {
    uint32_t element = 0;
    for (uint32_t v = 0; v < adjacency->point_count; v++) {
        uint32_t corner = adjacency->corners[adjacency->starts[v]];
        dvec3 p = from_floats(soup->points[corner / 3][corner % 3]);
        dvec3 corners[4];
        dvec3 weights;
        if (!find_nearest(hosts, nodes, p, &element) ||
            !project(corners, corners_of(hosts, element, corners), p, &weights)) {
            return false;
        }
        to_floats(weights, made->vertices[v].weights);
        made->vertices[v].anchor =
            gpu_anchor(hosts->first + element, (uint32_t)hosts->dimensions + 1);
    }
    return true;
}

static double mean_edge(const host_elements *hosts) {
    double sum = 0;
    for (uint32_t e = 0; e < hosts->count; e++) {
        dvec3 corners[4];
        for (int k = 0, count = corners_of(hosts, e, corners); k < count; k++) {
            sum += length(vsub(corners[k], corners[(k + 1) % count])) / count;
        }
    }
    return sum / hosts->count;
}

embedded_mesh mesh_embed(sticky_error *errors, const silt_welded_mesh *mesh,
                         const host_elements *hosts) {
    triangle_soup soup = mesh_refine(errors, mesh, hosts->dimensions, 2 * mean_edge(hosts));
    uint32_t corner_count = 3 * soup.count;
    embedded_mesh made = {.faces = allocate(errors, soup.count, sizeof *made.faces)};
    gpu_node *nodes = build_hierarchy(errors, hosts);
    mesh_adjacency adjacency = {0};
    if (soup.count > 0 && made.faces && sticky_ok(errors)) {
        for (uint32_t corner = 0; corner < corner_count; corner++) {
            made.faces[corner / 3][corner % 3] = corner;
        }
        silt_mesh_desc desc = {.vertex_count = corner_count, .positions = **soup.points};
        if (mesh_adjacency_build(&adjacency, &desc, *made.faces, corner_count)) {
            memcpy(made.faces, adjacency.point_of, soup.count * sizeof *made.faces);
            made.vertices = allocate(errors, adjacency.point_count, sizeof *made.vertices);
        } else {
            silt_out_of_memory(sticky_slot(errors));
        }
    }
    if (made.vertices && tie_vertices(&made, &soup, &adjacency, hosts, nodes)) {
        made.vertex_count = adjacency.point_count;
        made.face_count = soup.count;
    }
    made.uvs = soup.uvs;
    free(soup.points);
    free(nodes);
    mesh_adjacency_free(&adjacency);
    return made;
}

static void *joined(sticky_error *errors, const void *first, size_t first_count, const void *second,
                    size_t second_count, size_t size) {
    char *both = allocate(errors, first_count + second_count, size);
    if (both && first_count) {
        memcpy(both, first, first_count * size);
    }
    if (both) {
        memcpy(both + first_count * size, second, second_count * size);
    }
    return both;
}

void embedded_append(sticky_error *errors, embedded_mesh *to, const embedded_mesh *more) {
    if (more->face_count == 0) {
        return;
    }
    uint32_t vertices = to->vertex_count;
    uint32_t faces = to->face_count;
    embedded_mesh all = {
        vertices + more->vertex_count, faces + more->face_count,
        joined(errors, to->vertices, vertices, more->vertices, more->vertex_count,
               sizeof *all.vertices),
        joined(errors, to->faces, faces, more->faces, more->face_count, sizeof *all.faces),
        joined(errors, to->uvs, faces, more->uvs, more->face_count, sizeof *all.uvs)};
    if (!all.vertices || !all.faces || !all.uvs) {
        embedded_free(&all);
        return;
    }
    for (size_t at = 3 * (size_t)faces; at < 3 * (size_t)all.face_count; at++) {
        all.faces[at / 3][at % 3] += vertices;
    }
    embedded_free(to);
    *to = all;
}

bool embedded_is_sound(const embedded_mesh *mesh, uint32_t elements, uint32_t corners) {
    bool sound = true;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        uint32_t anchor = mesh->vertices[v].anchor;
        sound &= anchor / 4 < elements && anchor == gpu_anchor(anchor / 4, corners) &&
                 all_finite(mesh->vertices[v].weights, 3);
    }
    for (size_t at = 0; at < 3 * (size_t)mesh->face_count; at++) {
        sound &= mesh->faces[at / 3][at % 3] < mesh->vertex_count;
    }
    return sound;
}

void embedded_free(embedded_mesh *mesh) {
    free(mesh->vertices);
    free(mesh->faces);
    free(mesh->uvs);
    *mesh = (embedded_mesh){0};
}
