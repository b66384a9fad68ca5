// Meshes that deform: they let nothing through, and give what they touch their own velocity.
#include "tests/support/pixels.h"

#include <stdlib.h>

static const double frame = 1.0 / 60;

static silt_collider *first_collider(void) {
    return silt_world_collider(fx.world, 0);
}

static void load_writhing(uint32_t sparks, uint32_t triangles, double radius, double speed) {
    load_scene(test_format(
        "domain: {min: [-1.31, -1.31, -1.31], max: [1.31, 1.31, 1.31], walls: open}\n"
        "groups: {a: {solver: vfx, radius: %g, params: {restitution: 0.9, friction: 0.05},\n"
        "  sources: [{fill: sphere, radius: 0.7, count: %u, speed: %g}]}}\n"
        "colliders: [{shape: mesh, model: bumpy_ball, triangles: %u, animation: writhe,\n"
        "  loop: true, fps: 24, spin: [20, 50, 0]}]",
        radius, sparks, speed, triangles));
}

static void require_same(particles a, particles b) {
    REQUIRE(a.count == b.count && a.count > 0);
    REQUIRE(memcmp((const void *)a.x, (const void *)b.x, a.count * sizeof *a.x) == 0);
    REQUIRE(memcmp((const void *)a.v, (const void *)b.v, a.count * sizeof *a.v) == 0);
}

// The walls are open, so one that got out would fall and be lost.
SLOW_GPU_TEST(deforming, sparks_stay_in_a_writhing_ball_and_resume_exactly) {
    load_writhing(200, 80, 0.001, 5);
    step(40, frame);
    saved_world state = save_world();
    step(25, frame);
    particles whole = read_particles();
    REQUIRE(whole.count == 200);
    load_writhing(200, 80, 0.001, 5);
    restore_world(state);
    step(25, frame);
    require_same(whole, read_particles());
}

// Past 5,000, those that are far from the mesh are culled. Over 1,024 triangles use every level of
// the refit.
VALIDATION_TEST(deforming, no_spark_escapes_whatever_its_size_and_speed) {
    static const struct {
        uint32_t sparks, triangles;
        double radius, speed;
        int frames;
    } cases[] = {{5200, 2500, 0.001, 5, 60}, {500, 20, 1e-5, 100, 240}, {300, 320, 0.02, 1, 240}};
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        load_writhing(cases[k].sparks, cases[k].triangles, cases[k].radius, cases[k].speed);
        step(cases[k].frames, frame);
        CHECK(stats().count == cases[k].sparks, "case %zu kept %u", k, stats().count);
    }
}

// A slab whose top runs from (0, 0.5) to (1, 0.5).
static void load_slab(const char *params, const char *sources) {
    load_scene(test_format("dimensions: 2\ngravity: [0, 0]\ndomain: {min: [-3, -3], max: [3, 3]}\n"
                           "groups: {a: {solver: vfx, params: {%s}, sources: [%s]}}\n"
                           "colliders: [{shape: polygon, points: [[0, 0], [1, 0], [1, 0.5], "
                           "[0, 0.5]]}]",
                           params, sources));
}

static void lift_corners(float left, float right) {
    const float corners[] = {0, 0, 1, 0, 1, 0.5F + right, 0, 0.5F + left};
    OK(silt_collider_deform(first_collider(), corners, 4, &fx.error));
}

// A wall at u sends a ball at rest off at 2 u along its normal. Here u grows along the wall.
BACKEND_TEST(deforming, each_point_strikes_with_its_own_velocity) {
    load_slab("restitution: 1, friction: 0", "");
    for (int i = 1; i <= 4; i++) {
        add_particles(1, (const float[3]){0.2F * (float)i, 0.5101F}, NULL, 0.01F);
    }
    lift_corners(0, 0.01F);
    saved_world state = save_world();
    step(1, frame);
    particles p = read_particles();
    for (int i = 0; i < 4; i++) {
        NEAR(p.v[i][1], 2 * 0.6 * 0.2 * (i + 1), 2e-3);
    }
    step(2, frame);
    particles later = read_particles();
    NEAR(later.v[3][1], p.v[3][1], 1e-6);

    // A world that has not yet deformed takes the vertices that were waiting.
    load_slab("restitution: 1, friction: 0", "");
    restore_world(state);
    step(3, frame);
    require_same(later, read_particles());
}

