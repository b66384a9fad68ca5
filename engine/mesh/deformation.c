#include "deformation.h"

#include "adjacency.h"
#include "base/allocate.h"
#include "bvh.h"

#include <math.h>

static size_t vertex_bytes(const silt_mesh *rest) {
    return rest->info.vertex_count * sizeof(float[4]);
}

static void pose_at(const silt_mesh *mesh, double time, float (*vertices)[4]) {
    uint32_t count = mesh->info.pose_count;
    double place = time * mesh->fps; // which is negative in a preroll
    place = mesh->loops ? fmod(fmod(place, count) + count, count) : fmin(fmax(place, 0), count - 1);
    size_t first = (size_t)place;
    float share = (float)(place - (double)first);
    size_t size = mesh->info.vertex_count;
    float(*a)[3] = &mesh->vertices[first * size];
    float(*b)[3] = &mesh->vertices[(first + 1) % count * size];
    for (size_t v = 0; v < size; v++) {
        for (int axis = 0; axis < 3; axis++) {
            vertices[v][axis] = a[v][axis] + share * (b[v][axis] - a[v][axis]);
        }
    }
}

// Finds its bounds and its speed. Four lanes at a time let the compiler use vectors.
static void measure(deformation *shape, double seconds) {
    float low[4];
    float high[4];
    float furthest = 0;
    memcpy(low, shape->to[0], sizeof low);
    memcpy(high, low, sizeof high);
    for (size_t v = 0; v < shape->rest->info.vertex_count; v++) {
        float squares[4];
        for (int axis = 0; axis < 4; axis++) {
            float a = shape->from[v][axis], b = shape->to[v][axis];
            float least = a < b ? a : b, most = a > b ? a : b;
            low[axis] = least < low[axis] ? least : low[axis];
            high[axis] = most > high[axis] ? most : high[axis];
            squares[axis] = (b - a) * (b - a);
        }
        float square = squares[0] + squares[1] + squares[2];
        furthest = square > furthest ? square : furthest;
    }
    memcpy(shape->posed.info.min, low, sizeof shape->posed.info.min);
    memcpy(shape->posed.info.max, high, sizeof shape->posed.info.max);
    shape->rate = furthest > 0 ? 1 / seconds : 0;
    shape->speed = sqrtf(furthest) * shape->rate;
    shape->is_refitted = false;
}

static void hold(gpu_context *gpu, deformation *shape) {
    memcpy(shape->from, shape->to, vertex_bytes(shape->rest));
    measure(shape, 1);
    gpu_deforming_mesh_advance(gpu, &shape->on_gpu, (const float(*)[4])shape->to);
}

static void plan_nodes(const silt_mesh *rest, gpu_node_plan *nodes, gpu_corner_plan *corners) {
    uint32_t leaves = 0;
    for (uint32_t k = 0; k < 2 * rest->info.triangles - 1; k++) {
        const gpu_node *node = &rest->nodes[k];
        nodes[k] = (gpu_node_plan){node->skip, node->item, leaves, (node->skip - k + 1) / 2};
        if (node->item >= 0) {
            corners[leaves++].leaf = (uint32_t)node->item;
        }
    }
}

static bool plan_corners(const silt_mesh *rest, gpu_corner_plan *corners) {
    silt_mesh_desc desc = {.vertex_count = rest->info.vertex_count,
                           .positions = (const float *)rest->vertices};
    mesh_adjacency adjacency;
    bool ok = mesh_adjacency_build(&adjacency, &desc, rest->indices, 3 * rest->info.triangles);
    for (uint32_t point = 0; ok && point < adjacency.point_count; point++) {
        uint32_t first = adjacency.starts[point], end = adjacency.starts[point + 1];
        for (uint32_t k = first; k < end; k++) {
            uint32_t corner = adjacency.corners[k];
            corners[corner].vertex = rest->indices[corner];
            corners[corner].next = adjacency.corners[k + 1 < end ? k + 1 : first];
        }
    }
    mesh_adjacency_free(&adjacency);
    return ok;
}

static void send_plan(gpu_context *gpu, deformation *shape) {
    const silt_mesh *rest = shape->rest;
    size_t n = rest->info.triangles;
    gpu_node_plan *nodes = allocate(gpu->errors, gpu_plan_texels((uint32_t)n), GPU_TEXEL);
    if (!nodes) {
        return;
    }
    gpu_corner_plan *corners = (gpu_corner_plan *)&nodes[2 * n - 1];
    plan_nodes(rest, nodes, corners);
    memcpy(&corners[3 * n], rest->shares, n * sizeof *rest->shares);
    if (plan_corners(rest, corners) || silt_out_of_memory(sticky_slot(gpu->errors))) {
        gpu_deforming_mesh_create(gpu, &shape->on_gpu, (uint32_t)n, rest->info.vertex_count, nodes);
    }
    free(nodes);
}

deformation *deformation_create(gpu_context *gpu, const silt_mesh *rest, double time) {
    deformation *shape = allocate(gpu->errors, 1, sizeof *shape);
    if (!shape) {
        return NULL;
    }
    size_t n = rest->info.triangles;
    shape->rest = rest;
    shape->began = shape->end = time;
    shape->from = allocate(gpu->errors, 1, vertex_bytes(rest));
    shape->to = allocate(gpu->errors, 1, vertex_bytes(rest));
    shape->next = allocate(gpu->errors, 1, vertex_bytes(rest));
    shape->posed.info = rest->info;
    shape->posed.nodes = allocate(gpu->errors, 2 * n - 1, sizeof(gpu_node));
    shape->posed.corners = allocate(gpu->errors, 3 * n, sizeof(gpu_corner));
    shape->posed.velocities = allocate(gpu->errors, 3 * n, sizeof(float[3]));
    if (shape->from && shape->to && gpu_ok(gpu)) {
        send_plan(gpu, shape);
        pose_at(rest, 0, shape->to);
        hold(gpu, shape);
    }
    if (!gpu_ok(gpu)) {
        deformation_destroy(gpu, shape);
        return NULL;
    }
    return shape;
}

