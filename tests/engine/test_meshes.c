// Meshes from memory. A face is cut correctly if its triangles' areas add up to its own: one that
// strays outside it must be cancelled by one that faces backwards, and both count.
#include "tests/support/harness.h"

#include <silt/mesh.h>

static const float CUBE[8][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                 {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
static const uint32_t CUBE_FACES[24] = {0, 2, 3, 1, 4, 5, 7, 6, 0, 1, 5, 4,
                                        2, 6, 7, 3, 0, 4, 6, 2, 1, 3, 7, 5};
static const uint32_t QUADS[6] = {4, 4, 4, 4, 4, 4};

static silt_mesh *create(uint32_t vertices, const void *positions, uint32_t faces,
                         const uint32_t *sizes, const uint32_t *indices) {
    silt_mesh_desc desc = {sizeof desc, vertices, positions, faces, sizes, .indices = indices};
    return silt_mesh_create(&desc, &fx.error);
}

static silt_mesh_info info_of(silt_mesh *mesh) {
    OK(mesh);
    silt_mesh_info info = *silt_mesh_get_info(mesh);
    silt_mesh_destroy(mesh);
    return info;
}

static uint32_t *in_order(uint32_t count) {
    uint32_t *indices = test_alloc(count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = i;
    }
    return indices;
}

// From each of the first few corners, both ways round, and in planes that face several ways.
static void check_face(const float *xy, uint32_t count, uint32_t starts) {
    static const float planes[][2][3] = {
        {{1, 0, 0}, {0, 1, 0}}, {{0, 1, 0}, {0, 0, 1}}, {{0.6F, 0, 0.8F}, {-0.64F, 0.6F, 0.48F}}};
    double area = 0;
    for (size_t i = 0, j = count - 1; i < count; j = i++) {
        area += ((double)xy[2 * j] * xy[2 * i + 1] - (double)xy[2 * i] * xy[2 * j + 1]) / 2;
    }
    float(*positions)[3] = test_alloc(count, sizeof *positions);
    const uint32_t *indices = in_order(count);
    for (uint32_t variant = 0; variant < 6 * starts; variant++) {
        const float(*plane)[3] = planes[variant % 3];
        for (size_t i = 0; i < count; i++) {
            const float *p = &xy[2 * ((variant / 6 + (variant % 2 ? count - i : i)) % count)];
            for (int axis = 0; axis < 3; axis++) {
                positions[i][axis] = p[0] * plane[0][axis] + p[1] * plane[1][axis];
            }
        }
        silt_mesh_info info = info_of(create(count, positions, 1, &count, indices));
        REQUIRE(info.triangles == count - 2 && !info.closed);
        CHECK(fabs(info.area / fabs(area) - 1) < 1e-4, "%u corners, variant %u: area %g, not %g",
              count, variant, info.area, fabs(area));
    }
}

#define CHECK_FACE(...)                                                                            \
    do {                                                                                           \
        static const float xy[] = {__VA_ARGS__};                                                   \
        check_face(xy, SILT_COUNT(xy) / 2, SILT_COUNT(xy) / 2);                                    \
    } while (0)

TEST(meshes, a_cube_is_measured) {
    silt_mesh_info info = info_of(create(8, CUBE, 6, QUADS, CUBE_FACES));
    REQUIRE(info.dimensions == 3 && info.triangles == 12 && info.closed && info.depth >= 5);
    NEAR(info.area, 6, 1e-12);
    for (int axis = 0; axis < 3; axis++) {
        REQUIRE(info.min[axis] == 0 && info.max[axis] == 1);
    }
    info = info_of(create(8, CUBE, 1, NULL, CUBE_FACES));
    REQUIRE(info.triangles == 1 && info.depth == 1 && info.max[2] == 0 && !info.closed);
    silt_mesh_destroy(NULL);
}

TEST(meshes, being_closed_goes_by_position) {
    REQUIRE(!info_of(create(8, CUBE, 5, QUADS, CUBE_FACES)).closed);
    float apart[24][3];
    for (int i = 0; i < 24; i++) {
        memcpy(apart[i], CUBE[CUBE_FACES[i]], sizeof apart[i]);
    }
    apart[0][0] = -0.0F;
    REQUIRE(info_of(create(24, apart, 6, QUADS, in_order(24))).closed);
    apart[0][0] = 1e-6F;
    REQUIRE(!info_of(create(24, apart, 6, QUADS, in_order(24))).closed);

    // One face has a corner halfway along an edge, and a triangle with no area seals the crack.
    static const float points[][3] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 0, 2}, {1, 0, 0}};
    static const uint32_t faces[] = {0, 2, 1, 1, 2, 3, 0, 3, 2, 0, 4, 3, 4, 1, 3, 2, 2, 3, 0, 1, 4};
    REQUIRE(!info_of(create(5, points, 6, NULL, faces)).closed);
    REQUIRE(info_of(create(5, points, 7, NULL, faces)).closed);
}