TEST(deforming, a_stuck_spark_rides_the_surface_and_rays_follow_it) {
    load_slab("on_hit: stick", "");
    add_particles(1, (const float[3]){0.75F, 0.52F}, (const float[3]){0, -1}, 0.01F);
    saved_world before = save_world();
    for (int k = 0; k <= 10; k++) {
        lift_corners(0, 0.1F * (float)k);
        step(1, frame);
    }
    particles p = read_particles();
    NEAR(p.x[0][0], 0.75 - 0.01 * M_SQRT1_2, 2e-4);
    NEAR(p.x[0][1], 1.25 + 0.01 * M_SQRT1_2, 2e-4);
    NEAR(p.v[0][1], 0.75 * 0.1 / frame, 0.05);
    silt_ray ray = {.origin = {0.9F, 1.2F, 1}, .direction = {0, 0, -1}};
    float distance = 0;
    REQUIRE(silt_world_pick_collider(fx.world, &ray, &distance));
    restore_world(before);
    REQUIRE(!silt_world_pick_collider(fx.world, &ray, &distance));
}

// A square's sides move outwards at 6 m/s, so what each gives off keeps pace with it.
static void require_emitter_follows(const char *solver, double tolerance) {
    load_scene(test_format(
        "dimensions: 2\ngravity: [0, 0]\ndomain: {min: [-3, -3], max: [3, 3]}\n"
        "groups: {a: {solver: %s, radius: 0.005, sources: [{emit: polygon, rate: 1200, inherit: 1,"
        " speed: 1, points: [[-1, -1], [1, -1], [1, 1], [-1, 1]]}]}}",
        solver));
    const float corners[] = {-1.1F, -1.1F, 1.1F, -1.1F, 1.1F, 1.1F, -1.1F, 1.1F};
    OK(silt_emitter_deform(silt_group_emitter(fx.group, 0), corners, 4, &fx.error));
    step(1, frame);
    particles p = read_particles();
    REQUIRE(p.count == 20);
    for (uint32_t i = 0; i < p.count; i++) {
        int axis = fabsf(p.v[i][1]) > fabsf(p.v[i][0]);
        NEAR(fabsf(p.v[i][axis]), 7, tolerance);
        NEAR(fabsf(p.x[i][axis]), 1.1 + 0.00505 + frame * (19.5 - i) / 20, tolerance);
    }
}

TEST(deforming, an_emitter_gives_birth_where_its_surface_is) {
    require_emitter_follows("vfx", 1e-4);
}

VALIDATION_TEST(deforming, a_liquid_emitter_s_sites_move_with_its_surface) {
    require_emitter_follows("sph", 1e-3);
}

TEST(deforming, bad_vertices_are_refused) {
    load_slab("", "");
    float corners[] = {0, 0, 1, 0, 1, NAN, 0, 1};
    REFUSED(silt_collider_deform(first_collider(), corners, 3, &fx.error), SILT_ERROR_INPUT,
            "has 4 vertices, and not 3");
    REFUSED(silt_collider_deform(first_collider(), corners, 4, &fx.error), SILT_ERROR_INPUT,
            "vertex 2 is not finite");
    load_scene("groups: {a: {solver: vfx, sources: []}}\ncolliders: [{shape: sphere, scale: [1, 2, "
               "1]}, {shape: mesh, model: bumpy_ball, triangles: 20, animation: writhe}]");
    REFUSED(silt_collider_deform(first_collider(), corners, 2, &fx.error), SILT_ERROR_INPUT,
            "only a mesh");
    REFUSED(silt_collider_deform(silt_world_collider(fx.world, 1), corners, 2, &fx.error),
            SILT_ERROR_INPUT, "animation of its own");
}

typedef struct outcome {
    double centre[2], velocity[2];
} outcome;

