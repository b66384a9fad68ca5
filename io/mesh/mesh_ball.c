// An icosahedron with each edge cut into equal parts, pushed out to a sphere and then rippled.
#include "mesh_ball.h"

#include "base/allocate.h"
#include "base/vector.h"

#include <stdlib.h>

typedef struct ball {
    uint32_t cuts;
    bool bumpy;
    uint32_t vertex_count, face_count;
    float (*positions)[3];
    uint32_t (*faces)[3];
} ball;

// The cyclic permutations of (0, +-1, +-phi), as floats.
static dvec3 icosahedron_corner(int index) {
    dvec3 corner = {0};
    corner.at[(index / 4 + 1) % 3] = index & 1 ? -1 : 1;
    corner.at[(index / 4 + 2) % 3] = index & 2 ? -1.618034F : 1.618034F;
    return corner;
}

// Whether these are neighbours, anticlockwise from outside. The dot product of two neighbours is
// phi, and of others less than 0.
static bool is_face(dvec3 a, dvec3 b, dvec3 c) {
    return dot(a, cross(b, c)) > 0 && dot(a, b) + dot(b, c) + dot(c, a) > 4;
}

static void add_vertex(ball *made, dvec3 p) {
    double size = length(p);
    double x = p.x / size, y = p.y / size, z = p.z / size;
    double radius =
        made->bumpy ? 0.95 + 0.0499 * sin(9 * x + 1) * sin(9 * y + 2) * sin(9 * z + 3) : 1;
    for (int axis = 0; axis < 3; axis++) {
        made->positions[made->vertex_count][axis] = (float)(radius * p.at[axis] / size);
    }
    made->vertex_count++;
}

static void add_face(ball *made, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(made->faces[made->face_count++], (uint32_t[]){a, b, c}, sizeof *made->faces);
}

// Rows run from a down to the edge b c. Floats times small whole numbers add exactly as doubles,
// so two patches give the very same points along the edge that they share.
static void add_patch(ball *made, dvec3 a, dvec3 b, dvec3 c) {
    for (uint32_t row = 0; row <= made->cuts; row++) {
        for (uint32_t step = 0; step <= row; step++) {
            uint32_t here = made->vertex_count, above = here - row;
            add_vertex(made, vadd(vadd(vscale(a, made->cuts - row), vscale(b, row - step)),
                                  vscale(c, step)));
            if (step < row) {
                add_face(made, above, here, here + 1);
            }
            if (step + 1 < row) {
                add_face(made, above, here + 1, above + 1);
            }
        }
    }
}

static void add_patches(ball *made) {
    for (int i = 0; i < 12; i++) {
        for (int j = i + 1; j < 12; j++) {
            for (int k = i + 1; k < 12; k++) {
                dvec3 a = icosahedron_corner(i), b = icosahedron_corner(j),
                      c = icosahedron_corner(k);
                if (j != k && is_face(a, b, c)) {
                    add_patch(made, a, b, c);
                }
            }
        }
    }
}

silt_mesh *mesh_ball(uint32_t triangles, bool bumpy, silt_error *error) {
    if (triangles > SILT_MAX_TRIANGLES) {
        silt_fail(error, SILT_ERROR_LIMIT, "a ball of %u triangles is past the limit of %u",
                  triangles, SILT_MAX_TRIANGLES);
        return NULL;
    }
    size_t cuts = (size_t)fmax(1, round(sqrt(triangles / 20.0)));
    ball made = {.cuts = (uint32_t)cuts,
                 .bumpy = bumpy,
                 .positions = malloc(10 * (cuts + 1) * (cuts + 2) * sizeof *made.positions),
                 .faces = malloc(20 * cuts * cuts * sizeof *made.faces)};
    silt_mesh *mesh = NULL;
    if ((made.positions && made.faces) || silt_out_of_memory(error)) {
        add_patches(&made);
        silt_mesh_desc desc = silt_mesh_defaults();
        desc.vertex_count = made.vertex_count;
        desc.positions = (const float *)made.positions;
        desc.face_count = made.face_count;
        desc.indices = (const uint32_t *)made.faces;
        mesh = silt_mesh_create(&desc, error);
    }
    free(made.positions);
    free(made.faces);
    return mesh;
}

// Each slice across y is turned about z by an angle that grows with y.
static dvec3 writhed(dvec3 p, double phase) {
    double angle = 0.5 * sin(phase) * p.y;
    p = vscale(p, 1 + 0.25 * sin(3 * phase) * cos(2 * p.y));
    return dvec3_of(p.x * cos(angle) - p.y * sin(angle), p.x * sin(angle) + p.y * cos(angle), p.z);
}

silt_mesh *mesh_writhe(const silt_mesh *still, silt_poses_desc timing, silt_error *error) {
    static const double period = 2;
    size_t count = silt_mesh_get_info(still)->vertex_count;
    double spans = ceil(period * fmin(timing.fps, 240));
    timing.fps = spans / period;
    timing.pose_count = (uint32_t)spans + !timing.loop;
    if ((double)count * timing.pose_count > SILT_MAX_POSED_VERTICES) {
        silt_fail(error, SILT_ERROR_LIMIT, "its poses are past the limit of %u vertices in all",
                  SILT_MAX_POSED_VERTICES);
        return NULL;
    }
    float(*poses)[3] = allocate_or_fail(count * timing.pose_count, sizeof *poses, error);
    if (!poses) {
        return NULL;
    }
    silt_mesh_get_vertices(still, 0, poses[0]);
    for (size_t k = 1; k < timing.pose_count; k++) {
        for (size_t v = 0; v < count; v++) {
            to_floats(writhed(from_floats(poses[v]), 2 * M_PI * (double)k / spans),
                      poses[k * count + v]);
        }
    }
    timing.positions = poses[0];
    silt_mesh *mesh = silt_mesh_create_animated(still, &timing, error);
    free(poses);
    return mesh;
}
