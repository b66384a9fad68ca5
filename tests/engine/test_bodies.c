// Dynamic spheres, boxes and cylinders, among themselves and among particles.
#include "tests/support/harness.h"

static void open_scene(const char *world, const char *colliders) {
    load_scene(test_format("%s\ngroups: {a: {solver: vfx, params: {restitution: 1, friction: 0}, "
                           "sources: []}}\ncolliders: [%s]",
                           world, colliders));
}

static silt_collider_state body(size_t index) {
    return *silt_collider_get_state(silt_world_collider(fx.world, index));
}

static const char *const weightless =
    "dimensions: 2\ngravity: [0, 0]\ndomain: {min: [-9, -9], max: [9, 9], walls: open}";

// With lever b, the impulse is 2 u / (1/m + 1/M + b^2/I).
GPU_TEST(physics, a_particle_pushes_and_turns_a_box) {
    open_scene(weightless, "{shape: box, size: [1, 2], mass: 3}");
    add_particles(1, (const float[]){-1, 0.6F, 0}, (const float[]){10, 0, 0}, 0.02F);
    step(3, 1.0 / 60);
    particles p = read_particles();
    double inertia = 3 * (1 + 4) / 12.0;
    double impulse = 20 / (1 / p.mass[0] + 1 / 3.0 + 0.36 / inertia);
    NEAR(p.v[0][0], 10 - impulse / p.mass[0], 1e-3);
    NEAR(body(0).velocity[0], impulse / 3, 1e-3);
    NEAR(body(0).spin[2] * M_PI / 180, -0.6 * impulse / inertia, 1e-3);
}

BACKEND_TEST(physics, a_hail_of_particles_keeps_momentum_with_a_ball) {
    open_scene(weightless, "{shape: circle, mass: 20, restitution: 0.5}");
    float x[400][3] = {{0}};
    float v[400][3] = {{0}};
    for (int i = 0; i < 400; i++) {
        x[i][0] = (float)test_random(-3, -1);
        x[i][1] = (float)test_random(-0.4, 0.4);
        v[i][0] = 4;
    }
    add_particles(400, x, v, 0.005F);
    silt_stats start = stats();
    step(60, 1.0 / 60);
    REQUIRE(body(0).velocity[0] > 2);
    NEAR((stats().momentum[0] + 20 * body(0).velocity[0]) / start.momentum[0], 1, 1e-4);
    REQUIRE(stats().kinetic_energy + 10 * pow(body(0).velocity[0], 2) < start.kinetic_energy);
}

TEST(physics, bodies_come_to_rest_on_the_floor_and_on_one_another) {
    open_scene(
        "domain: {max: [4, 4, 4]}",
        "{shape: box, size: [0.6, 0.2, 0.6], position: [1, 0.3, 1], rotation: [5, 20, 8], mass: 5},"
        "{shape: box, size: [0.3, 0.3, 0.3], position: [1, 1, 1], mass: 2},"
        "{shape: sphere, radius: 0.2, position: [3, 2, 3], mass: 1, restitution: 0.5}");
    step(300, 1.0 / 60);
    const double heights[] = {0.1, 0.35, 0.2};
    for (size_t i = 0; i < 3; i++) {
        NEAR(body(i).position[1], heights[i], 1e-3);
        NEAR(hypotf(hypotf(body(i).velocity[0], body(i).velocity[1]), body(i).velocity[2]), 0,
             1e-3);
    }
}

TEST(physics, a_ball_rolls_down_a_slope_at_five_sevenths) {
    double a = 20 * M_PI / 180;
    open_scene("domain: {min: [-9, -9, -9], max: [9, 9, 9]}",
               test_format("{shape: sphere, position: [%.9g, %.9g, 0], mass: 1}, {shape: plane, "
                           "rotation: [0, 0, -20]}",
                           0.5 * sin(a), 0.5 * cos(a)));
    step(60, 1.0 / 60);
    double speed = hypotf(body(0).velocity[0], body(0).velocity[1]);
    NEAR(speed, 5.0 / 7 * 9.81 * sin(a), 1e-3);
    NEAR(body(0).spin[2] * M_PI / 180, -speed / 0.5, 1e-2);
}

// With I = m r^2 / 2. It crosses the seam between two boxes.
TEST(physics, a_cylinder_rolls_down_a_slope_at_two_thirds) {
    static const char *const floors[] = {"{shape: plane, position: [0, -0.2, 0]}",
                                         "{shape: box, size: [1, 1, 2], position: [0, -0.7, 0]}, "
                                         "{shape: box, size: [3, 1, 2], position: [2, -0.7, 0]}"};
    for (size_t i = 0; i < SILT_COUNT(floors); i++) {
        open_scene("gravity: [3, -9, 0]\ndomain: {min: [-9, -9, -9], max: [9, 9, 9]}",
                   test_format("{shape: cylinder, radius: 0.2, rotation: [90, 0, 0], mass: 1}, %s",
                               floors[i]));
        step(60, 1.0 / 60);
        NEAR(body(0).velocity[0], 2, 1e-3);
        NEAR(body(0).spin[2] * M_PI / 180, -2 / 0.2, 1e-2);
        NEAR(hypotf(body(0).position[1], body(0).position[2]), 0, 1e-3);
    }
}