void deformation_destroy(gpu_context *gpu, deformation *shape) {
    gpu_deforming_mesh_free(gpu, &shape->on_gpu);
    free(shape->from);
    free(shape->to);
    free(shape->next);
    free(shape->posed.nodes);
    free(shape->posed.corners);
    free(shape->posed.velocities);
    free(shape);
}

bool deformation_accepts(const silt_mesh *rest, const float *positions, uint32_t count,
                         silt_error *error) {
    if (rest->info.pose_count > 1) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "its mesh has an animation of its own, and so takes no vertices");
    }
    if (count != rest->info.vertex_count) {
        return silt_fail(error, SILT_ERROR_INPUT, "its mesh has %u vertices, and not %u",
                         rest->info.vertex_count, count);
    }
    return mesh_check_points(positions, count, (size_t)rest->info.dimensions, "vertex", error);
}

void deformation_aim(deformation *shape, const float *positions) {
    bool flat = shape->rest->info.dimensions == 2;
    for (size_t v = 0; v < shape->rest->info.vertex_count; v++) {
        shape->next[v][0] = *positions++;
        shape->next[v][1] = *positions++;
        shape->next[v][2] = flat ? 0 : *positions++;
    }
    shape->pending = true;
}

bool deformation_advance(gpu_context *gpu, deformation *shape, double start, double end) {
    bool moved = shape->rate > 0;
    bool animated = shape->rest->info.pose_count > 1;
    if (animated && shape->end != start) { // a preroll starts before it began
        pose_at(shape->rest, start - shape->began, shape->to);
        hold(gpu, shape);
        moved = true;
    }
    shape->end = end;
    if (animated) {
        pose_at(shape->rest, end - shape->began, shape->next);
    } else if (!shape->pending) {
        if (!moved) {
            return false;
        }
        memcpy(shape->next, shape->to, vertex_bytes(shape->rest));
    }
    float(*spare)[4] = shape->from;
    shape->from = shape->to;
    shape->to = shape->next;
    shape->next = spare;
    shape->pending = false;
    measure(shape, end - start);
    if (shape->rate > 0) {
        gpu_deforming_mesh_advance(gpu, &shape->on_gpu, (const float(*)[4])shape->to);
    }
    return moved || shape->rate > 0;
}

void deformation_refit(deformation *shape) {
    const silt_mesh *rest = shape->rest;
    silt_mesh *posed = &shape->posed;
    if (shape->is_refitted) {
        return;
    }
    for (size_t k = 0; k < 2 * (size_t)rest->info.triangles - 1; k++) {
        gpu_node *node = &posed->nodes[k];
        *node = rest->nodes[k];
        for (size_t own = 0; node->item >= 0 && own < 3; own++) {
            size_t corner = 3 * (size_t)node->item + own;
            for (int axis = 0; axis < 3; axis++) {
                float a = shape->from[rest->indices[corner]][axis];
                float b = shape->to[rest->indices[corner]][axis];
                posed->corners[corner].position[axis] = b;
                posed->velocities[corner][axis] = (float)shape->rate * (b - a);
                node->min[axis] = fminf(own ? node->min[axis] : a, fminf(a, b));
                node->max[axis] = fmaxf(own ? node->max[axis] : a, fmaxf(a, b));
            }
        }
    }
    bvh_fit_branches(posed->nodes);
    shape->is_refitted = true;
}

static void archive_vertices(archive *file, const silt_mesh *rest, float (*vertices)[4]) {
    const void *stored = archive_bytes(file, vertices, vertex_bytes(rest));
    for (size_t k = 0; stored && k < 4 * (size_t)rest->info.vertex_count; k++) {
        float value = 0;
        memcpy(&value, (const char *)stored + k * sizeof value, sizeof value);
        if (!(fabsf(value) <= SILT_MAX_COORDINATE)) {
            sticky_fail(file->errors, SILT_ERROR_INPUT, "a vertex of a mesh is out of range");
        }
    }
    if (stored && vertices && archive_is_reading(file)) {
        memcpy(vertices, stored, vertex_bytes(rest));
    }
}

void archive_deformation(archive *file, gpu_context *gpu, const silt_mesh *rest, deformation *shape,
                         double time) {
    deformation unmade = {0}; // a check may come before there is one
    deformation *own = shape ? shape : &unmade;
    bool animated = rest->info.pose_count > 1;
    uint64_t given = animated ? 0 : rest->info.vertex_count;
    if (archive_peek(file, given, UINT32_MAX) != given) {
        sticky_fail(file->errors, SILT_ERROR_INPUT,
                    "a deforming mesh has other vertices in it than in the scene");
    }
    archive_numbers(file, &own->began, 1);
    bool pending = archive_peek(file, own->pending, 1);
    if (!animated) {
        archive_vertices(file, rest, own->to);
    }
    if (pending) {
        archive_vertices(file, rest, own->next);
    }
    if (shape && archive_is_reading(file)) {
        shape->pending = pending;
        shape->end = time;
        if (animated) {
            pose_at(rest, time - shape->began, shape->to);
        }
        hold(gpu, shape);
    }
}
