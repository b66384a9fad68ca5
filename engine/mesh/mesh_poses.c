// Meshes that have many poses.
#include "base/allocate.h"
#include "base/hash.h"
#include "paint.h"

#include <math.h>

typedef struct pose_table {
    const float *positions;
    size_t poses, vertices, width;
} pose_table;

static const float *point_in(const pose_table *table, size_t pose, size_t vertex) {
    return &table->positions[(pose * table->vertices + vertex) * table->width];
}

static bool stay_together(const pose_table *table, size_t a, size_t b) {
    bool same = true;
    for (size_t k = 0; same && k < table->poses * table->width; k++) {
        size_t pose = k / table->width, axis = k % table->width;
        same = point_in(table, pose, a)[axis] == point_in(table, pose, b)[axis];
    }
    return same;
}

// A file may repeat a vertex for every face that uses it, and each would have to be sent to the GPU
// in every frame. Gives each vertex a number, which those that never part share, lists the first
// to have each number, and returns how many there are; or 0 if memory ran out.
static uint32_t number_vertices(const pose_table *table, uint32_t *numbers, uint32_t *firsts) {
    size_t slots = 2 * table->vertices;
    uint32_t *held = calloc(slots, sizeof *held); // one more than a number
    uint32_t count = 0;
    for (size_t v = 0; held && v < table->vertices; v++) {
        uint64_t hash = HASH_START;
        for (size_t k = 0; k < 3; k++) {
            const float *point = point_in(table, k * table->poses / 3, v);
            hash = hash_bytes(hash, point, table->width * sizeof *point);
        }
        size_t slot = (size_t)(hash >> 16) % slots;
        while (held[slot] && !stay_together(table, firsts[held[slot] - 1], v)) {
            slot = (slot + 1) % slots;
        }
        if (!held[slot]) {
            firsts[count++] = (uint32_t)v;
            held[slot] = count;
        }
        numbers[v] = held[slot] - 1;
    }
    free(held);
    return count;
}

// `firsts` is NULL to keep every vertex.
static float (*gather_poses(const pose_table *table, const uint32_t *firsts, size_t count))[3] {
    float(*vertices)[3] = calloc(table->poses * count, sizeof *vertices);
    for (size_t k = 0; vertices && k < table->poses * count; k++) {
        const float *point = point_in(table, k / count, firsts ? firsts[k % count] : k % count);
        memcpy(vertices[k], point, table->width * sizeof *point);
    }
    return vertices;
}

static silt_mesh *with_poses(silt_mesh *mesh, float (*vertices)[3], silt_error *error) {
    if (!mesh || !(vertices || silt_out_of_memory(error))) {
        silt_mesh_destroy(mesh);
        free(vertices);
        return NULL;
    }
    free(mesh->vertices);
    mesh->vertices = vertices;
    return mesh;
}

static silt_mesh *animate_triangles(const silt_mesh *shape, const pose_table *table,
                                    silt_error *error) {
    size_t corners = 3 * (size_t)shape->info.triangles;
    uint32_t *numbers = calloc(2 * table->vertices + corners, sizeof *numbers);
    uint32_t *firsts = numbers ? numbers + table->vertices : NULL;
    uint32_t count = numbers ? number_vertices(table, numbers, firsts) : 0;
    float(*vertices)[3] = count ? gather_poses(table, firsts, count) : NULL;
    silt_mesh *mesh = NULL;
    if (vertices) {
        uint32_t *indices = firsts + table->vertices;
        for (size_t corner = 0; corner < corners; corner++) {
            indices[corner] = numbers[shape->indices[corner]];
        }
        silt_mesh_desc desc = silt_mesh_defaults();
        desc.vertex_count = count;
        desc.positions = (const float *)vertices;
        desc.face_count = shape->info.triangles;
        desc.indices = indices;
        desc.image = shape->info.image;
        mesh = with_poses(silt_mesh_create(&desc, error), vertices, error);
        if (mesh && !paint_copy(mesh, shape, indices, error)) {
            silt_mesh_destroy(mesh);
            mesh = NULL;
        }
    } else {
        silt_out_of_memory(error);
    }
    free(numbers);
    return mesh;
}

static bool check_poses(const silt_poses_desc *desc, const pose_table *table, silt_error *error) {
    if (!desc->positions || desc->pose_count == 0 || !(desc->fps > 0 && desc->fps <= 1e9)) {
        return silt_fail(error, SILT_ERROR_INPUT,
                         "an animation needs at least one pose, and a positive fps");
    }
    if ((double)table->poses * (double)table->vertices > SILT_MAX_POSED_VERTICES) {
        return silt_fail(error, SILT_ERROR_LIMIT,
                         "%zu poses of %zu vertices are past the limit of %u vertices in all",
                         table->poses, table->vertices, SILT_MAX_POSED_VERTICES);
    }
    for (size_t pose = 0; pose < table->poses; pose++) {
        silt_error cause;
        if (!mesh_check_points(point_in(table, pose, 0), (uint32_t)table->vertices, table->width,
                               "vertex", &cause)) {
            return silt_fail(error, cause.code, "in pose %zu, %s", pose, cause.message);
        }
    }
    return true;
}

silt_mesh *silt_mesh_create_animated(const silt_mesh *shape, const silt_poses_desc *desc,
                                     silt_error *error) {
    RETURN_IF_NULL(NULL, error, shape, desc);
    silt_poses_desc known = silt_poses_defaults();
    if (!silt_read_desc(&known, desc, "silt_poses_desc", error)) {
        return NULL;
    }
    pose_table table = {known.positions, known.pose_count, shape->info.vertex_count,
                        (size_t)shape->info.dimensions};
    if (!check_poses(&known, &table, error)) {
        return NULL;
    }
    silt_mesh *mesh =
        table.width == 3
            ? animate_triangles(shape, &table, error)
            : with_poses(silt_mesh_create_polygon(known.positions, (uint32_t)table.vertices, error),
                         gather_poses(&table, NULL, table.vertices), error);
    if (mesh) {
        mesh->fps = known.fps;
        mesh->loops = known.loop;
        mesh->info.pose_count = known.pose_count;
        mesh->info.duration = (known.pose_count - !known.loop) / known.fps;
    }
    return mesh;
}

bool silt_mesh_get_vertices(const silt_mesh *mesh, uint32_t pose, float *positions) {
    RETURN_IF_NULL(false, NULL, mesh, positions);
    size_t width = (size_t)mesh->info.dimensions, count = mesh->info.vertex_count;
    for (size_t v = 0; pose < mesh->info.pose_count && v < count; v++) {
        memcpy(&positions[width * v], mesh->vertices[pose * count + v], width * sizeof *positions);
    }
    return pose < mesh->info.pose_count;
}
