#include "normals.h"

#define CREASE_COSINE 0.766 // 40 degrees

// Comparing every pair of triangles at a point is quadratic, so a larger fan is sampled evenly.
enum { MAX_FAN = 32 };

typedef struct wedge {
    dvec3 normal;
    double angle;
} wedge;

// round(511.5 + 511.5 n). A triangle with no area has no normal, and is given one.
static uint32_t pack(dvec3 direction) {
    dvec3 normal = dot(direction, direction) > 0 ? normalize(direction) : dvec3_of(0, 1, 0);
    uint32_t bits = 0;
    for (int axis = 0; axis < 3; axis++) {
        bits |= (uint32_t)(512 + 511.5 * normal.at[axis]) << (10 * axis);
    }
    return bits;
}

static wedge wedge_at(const silt_mesh *mesh, uint32_t corner) {
    dvec3 a = from_floats(mesh->corners[corner].position);
    dvec3 ab = vsub(from_floats(mesh->corners[corner_after(corner, 1)].position), a);
    dvec3 ac = vsub(from_floats(mesh->corners[corner_after(corner, 2)].position), a);
    dvec3 normal = cross(ab, ac);
    double sine = length(normal);
    if (sine == 0) {
        return (wedge){normal, 0};
    }
    return (wedge){vscale(normal, 1 / sine), M_PI_2 - atan(dot(ab, ac) / sine)};
}

// Weighting by angle makes the result independent of how faces were cut into triangles
// (Thurmer and Wuthrich 1998).
static void shade_point(silt_mesh *mesh, const uint32_t *corners, uint32_t count) {
    wedge fan[MAX_FAN];
    uint32_t size = count < MAX_FAN ? count : MAX_FAN;
    for (uint32_t k = 0; k < size; k++) {
        fan[k] = wedge_at(mesh, corners[size == count ? k : (uint64_t)k * count / MAX_FAN]);
    }
    for (uint32_t i = 0; i < count; i++) {
        dvec3 own = size == count ? fan[i].normal : wedge_at(mesh, corners[i]).normal;
        dvec3 sum = dvec3_of(0, 0, 0);
        for (uint32_t k = 0; k < size; k++) {
            if (dot(own, fan[k].normal) > CREASE_COSINE) {
                sum = vadd(sum, vscale(fan[k].normal, fan[k].angle));
            }
        }
        mesh->corners[corners[i]].normal = pack(dot(sum, sum) > 0 ? sum : own);
    }
}

void mesh_shade_triangles(silt_mesh *mesh, const mesh_adjacency *adjacency) {
    for (uint32_t point = 0; point < adjacency->point_count; point++) {
        uint32_t start = adjacency->starts[point];
        shade_point(mesh, &adjacency->corners[start], adjacency->starts[point + 1] - start);
    }
}

void mesh_shade_polygon(silt_mesh *mesh) {
    size_t count = mesh->info.triangles;
    for (size_t edge = 0; edge < count; edge++) {
        size_t next = (edge + 1) % count;
        dvec3 before = normalize(mesh_area_vector(mesh, edge));
        dvec3 after = normalize(mesh_area_vector(mesh, next));
        if (dot(before, after) > CREASE_COSINE) {
            before = after = vadd(before, after);
        }
        mesh->corners[3 * edge + 1].normal = mesh->corners[3 * edge + 2].normal = pack(before);
        mesh->corners[3 * next].normal = pack(after);
    }
}
