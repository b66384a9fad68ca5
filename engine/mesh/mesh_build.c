// Making a mesh from faces or from a polygon.
#include "base/allocate.h"
#include "base/error.h"
#include "bvh.h"
#include "normals.h"
#include "paint.h"
#include "triangulate.h"

#include <stdlib.h>

bool mesh_check_points(const float *values, uint32_t count, size_t width, const char *noun,
                       silt_error *error) {
    for (size_t i = 0; i < count * width; i++) {
        if (!isfinite(values[i])) {
            return silt_fail(error, SILT_ERROR_INPUT, "%s %zu is not finite", noun, i / width);
        }
        if (fabsf(values[i]) > SILT_MAX_COORDINATE) {
            return silt_fail(error, SILT_ERROR_LIMIT,
                             "%s %zu has a coordinate of %g, past the limit of %g", noun, i / width,
                             values[i], SILT_MAX_COORDINATE);
        }
    }
    return true;
}

// Returns 0 on failure.
static uint32_t count_triangles(const silt_mesh_desc *desc, silt_error *error) {
    if (desc->face_count == 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no faces");
    }
    uint64_t count = desc->face_count;
    for (uint32_t f = 0; desc->face_sizes && f < desc->face_count; f++) {
        uint32_t size = desc->face_sizes[f];
        if (size < 3 || size > SILT_MAX_FACE_SIZE) {
            return silt_fail(error, size < 3 ? SILT_ERROR_INPUT : SILT_ERROR_LIMIT,
                             "face %u has %u corners, but must have from 3 to %d", f, size,
                             SILT_MAX_FACE_SIZE);
        }
        count += size - 3;
    }
    if (count > SILT_MAX_TRIANGLES) {
        return silt_fail(error, SILT_ERROR_LIMIT,
                         "the mesh has %llu triangles, past the limit of %u",
                         (unsigned long long)count, SILT_MAX_TRIANGLES);
    }
    return (uint32_t)count;
}

static bool check_vertices(const silt_mesh_desc *desc, silt_error *error) {
    if (!desc->positions || !desc->indices) {
        return silt_fail(error, SILT_ERROR_INPUT, "a mesh needs both positions and indices");
    }
    const uint32_t *index = desc->indices;
    for (uint32_t f = 0; f < desc->face_count; f++) {
        for (uint32_t left = desc->face_sizes ? desc->face_sizes[f] : 3; left; left--, index++) {
            if (*index >= desc->vertex_count) {
                return silt_fail(error, SILT_ERROR_INPUT,
                                 "face %u uses vertex %u, but there are only %u", f, *index,
                                 desc->vertex_count);
            }
        }
    }
    return mesh_check_points(desc->positions, desc->vertex_count, 3, "vertex", error);
}

static silt_mesh *new_mesh(int dimensions, uint32_t triangles, uint32_t vertex_count,
                           silt_error *error) {
    size_t n = triangles;
    size_t texels = 2 * (2 * n - 1) + 3 * n + (n + 3) / 4;
    silt_mesh *mesh = allocate_or_fail(1, sizeof *mesh, error);
    gpu_node *block = allocate_or_fail((texels + 1) / 2, sizeof *block, error); // two texels each
    uint32_t *indices = allocate_or_fail(3 * n, sizeof *indices, error);
    float(*vertices)[3] = allocate_or_fail(vertex_count, sizeof *vertices, error);
    if (!mesh || !block || !indices || !vertices) {
        free(vertices);
        free(indices);
        free(mesh);
        free(block);
        return NULL;
    }
    mesh->info = (silt_mesh_info){.dimensions = dimensions,
                                  .triangles = triangles,
                                  .vertex_count = vertex_count,
                                  .pose_count = 1};
    mesh->indices = indices;
    mesh->vertices = vertices;
    atomic_init(&mesh->users, 1);
    mesh->nodes = block;
    mesh->corners = (gpu_corner *)&mesh->nodes[2 * n - 1];
    mesh->shares = (uint32_t *)&mesh->corners[3 * n];
    mesh->texels = (uint32_t)texels;
    return mesh;
}

// Frees the mesh otherwise.
static silt_mesh *keep_if(bool wanted, silt_mesh *mesh) {
    if (mesh && !wanted) {
        free(mesh->nodes);
        free(mesh->uvs);
        free(mesh->colors);
        free(mesh->texture);
        free(mesh->indices);
        free(mesh->vertices);
        free((void *)mesh->info.image.file);
        free((void *)mesh->info.image.bytes);
        free(mesh);
        return NULL;
    }
    return mesh;
}

