// Queries through a mesh's hierarchy and the broad phase, against brute force.
#include "tests/support/harness.h"

#include "query.glsl.h"

enum { PROBES = 200 };
static const float probe_radius = 0.02F;

typedef double point[3];

static double dot(const point a, const point b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// From p to a + s u + t w.
static double miss(const point p, const point a, const point u, const point w, double s, double t) {
    point d;
    for (int k = 0; k < 3; k++) {
        d[k] = a[k] + s * u[k] + t * w[k] - p[k];
    }
    return sqrt(dot(d, d));
}

// By least squares in the triangle's plane, and then along each edge.
static double to_triangle(const point p, const point *corners) {
    double nearest = INFINITY;
    for (int edge = 0; edge < 3; edge++) {
        const double *a = corners[edge];
        point u;
        point w;
        point q;
        for (int k = 0; k < 3; k++) {
            u[k] = corners[(edge + 1) % 3][k] - a[k];
            w[k] = corners[(edge + 2) % 3][k] - a[k];
            q[k] = p[k] - a[k];
        }
        nearest = fmin(nearest, miss(p, a, u, w, fmin(fmax(dot(q, u) / dot(u, u), 0), 1), 0));
        double determinant = dot(u, u) * dot(w, w) - dot(u, w) * dot(u, w);
        double s = (dot(q, u) * dot(w, w) - dot(q, w) * dot(u, w)) / determinant;
        double t = (dot(q, w) * dot(u, u) - dot(q, u) * dot(u, w)) / determinant;
        nearest = s >= 0 && t >= 0 && s + t <= 1 ? fmin(nearest, miss(p, a, u, w, s, t)) : nearest;
    }
    return nearest;
}

static struct {
    point *corners; // in the world; a sphere is a triangle at one point
    size_t count;
    double rounding;
} reference;

static double gap_at(const float x[3], const float travel[3], double share) {
    const point p = {x[0] + share * travel[0], x[1] + share * travel[1], x[2] + share * travel[2]};
    double nearest = INFINITY;
    for (size_t i = 0; i < reference.count; i++) {
        nearest = fmin(nearest, to_triangle(p, (const point *)reference.corners + 3 * i));
    }
    return nearest - reference.rounding;
}

static void open_probes(int dimensions) {
    static const silt_field fields[] = {{.name = "gap"}, {.name = "share"}};
    static const silt_kernel kernels[] = {
        {.name = "query", &query_glsl, "position velocity radius colliders", "gap share"}};
    static const silt_solver_desc solver = {SILT_SOLVER_HEADER, .name = "query",
                                            .fields = SILT_TABLE(fields),
                                            .kernels = SILT_TABLE(kernels)};
    silt_world_desc world = silt_world_defaults();
    world.dimensions = dimensions;
    float x[PROBES][3] = {{0}};
    float travel[PROBES][3] = {{0}};
    for (int axis = 0; axis < dimensions; axis++) {
        world.min[axis] = -9;
        world.max[axis] = 9;
        for (int i = 0; i < PROBES; i++) {
            x[i][axis] = (float)test_random(-1, 1);
            travel[i][axis] = i % 4 == axis ? 0 : (float)test_random(-1, 1) - x[i][axis];
        }
    }
    make_world(&world, &solver);
    add_particles(PROBES, x, travel, probe_radius);
}

// A sweep ends where the sphere touches, and no earlier point of its path is inside anything.
static void compare(void) {
    step(1, 1);
    particles p = read_particles();
    const float *gaps = silt_snapshot_field(p.snapshot, "gap");
    const float *shares = silt_snapshot_field(p.snapshot, "share");
    double slop = probe_radius / 100;
    int hits = 0;
    for (int i = 0; i < PROBES; i++) {
        double gap = gap_at(p.x[i], p.v[i], 0);
        NEAR(gaps[i], gap, 1e-5);
        double speed = hypotf(hypotf(p.v[i][0], p.v[i][1]), p.v[i][2]);
        if (gap > probe_radius && shares[i] < 1) {
            NEAR(gap_at(p.x[i], p.v[i], shares[i]), probe_radius, slop);
            hits++;
        }
        for (double share = 0; gaps[i] > probe_radius && share < shares[i];) {
            gap = gap_at(p.x[i], p.v[i], share) - probe_radius;
            CHECK(gap > -slop, "probe %d goes %g inside at %g of %g", i, -gap, share, shares[i]);
            share += (gap + 2 * slop) / speed;
        }
    }
    CHECK(hits > PROBES / 10 && hits < PROBES * 9 / 10, "%d hits", hits);
}

// The mesh is stretched and mirrored, turned a quarter about z, and moved.
static uint32_t compare_mesh(const float (*corners)[3], uint32_t triangles) {
    uint32_t *indices = test_alloc(3 * (size_t)triangles, sizeof *indices);
    reference.corners = test_alloc(3 * (size_t)triangles, sizeof(point));
    reference.count = triangles;
    for (uint32_t k = 0; k < 3 * triangles; k++) {
        indices[k] = k;
        memcpy(reference.corners[k],
               (point){0.1 + 0.5 * corners[k][1], 2.0 * corners[k][0], corners[k][2]},
               sizeof(point));
    }
    silt_mesh_desc shape = {sizeof shape, 3 * triangles, corners[0], triangles, .indices = indices};
    silt_collider_desc desc = silt_collider_defaults();
    desc.shape = SILT_SHAPE_MESH;
    desc.mesh = silt_mesh_create(&shape, &fx.error);
    OK(desc.mesh);
    memcpy(desc.scale, (float[3]){2, -0.5F, 1}, sizeof desc.scale);
    desc.motion = (silt_motion){.position = {0.1F}, .rotation = {0, 0, 90}};
    silt_collider *added = silt_collider_add(fx.world, &desc, &fx.error);
    OK(added);
    uint32_t depth = silt_mesh_get_info(desc.mesh)->depth;
    silt_mesh_destroy(desc.mesh);
    compare();
    silt_collider_remove(added);
    return depth;
}

GPU_TEST(physics, mesh_queries_equal_brute_force) {
    enum { TRIANGLES = 300 };
    float(*corners)[3] = test_alloc((size_t)3 * TRIANGLES, sizeof *corners);
    open_probes(3);

    // A soup, in which some triangles are points, segments, needles or repeats.
    for (size_t i = 0; i < TRIANGLES; i++) {
        for (int axis = 0; axis < 3; axis++) {
            float a = (float)test_random(-1, 1);
            float b = i % 10 == 1 ? a : a + (float)test_random(-0.3, 0.3);
            float c = i % 10 <= 2 ? (a + b) / 2 : a + (float)test_random(-0.3, 0.3);
            const float made[] = {a, b, i % 10 == 0 ? c + 1e-6F : c};
            for (size_t k = 0; k < 3; k++) {
                corners[3 * i + k][axis] = i % 10 == 9 ? corners[3 * i + k - 3][axis] : made[k];
            }
        }
    }
    compare_mesh((const float(*)[3])corners, TRIANGLES);

    // Each of these dwarfs the last, so the tree is all but a list.
    for (size_t i = 0; i < TRIANGLES; i++) {
        float size = powf(1.25F, (float)i - TRIANGLES + 2);
        for (size_t k = 0; k < 3; k++) {
            memset(corners[3 * i + k], 0, sizeof corners[0]);
            corners[3 * i + k][k] = size;
        }
    }
    uint32_t depth = compare_mesh((const float(*)[3])corners, TRIANGLES);
    report("depth %u", depth);
    CHECK(depth > 32, "the tree is only %u deep", depth);
}

GPU_TEST(physics, polygon_queries_equal_brute_force) {
    enum { CORNERS = 40 };
    float points[CORNERS][2];
    open_probes(2);
    reference.corners = test_alloc((size_t)3 * CORNERS, sizeof(point));
    reference.count = CORNERS;
    for (size_t k = 0; k < CORNERS; k++) {
        for (int axis = 0; axis < 2; axis++) {
            points[k][axis] = (float)((k % 2 ? 0.2 : 0.6) *
                                      cos(2 * M_PI * (double)k / CORNERS - axis * M_PI / 2));
            reference.corners[3 * k][axis] = reference.corners[3 * k + 1][axis] = points[k][axis];
            reference.corners[(3 * k + (size_t)3 * CORNERS - 1) % ((size_t)3 * CORNERS)][axis] =
                points[k][axis];
        }
    }
    silt_collider_desc desc = silt_collider_defaults();
    desc.shape = SILT_SHAPE_MESH;
    desc.side = SILT_SIDE_HOLLOW;
    desc.mesh = silt_mesh_create_polygon(points[0], CORNERS, &fx.error);
    OK(desc.mesh && silt_collider_add(fx.world, &desc, &fx.error));
    silt_mesh_destroy(desc.mesh);
    compare();
}

// They all drift to their places, so that the broad phase has been refitted.
BACKEND_TEST(physics, thousands_of_colliders_equal_brute_force) {
    enum { BALLS = 3000 };
    open_probes(3);
    silt_collider_desc desc = silt_collider_defaults();
    desc.radius = 0.008F;
    reference.corners = test_alloc((size_t)3 * BALLS, sizeof(point));
    reference.count = BALLS;
    reference.rounding = desc.radius;
    for (size_t i = 0; i < BALLS; i++) {
        for (int axis = 0; axis < 3; axis++) {
            desc.motion.position[axis] = (float)test_random(-1, 1);
            desc.motion.velocity[axis] = (float)test_random(-0.02, 0.02);
            for (size_t k = 0; k < 3; k++) {
                reference.corners[3 * i + k][axis] =
                    desc.motion.position[axis] + 3.0 * desc.motion.velocity[axis];
            }
        }
        OK(silt_collider_add(fx.world, &desc, &fx.error));
    }
    step(2, 1);
    compare();
}