#define DRUM "shape: cylinder, radius: 0.2, length: 0.3, "
#define LOG "shape: cylinder, radius: 0.1, length: 1, "

// The first body of each is dropped, and should end at this height.
TEST(physics, cylinders_come_to_rest_on_and_in_every_shape) {
    const struct {
        const char *first, *others;
        double height;
    } cases[] = {
        {DRUM "rotation: [8, 0, 5]", "{shape: plane}", 0.15},
        {DRUM "rotation: [8, 0, 5]", "{shape: box, position: [0, -0.5, 0]}", 0.15},
        {DRUM "rotation: [8, 0, 5]", "{" DRUM "position: [0.05, -0.15, 0]}", 0.15},
        {DRUM "rotation: [0, 0, 0]", "{" DRUM "position: [0, 0.15, 0], mass: 2}, {shape: plane}",
         0.45},
        {DRUM "rotation: [8, 0, 5]", "{shape: box, container: true, position: [0, 0.5, 0]}", 0.15},
        {DRUM "rotation: [8, 0, 5]", "{shape: cylinder, container: true, position: [0, 0.5, 0]}",
         0.15},
        {DRUM "rotation: [8, 0, 5]", "{shape: cylinder, scale: [1, 1, 2], position: [0, -0.5, 0]}",
         0.15},
        {DRUM "rotation: [0, 0, 0]",
         "{shape: sphere, radius: 0.6, container: true, position: [0, 0.6, 0]}", 0.75 - sqrt(0.32)},
        {LOG "rotation: [0, 0, 80]", "{shape: box, size: [3, 1, 3], position: [0, -0.5, 0]}", 0.1},
        {LOG "rotation: [0, 0, 90]",
         "{" LOG "rotation: [90, 0, 0], position: [0.3, -0.1, 0]}, {shape: capsule, radius: 0.1, "
         "rotation: [90, 0, 0], position: [-0.3, -0.1, 0]}",
         0.1},
        {LOG "rotation: [90, 0, 0]",
         "{" LOG "rotation: [90, 0, 0], position: [0.12, 0, 0]}, {" LOG
         "rotation: [90, 0, 0], position: [-0.12, 0, 0]}",
         0.16},
        {LOG "rotation: [90, 0, 0]",
         "{shape: box, position: [0.56, -0.5, 0]}, {shape: box, position: [-0.56, -0.5, 0]}", 0.08},
        {"shape: box, size: [0.2, 0.2, 0.2], rotation: [5, 20, 8]",
         "{" DRUM "position: [0, -0.15, 0]}", 0.1},
        {"shape: sphere, radius: 0.1",
         "{shape: cylinder, container: true, length: 3, rotation: [90, 0, 0], position: [0, 0.5, "
         "0]}",
         0.1}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        open_scene("domain: {min: [-9, -9, -9], max: [9, 9, 9]}",
                   test_format("{%s, position: [0, 0.6, 0], mass: 1}, %s", cases[i].first,
                               cases[i].others));
        step(8, 0.25);
        CHECK(fabs(body(0).position[1] - cases[i].height) < 1e-3 &&
                  fabsf(body(0).velocity[1]) < 1e-3,
              "case %zu is at %g and rises at %g", i, body(0).position[1], body(0).velocity[1]);
    }
}

// Across its axis, I = m (3 r^2 + l^2) / 12.
BACKEND_TEST(physics, a_particle_pushes_and_turns_a_cylinder) {
    open_scene("gravity: [0, 0, 0]\ndomain: {min: [-9, -9, -9], max: [9, 9, 9]}",
               "{shape: cylinder, length: 2, mass: 3}");
    add_particles(1, (const float[]){-0.6F, 0.6F, -0.8F}, (const float[]){6, 0, 8}, 0.02F);
    step(3, 1.0 / 60);
    double inertia = 3 * (0.75 + 4) / 12;
    double impulse = 20 / (1 / read_particles().mass[0] + 1 / 3.0 + 0.36 / inertia);
    NEAR(body(0).velocity[0], 0.6 * impulse / 3, 1e-5);
    NEAR(body(0).velocity[2], 0.8 * impulse / 3, 1e-5);
    NEAR(body(0).spin[0] * M_PI / 180, 0.8 * 0.6 * impulse / inertia, 1e-5);
}

TEST(physics, two_balls_meet_by_the_closed_form) {
    open_scene(weightless,
               "{shape: circle, position: [-2, 0], velocity: [4, 0], mass: 1, restitution: 0.5},"
               "{shape: circle, mass: 3, restitution: 0.5}");
    step(30, 1.0 / 60);
    NEAR(body(0).velocity[0], 4 - 1.5 * 3, 1e-4);
    NEAR(body(1).velocity[0], 1.5, 1e-4);
}

TEST(colliders, a_dynamic_body_can_be_carried_by_hand_and_dropped) {
    open_scene("domain: {max: [4, 4, 4]}", "{shape: sphere, position: [1, 0.5, 1], mass: 1}");
    OK(silt_collider_move(silt_world_collider(fx.world, 0), (const float[]){2, 3, 1},
                          (const float[3]){0}, &fx.error));
    step(1, 0.1);
    NEAR(body(0).position[1], 3, 1e-6);
    step(5, 0.1);
    NEAR(body(0).position[0], 2, 1e-6);
    NEAR(body(0).position[1], 3 - 9.81 / 8, 1e-4);
}