// A slab rests under the material, then rises and slides: by its vertices, or as a whole.
static outcome push_with_slab(const char *group, bool deforms) {
    load_scene(test_format("dimensions: 2\ndomain: {max: [0.6, 1]}\ngroups: {a: %s}\n"
                           "colliders: [{shape: polygon, friction: 0.8, slip: 0, points: [[-1, -1],"
                           " [2, -1], [2, 0.2], [-1, 0.2]]}]",
                           group));
    step(30, frame);
    for (int k = 1; k <= 15; k++) {
        float x = 0.004F * (float)k, y = 0.01F * (float)k;
        const float corners[] = {x - 1, y - 1, x + 2, y - 1, x + 2, y + 0.2F, x - 1, y + 0.2F};
        OK(deforms ? silt_collider_deform(first_collider(), corners, 4, &fx.error)
                   : silt_collider_move(first_collider(), (const float[3]){x, y},
                                        (const float[3]){0}, &fx.error));
        step(1, frame);
    }
    particles p = read_particles();
    outcome mean = {0};
    for (uint32_t i = 0; i < p.count; i++) {
        CHECK(p.x[i][1] > 0.35, "%s: one is at %g if %s", group, p.x[i][1],
              deforms ? "deformed" : "moved");
        for (int axis = 0; axis < 2; axis++) {
            mean.centre[axis] += p.x[i][axis] / (double)p.count;
            mean.velocity[axis] += p.v[i][axis] / (double)p.count;
        }
    }
    return mean;
}

// The slab goes 150 mm up at 0.6 m/s, and 60 mm along at 0.24 m/s.
VALIDATION_TEST(deforming, every_solver_takes_moving_vertices_as_it_takes_a_moving_collider) {
#define BLOCK "sources: [{fill: box, min: [0.1, 0.2], max: [0.3, 0.28]}]}"
#define LEAVES "sources: [{fill: box, min: [0.1, 0.2], max: [0.3, 0.28], leaf: 1}]}"
#define POOL "sources: [{fill: box, min: [0, 0.2], max: [0.6, 0.3]}]}"
#define ROPE "sources: [{generate: rope, from: [0.1, 0.211], to: [0.3, 0.211]}]}"
    static const char *const groups[] = {"{solver: vfx, " BLOCK,     "{solver: pbd, " BLOCK,
                                         "{solver: elastic, " BLOCK, "{solver: verlet, " LEAVES,
                                         "{solver: cloth, " ROPE,    "{solver: soft, " BLOCK,
                                         "{solver: mpm, " BLOCK,     "{solver: sph, " POOL,
                                         "{solver: dfsph, " POOL,    "{solver: flip, " POOL};
    for (size_t k = 0; k < SILT_COUNT(groups); k++) {
        outcome moved = push_with_slab(groups[k], false);
        outcome deformed = push_with_slab(groups[k], true);
        report("%.16s %.4f %.4f, %.3f %.3f m/s; deformed %.4f %.4f, %.3f %.3f m/s", groups[k],
               moved.centre[0], moved.centre[1], moved.velocity[0], moved.velocity[1],
               deformed.centre[0], deformed.centre[1], deformed.velocity[0], deformed.velocity[1]);
        for (int axis = 0; axis < 2; axis++) {
            NEAR(deformed.centre[axis], moved.centre[axis], 0.003);
            NEAR(deformed.velocity[axis], moved.velocity[axis], 0.03);
        }
    }
}

VALIDATION_TEST(deforming, pins_follow_the_surface) {
    load_scene("dimensions: 2\ndomain: {min: [-3, -3], max: [3, 3]}\n"
               "groups: {a: {solver: cloth, pins: [{min: [0.7, 0.5], max: [0.751, 0.6], follow: "
               "slab}], sources: [{generate: rope, from: [0.75, 0.55], to: [0.95, 0.55]}]}}\n"
               "colliders: {slab: {shape: polygon, points: [[0, 0], [1, 0], [1, 0.5], [0, 0.5]]}}");
    for (int k = 1; k <= 20; k++) {
        lift_corners(0, 0.05F * (float)k);
        step(1, frame);
    }
    particles p = read_particles();
    NEAR(p.x[0][0], 0.75 - 0.05 * M_SQRT1_2, 5e-4);
    NEAR(p.x[0][1], 1.25 + 0.05 * M_SQRT1_2, 5e-4);
}