// The running sum repeats the total's additions, so it ends at exactly 1.
static void share_area(silt_mesh *mesh) {
    double total = 0, running = 0;
    for (uint32_t t = 0; t < mesh->info.triangles; t++) {
        total += length(mesh_area_vector(mesh, t));
    }
    for (uint32_t t = 0; t < mesh->info.triangles; t++) {
        running += length(mesh_area_vector(mesh, t));
        double share = running / total * 0x1p32;
        mesh->shares[t] = share < UINT32_MAX ? (uint32_t)share : UINT32_MAX;
    }
    mesh->info.area = total;
}

static bool build_hierarchy(silt_mesh *mesh, silt_error *error) {
    bvh_box *boxes = allocate_or_fail(mesh->info.triangles, sizeof *boxes, error);
    if (!boxes) {
        return false;
    }
    for (size_t t = 0; t < mesh->info.triangles; t++) {
        const gpu_corner *corners = &mesh->corners[3 * t];
        for (int axis = 0; axis < 3; axis++) {
            float a = corners[0].position[axis], b = corners[1].position[axis];
            float c = corners[2].position[axis], low = a < b ? a : b, high = a > b ? a : b;
            boxes[t].min[axis] = low < c ? low : c;
            boxes[t].max[axis] = high > c ? high : c;
        }
    }
    mesh->info.depth = bvh_build(boxes, mesh->info.triangles, mesh->nodes);
    memcpy(mesh->info.min, mesh->nodes[0].min, sizeof mesh->info.min);
    memcpy(mesh->info.max, mesh->nodes[0].max, sizeof mesh->info.max);
    free(boxes);
    return mesh->info.depth > 0 || silt_out_of_memory(error);
}

// Three times the signed volume, by the divergence theorem; in 2D, twice the signed area.
static double enclosed(const silt_mesh *mesh) {
    dvec3 origin = from_floats(mesh->corners[0].position);
    double sum = 0;
    for (size_t t = 0; t < mesh->info.triangles; t++) {
        dvec3 a = vsub(from_floats(mesh->corners[3 * t].position), origin);
        sum += dot(a, mesh_area_vector(mesh, t));
    }
    return sum;
}

static void place_triangle(silt_mesh *mesh, size_t t, const float *positions,
                           const uint32_t *indices) {
    for (size_t corner = 3 * t; corner < 3 * t + 3; corner++) {
        memcpy(mesh->corners[corner].position, &positions[3 * (size_t)indices[corner]],
               sizeof(float[3]));
    }
}

// Triangles with no area are kept, since they may be what closes a mesh. But a search of the
// shares can end on the last whatever its share, so that place goes to one with area.
static bool place_triangles(silt_mesh *mesh, const float *positions, uint32_t *indices,
                            silt_error *error) {
    size_t last = mesh->info.triangles - 1;
    for (size_t t = 0; t <= last; t++) {
        place_triangle(mesh, t, positions, indices);
    }
    for (size_t t = last + 1; t-- > 0;) {
        if (length(mesh_area_vector(mesh, t)) > 0) {
            for (size_t k = 0; k < 3; k++) {
                uint32_t moved = indices[3 * t + k];
                indices[3 * t + k] = indices[3 * last + k];
                indices[3 * last + k] = moved;
            }
            place_triangle(mesh, t, positions, indices);
            place_triangle(mesh, last, positions, indices);
            return true;
        }
    }
    return silt_fail(error, SILT_ERROR_INPUT, "the mesh has no area");
}

// A coordinate that is not finite becomes 0, since it does not spoil the shape.
static bool keep_texture(silt_mesh *mesh, const silt_mesh_desc *desc, const uint32_t *indices,
                         silt_error *error) {
    size_t corners = 3 * (size_t)mesh->info.triangles;
    const silt_mesh_image *given = &desc->image;
    silt_mesh_image *kept = &mesh->info.image;
    *kept = *given;
    kept->file = given->file ? duplicate(given->file, strlen(given->file) + 1, 1) : NULL;
    kept->bytes = given->bytes ? duplicate(given->bytes, given->size, 1) : NULL;
    mesh->uvs = desc->uvs ? calloc(corners, sizeof *mesh->uvs) : NULL;
    for (size_t at = 0; mesh->uvs && at < 2 * corners; at++) {
        float value = desc->uvs[2 * (size_t)indices[at / 2] + at % 2];
        mesh->uvs[at / 2][at % 2] = fabsf(value) <= SILT_MAX_COORDINATE ? value : 0;
    }
    mesh->info.has_uvs = mesh->uvs != NULL;
    return (!given->file == !kept->file && !given->bytes == !kept->bytes &&
            !desc->uvs == !mesh->uvs) ||
           silt_out_of_memory(error);
}