TEST(meshes, concave_faces_keep_their_area) {
    CHECK_FACE(0, 0, 2, 1, 4, 0, 2, 4);                         // a dart
    CHECK_FACE(0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2);             // an L, with a corner on a diagonal
    CHECK_FACE(0, 0, 1, 0, 2, 0, 3, 0, 3, 1, 3, 2, 1, 1, 0, 2); // collinear corners
    CHECK_FACE(0, 0, 0, 0, 4, 0, 4, 4, 2, 1, 2, 1, 2, 1, 0, 4, 0, 0); // repeated ones
    CHECK_FACE(0, 0, 4, 0, 4, 4, 6, 7, 4, 4, 0, 4, 2, 2, 0, 4);       // spikes, out and in
    CHECK_FACE(0, 0, 1, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1, 0, 1);       // squares that touch
    // A hole on a bridge, one that touches the outline, and two in a chain.
    CHECK_FACE(0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1);
    CHECK_FACE(0, 0, 4, 0, 4, 4, 0, 4, 0, 0, 1, 2, 2, 1);
    CHECK_FACE(0, 0, 5, 0, 5, 3, 0, 3, 0, 0, 1, 1, 1, 2, 2, 2, 3, 2, 4, 2, 4, 1, 3, 1, 3, 2, 2, 2,
               2, 1, 1, 1);
}

TEST(meshes, random_rings_and_skylines_keep_their_area) {
    for (int trial = 0; trial < 200; trial++) {
        float xy[128][2];
        uint32_t n = (uint32_t)test_random(8, 40);
        for (uint32_t i = 0; i < n; i++) {
            double angle = 2 * M_PI * i / n, outer = test_random(2, 5),
                   inner = test_random(0.2, 1.9);
            xy[i][0] = (float)(outer * cos(angle));
            xy[i][1] = (float)(outer * sin(angle));
            xy[2 * n + 1 - i][0] = (float)(inner * cos(angle));
            xy[2 * n + 1 - i][1] = (float)(inner * sin(angle));
        }
        memcpy(xy[n], xy[0], sizeof xy[0]);
        memcpy(xy[n + 1], xy[2 * n + 1], sizeof xy[0]);
        check_face(xy[0], 2 * n + 2, 2);

        // Whole numbers put many corners on one another's diagonals.
        for (size_t i = 0; i < n; i++) {
            xy[i][0] = xy[2 * (size_t)n - 1 - i][0] = floorf((float)(i + 1) / 2);
            xy[i][1] = i % 2 ? xy[i - 1][1] : floorf((float)test_random(1, 4));
            xy[2 * (size_t)n - 1 - i][1] = -xy[i][1];
        }
        check_face(xy[0], 2 * n, 2);
    }
}

TEST(meshes, the_largest_faces_are_cut_even_if_they_cross_themselves) {
    uint32_t count = SILT_MAX_FACE_SIZE;
    float(*p)[3] = test_alloc(count, sizeof *p);
    for (uint32_t i = 0; i < count; i++) {
        p[i][0] = (float)cos(2 * M_PI * i / count);
        p[i][1] = (float)sin(2 * M_PI * i / count);
    }
    NEAR(info_of(create(count, p, 1, &count, in_order(count))).area, M_PI, 1e-5);
    count = 1000;
    for (uint32_t i = 0; i < count; i++) {
        p[i][0] = (float)test_random(0, 1);
        p[i][1] = (float)test_random(0, 1);
    }
    REQUIRE(info_of(create(count, p, 1, &count, in_order(count))).triangles == count - 2);
}