TEST(deforming, a_dynamic_body_is_lifted_at_the_surface_s_speed) {
    load_slab("", "");
    silt_collider_desc desc = silt_collider_defaults();
    desc.radius = 0.1F;
    desc.mass = 1;
    desc.restitution = 0;
    desc.motion.position[0] = 0.5F;
    desc.motion.position[1] = 0.65F;
    silt_collider *ball = silt_collider_add(fx.world, &desc, &fx.error);
    for (int k = 1; k <= 10; k++) {
        lift_corners(0.02F * (float)k, 0.02F * (float)k);
        step(1, frame);
    }
    NEAR(silt_collider_get_state(ball)->velocity[1], 1.2, 1e-3);
    NEAR(silt_collider_get_state(ball)->position[1], 0.8, 2e-3);
}

VALIDATION_TEST(deforming, sleeping_grains_wake_when_a_surface_stirs) {
    load_scene("dimensions: 2\ngroups: {a: {solver: pbd, sources: [{fill: box, min: [0.3, 0.5], "
               "max: [0.7, 0.521]}]}}\ncolliders: [{shape: polygon, points: [[0, 0], [1, 0], "
               "[1, 0.5], [0, 0.5]]}]");
    lift_corners(0, 0);
    step(90, frame);
    REQUIRE(stats().max_speed < 1e-4);
    for (int k = 1; k <= 30; k++) {
        lift_corners(-0.001F * (float)k, -0.001F * (float)k);
        step(1, frame);
    }
    NEAR(stats().max_position[1], 0.48, 5e-4);
}

static picture picture_of(silt_mesh *mesh, int frames) {
    open_scene(3);
    silt_collider_desc desc = silt_collider_defaults();
    desc.shape = SILT_SHAPE_MESH;
    desc.mesh = mesh;
    OK(silt_collider_add(fx.world, &desc, &fx.error));
    step(frames, frame);
    return draw(NULL);
}

static int count_differences(picture a, picture b) {
    int count = 0;
    for (int k = 0; k < PIXELS; k++) {
        count += abs(a[k / WIDTH][k % WIDTH][0] - b[k / WIDTH][k % WIDTH][0]) > 2;
    }
    return count;
}

// A sheet that is bent into a wave looks as one that was made so, whose normals the host found.
VALIDATION_TEST(deforming, a_mesh_is_drawn_and_lit_as_it_now_is) {
    enum { SIDE = 12, FACES = (SIDE - 1) * (SIDE - 1) };
    float poses[2][SIDE * SIDE][3];
    uint32_t corners[FACES][6];
    for (uint32_t k = 0; k < SIDE * SIDE; k++) {
        uint32_t row = k / SIDE, column = k % SIDE;
        float x = 0.3F * (float)column - 1.6F, y = 0.3F * (float)row - 1.6F;
        memcpy(poses[0][k], (float[]){x, y, 0}, sizeof(float[3]));
        memcpy(poses[1][k], (float[]){1.5F * x, y, 0.4F * sinf(2 * x + y)}, sizeof(float[3]));
        if (row < SIDE - 1 && column < SIDE - 1) {
            memcpy(corners[k - row],
                   (uint32_t[]){k, k + 1, k + SIDE, k + 1, k + SIDE + 1, k + SIDE},
                   sizeof *corners);
        }
    }
    silt_mesh_desc faces = silt_mesh_defaults();
    faces.vertex_count = SIDE * SIDE;
    faces.positions = poses[1][0];
    faces.face_count = 2 * FACES;
    faces.indices = corners[0];
    silt_poses_desc bending = {sizeof bending, 2, poses[0][0], 30, false};
    silt_mesh *bent = silt_mesh_create(&faces, &fx.error);
    silt_mesh *animated = silt_mesh_create_animated(bent, &bending, &fx.error);
    picture expected = picture_of(bent, 0);
    REQUIRE(count_differences(picture_of(animated, 0), expected) > 1000);
    REQUIRE(count_differences(picture_of(animated, 2), expected) == 0);
    silt_mesh_destroy(animated);
    silt_mesh_destroy(bent);
}