static bool fill_triangles(silt_mesh *mesh, const silt_mesh_desc *desc, silt_error *error) {
    uint32_t corner_count = 3 * mesh->info.triangles;
    uint32_t *indices = mesh->indices;
    memcpy(mesh->vertices, desc->positions, desc->vertex_count * sizeof *mesh->vertices);
    mesh_adjacency adjacency = {0};
    bool ok = (triangulate(desc, indices) || silt_out_of_memory(error)) &&
              place_triangles(mesh, desc->positions, indices, error) &&
              keep_texture(mesh, desc, indices, error) &&
              paint_keep_colors(mesh, desc->colors, indices, error) &&
              (mesh_adjacency_build(&adjacency, desc, indices, corner_count) ||
               silt_out_of_memory(error));
    if (ok) {
        mesh->info.closed = adjacency.closed;
        mesh->inward = adjacency.closed && enclosed(mesh) < 0;
        mesh_shade_triangles(mesh, &adjacency);
        share_area(mesh);
    }
    mesh_adjacency_free(&adjacency);
    return ok;
}

silt_mesh *silt_mesh_create(const silt_mesh_desc *desc, silt_error *error) {
    RETURN_IF_NULL(NULL, error, desc);
    silt_mesh_desc known = silt_mesh_defaults();
    if (!silt_read_desc(&known, desc, "silt_mesh_desc", error)) {
        return NULL;
    }
    uint32_t triangles = count_triangles(&known, error);
    if (triangles == 0 || !check_vertices(&known, error)) {
        return NULL;
    }
    silt_mesh *mesh = new_mesh(3, triangles, known.vertex_count, error);
    return keep_if(mesh && fill_triangles(mesh, &known, error) && build_hierarchy(mesh, error),
                   mesh);
}

// Counts the edges that have a length, and writes them if there is a mesh. Each ends at the very
// vertex that the next starts at, so that they stay joined however the vertices move.
static uint32_t trace_edges(const float *points, size_t count, bool backwards, silt_mesh *mesh) {
    gpu_corner *corners = mesh ? mesh->corners : NULL;
    uint32_t edges = 0;
    for (size_t i = 0; i < count; i++) {
        size_t from = backwards ? count - 1 - i : i;
        const float *a = &points[2 * from];
        const float *b = &points[2 * ((from + (backwards ? count - 1 : 1)) % count)];
        if (a[0] == b[0] && a[1] == b[1]) {
            continue;
        }
        for (int k = 0; corners && k < 3; k++) {
            *corners++ = (gpu_corner){{k ? b[0] : a[0], k ? b[1] : a[1], 0}, 0};
        }
        if (mesh) {
            size_t before = (edges + mesh->info.triangles - 1) % mesh->info.triangles;
            mesh->indices[3 * (size_t)edges] = (uint32_t)from;
            mesh->indices[3 * before + 1] = mesh->indices[3 * before + 2] = (uint32_t)from;
        }
        edges++;
    }
    return edges;
}

static bool fill_polygon(silt_mesh *mesh, const float *points, uint32_t count, silt_error *error) {
    for (size_t v = 0; v < count; v++) {
        memcpy(mesh->vertices[v], &points[2 * v], sizeof(float[2]));
    }
    trace_edges(points, count, false, mesh);
    double area = enclosed(mesh);
    if (area == 0) {
        return silt_fail(error, SILT_ERROR_INPUT, "the polygon has no area");
    }
    trace_edges(points, count, area < 0, mesh);
    mesh->info.closed = true;
    mesh_shade_polygon(mesh);
    share_area(mesh);
    return true;
}

silt_mesh *silt_mesh_create_polygon(const float *points, uint32_t count, silt_error *error) {
    if (count > SILT_MAX_TRIANGLES) {
        silt_fail(error, SILT_ERROR_LIMIT, "the polygon has %u corners, past the limit of %u",
                  count, SILT_MAX_TRIANGLES);
        return NULL;
    }
    if (points && !mesh_check_points(points, count, 2, "corner", error)) {
        return NULL;
    }
    uint32_t edges = points ? trace_edges(points, count, false, NULL) : 0;
    if (edges < 3) {
        silt_fail(error, SILT_ERROR_INPUT, "a polygon needs at least 3 different corners");
        return NULL;
    }
    silt_mesh *mesh = new_mesh(2, edges, count, error);
    return keep_if(mesh && fill_polygon(mesh, points, count, error) && build_hierarchy(mesh, error),
                   mesh);
}

void silt_mesh_destroy(silt_mesh *mesh) {
    keep_if(!mesh || atomic_fetch_sub(&mesh->users, 1) > 1, mesh);
}

const silt_mesh_info *silt_mesh_get_info(const silt_mesh *mesh) {
    RETURN_IF_NULL(NULL, NULL, mesh);
    return &mesh->info;
}

bool silt_mesh_get_corners(const silt_mesh *mesh, float *corners) {
    RETURN_IF_NULL(false, NULL, mesh, corners);
    for (size_t c = 0; c < 3 * (size_t)mesh->info.triangles; c++) {
        memcpy(&corners[3 * c], mesh->corners[c].position, sizeof(float[3]));
    }
    return true;
}