TEST(meshes, a_polygon_may_go_either_way_and_repeat_corners) {
    static const float forwards[] = {0, 0, 3, 0, 3, 0, 0, 4, 0, 0};
    static const float backwards[] = {0, 4, 3, 0, 0, 0};
    for (int way = 0; way < 2; way++) {
        silt_mesh_info info =
            info_of(silt_mesh_create_polygon(way ? backwards : forwards, way ? 3 : 5, &fx.error));
        REQUIRE(info.dimensions == 2 && info.triangles == 3 && info.closed && info.area == 12);
        REQUIRE(info.max[0] == 3 && info.max[1] == 4 && info.min[2] == 0 && info.max[2] == 0);
    }
}

TEST(meshes, hierarchies_stay_shallow_over_coincident_and_exponential_triangles) {
    enum { COUNT = 1 << 14 };
    float(*p)[3][3] = test_alloc(COUNT, sizeof *p);
    for (int spread = 0; spread < 2; spread++) {
        for (int i = 0; i < COUNT; i++) {
            float size = spread ? exp2f(55 - 180.0F * (float)i / COUNT) : 1;
            p[i][0][0] = p[i][1][1] = p[i][2][2] = size;
        }
        silt_mesh_info info = info_of(create(3 * COUNT, p, COUNT, NULL, in_order(3 * COUNT)));
        CHECK(spread ? info.depth > 32 && info.depth < 128 : info.depth == 15, "%u", info.depth);
        REQUIRE(info.max[0] == p[0][0][0]);
    }
}

TEST(meshes, bad_input_is_refused) {
    REFUSED(silt_mesh_create(NULL, &fx.error), SILT_ERROR_INPUT, "NULL for `desc`");
    REFUSED(silt_mesh_create(&(silt_mesh_desc){0}, &fx.error), SILT_ERROR_INPUT, "_defaults");
    REFUSED(create(8, CUBE, 0, NULL, CUBE_FACES), SILT_ERROR_INPUT, "no faces");
    REFUSED(create(8, NULL, 6, QUADS, CUBE_FACES), SILT_ERROR_INPUT, "positions");
    REFUSED(create(8, CUBE, 6, QUADS, NULL), SILT_ERROR_INPUT, "indices");
    REFUSED(create(7, CUBE, 6, QUADS, CUBE_FACES), SILT_ERROR_INPUT, "face 1 uses vertex 7");
    REFUSED(create(8, CUBE, 2, (uint32_t[]){4, 2}, CUBE_FACES), SILT_ERROR_INPUT, "face 1 has 2");
    REFUSED(create(8, CUBE, 1, (uint32_t[]){SILT_MAX_FACE_SIZE + 1}, CUBE_FACES), SILT_ERROR_LIMIT,
            "20000");
    REFUSED(create(8, CUBE, SILT_MAX_TRIANGLES + 1, NULL, CUBE_FACES), SILT_ERROR_LIMIT, "limit");
    float p[4][3] = {{0, 0, 0}, {1, 1, 1}, {2, 2, 2}, {3, 3, 3}};
    REFUSED(create(4, p, 1, QUADS, in_order(4)), SILT_ERROR_INPUT, "no area");
    p[2][1] = NAN;
    REFUSED(create(4, p, 1, QUADS, in_order(4)), SILT_ERROR_INPUT, "vertex 2 is not finite");
    p[2][1] = 1e30F;
    REFUSED(create(4, p, 1, QUADS, in_order(4)), SILT_ERROR_LIMIT, "vertex 2");

    float xy[] = {0, 0, 1, 1, 2, 2};
    REFUSED(silt_mesh_create_polygon(xy, 3, &fx.error), SILT_ERROR_INPUT, "no area");
    REFUSED(silt_mesh_create_polygon(xy, 2, &fx.error), SILT_ERROR_INPUT, "at least 3");
    REFUSED(silt_mesh_create_polygon(NULL, 3, &fx.error), SILT_ERROR_INPUT, "at least 3");
    REFUSED(silt_mesh_create_polygon(xy, UINT32_MAX, &fx.error), SILT_ERROR_LIMIT, "limit");
    xy[3] = INFINITY;
    REFUSED(silt_mesh_create_polygon(xy, 3, &fx.error), SILT_ERROR_INPUT, "corner 1");
    REQUIRE(!silt_mesh_create_polygon(xy, 3, NULL));
}
