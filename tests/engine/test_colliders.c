// Particles against colliders, by theory. `make validate` runs the long forms.
#include "tests/support/harness.h"

static const double frame = 1.0 / 60;

// One vfx group in a wide, open world.
static void open_scene(int dimensions, double gravity, const char *params, const char *colliders) {
    const char *z = dimensions == 3 ? ", 0" : "";
    load_scene(test_format("dimensions: %d\ngravity: [0, %g%s]\ndomain: {min: [-9, -9%s], max: [9, "
                           "9%s], walls: open}\n"
                           "groups: {a: {solver: vfx, params: {%s}, sources: []}}\ncolliders: {%s}",
                           dimensions, -gravity, z, dimensions == 3 ? ", -9" : "",
                           dimensions == 3 ? ", 9" : "", params, colliders));
}

static const silt_collider_state *collider_state(size_t index) {
    return silt_collider_get_state(silt_world_collider(fx.world, index));
}

// A cube 1 m across, whose lid is dented to a point: it has edges and corners of both kinds.
static const char *dented_cube(void) {
    return write_scratch("cube.obj",
                         "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5\n"
                         "v -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\nv -.5 .5 .5\nv 0 .2 0\n"
                         "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\n"
                         "f 3 4 9\nf 7 3 9\nf 8 7 9\nf 4 8 9\n");
}

// Half of them are aimed at the cube's corners, at points on its edges, and at the dent.
static void fire(uint32_t count) {
    float(*x)[3] = test_alloc(count, sizeof *x);
    float(*v)[3] = test_alloc(count, sizeof *v);
    for (uint32_t i = 0; i < count; i++) {
        double size = 0;
        for (uint32_t axis = 0; axis < 3; axis++) {
            double side = test_random(-1, 1);
            bool free = i % 2 || i / 2 % 5 == axis;
            double aim = free ? side / 2 : i / 2 % 5 == 3 ? (axis == 1) * 0.2 : copysign(0.5, side);
            x[i][axis] = i % 16 == 0 ? 0 : (float)test_random(-0.15, 0.15);
            v[i][axis] = (float)aim - x[i][axis];
            size = hypot(size, v[i][axis]);
        }
        for (int axis = 0; axis < 3; axis++) {
            v[i][axis] *= (float)(100 / size);
        }
    }
    add_particles(count, x, v, 0.001F);
}

// The cube turns about y, or not at all. In its frame v^2 - 2 w (r x v) . y is conserved.
static void check_containment(double degrees_per_second) {
    uint32_t count = validating() ? 100000 : 1000;
    int frames = validating() ? 600 : 60;
    open_scene(3, 0, "restitution: 1, friction: 0",
               test_format("c: {shape: mesh, file: '%s', spin: [0, %g, 0]}", dented_cube(),
                           degrees_per_second));
    fire(count);
    particles start = read_particles();
    step(frames - 1, frame);
    particles before = read_particles();
    step(1, frame);
    particles p = read_particles();
    CHECK(p.count == count, "%u escaped", count - p.count);
    double w = degrees_per_second * M_PI / 180;
    double c = cos(w * frames * frame);
    double s = sin(w * frames * frame);
    double worst = 0;
    for (uint32_t i = 0; i < count; i++) {
        const float *x = p.x[i];
        double out = fmax(fabs(c * x[0] - s * x[2]), fabs(s * x[0] + c * x[2]));
        CHECK(out < 0.4991 && x[1] > -0.4991 && x[1] < 0.2 + 0.6 * out, "%u is outside", i);
        CHECK(hypotf(hypotf(x[0] - before.x[i][0], x[1] - before.x[i][1]), x[2] - before.x[i][2]) >
                  1e-4,
              "%u froze", i);
        double jacobi[2];
        for (int k = 0; k < 2; k++) {
            const float *r = k ? x : start.x[i];
            const float *v = k ? p.v[i] : start.v[i];
            jacobi[k] =
                v[0] * v[0] + v[1] * v[1] + v[2] * v[2] - 2 * w * (r[2] * v[0] - r[0] * v[2]);
        }
        NEAR(sqrt(jacobi[1] / jacobi[0]), 1, w > 0 ? 0.2 : 1e-3);
        worst = fmax(worst, fabs(sqrt(jacobi[1] / jacobi[0]) - 1));
    }
    report("0 of %u escaped or froze in %d frames; the worst speed is off by %.2g", count, frames,
           worst);
}

GPU_TEST(physics, nothing_escapes_a_closed_mesh) {
    check_containment(0);
}

BACKEND_TEST(physics, nothing_escapes_or_freezes_while_the_mesh_turns) {
    check_containment(90);
}

BACKEND_TEST(physics, nothing_escapes_a_container_of_any_shape) {
    static const char *const shapes[] = {"sphere, radius: 0.5", "box, size: [1, 0.8, 0.6]",
                                         "capsule, radius: 0.3, length: 0.4",
                                         "sphere, radius: 0.5, scale: [1, 0.6, 0.8]"};

    for (size_t i = 0; i < SILT_COUNT(shapes); i++) {
        const char *colliders = test_format(
            "c: {shape: %s, container: true, spin: [40, 50, 60], velocity: [0.5, 0, 0]}",
            shapes[i]);
        open_scene(3, 9.81, "restitution: 0.9, friction: 0.3", colliders);
        fire(200);
        step(120, frame);
        particles p = read_particles();
        REQUIRE(p.count == 200);
        for (uint32_t k = 0; k < p.count; k++) {
            NEAR(hypotf(hypotf(p.x[k][0] - 1, p.x[k][1]), p.x[k][2]), 0, i == 1 ? 0.708 : 0.5);
        }
    }
}

// Some bounce, and the rest slide round the corner between the floor and the wall.
BACKEND_TEST(physics, a_cylinder_holds_particles_to_its_exact_surface) {
    for (int bouncy = 0; bouncy < 2; bouncy++) {
        open_scene(3, 9.81, bouncy ? "restitution: 1, friction: 0" : "restitution: 0, friction: 0",
                   "c: {shape: cylinder, container: true, spin: [0, 200, 0]}");
        fire(200);
        step(60, frame);
        particles p = read_particles();
        REQUIRE(p.count == 200);
        int cornered = 0;
        for (uint32_t k = 0; k < p.count; k++) {
            double gaps[2] = {0.5 - hypotf(p.x[k][0], p.x[k][2]) - p.radius[k],
                              0.5 - fabsf(p.x[k][1]) - p.radius[k]};
            CHECK(fmin(gaps[0], gaps[1]) > -0.02 * p.radius[k], "gaps of %g and %g", gaps[0],
                  gaps[1]);
            cornered += fmax(gaps[0], gaps[1]) < 0.02 * p.radius[k];
        }
        CHECK(bouncy || cornered > 100, "%d are in the corner", cornered);
    }
}

BACKEND_TEST(physics, rebound_height_follows_restitution_squared) {
    open_scene(2, 9.81, "restitution: 0.8",
               "a: {shape: box, position: [0, -0.5], restitution: 0.3}, b: {shape: circle, "
               "position: [2, -0.5], restitution: 0.6},"
               "c: {shape: capsule, position: [4, -0.5], rotation: 90, restitution: 1}, d: {shape: "
               "polygon, points: [[5, 0], [7, 0], [6, -1]]}");
    const float x[4][3] = {{0, 1.01F}, {2, 1.01F}, {4, 1.01F}, {6, 1.01F}};
    const double e[] = {0.3, 0.6, 1, 0.8};
    add_particles(4, x, NULL, 0.01F);
    step(30, frame);
    particles p = read_particles();
    double worst = 0;
    for (int i = 0; i < 4; i++) {
        double height = p.x[i][1] - 0.01 + p.v[i][1] * p.v[i][1] / (2 * 9.81);
        NEAR(height, e[i] * e[i], 1e-3);
        worst = fmax(worst, fabs(height - e[i] * e[i]));
    }
    report("worst error %.1e of the drop", worst);
}

// Past the angle, it gathers speed at g (sin a - mu cos a).
BACKEND_TEST(physics, a_particle_slides_only_past_the_friction_angle) {
    const char *square =
        write_scratch("square.obj", "v -8 0 -8\nv 8 0 -8\nv 8 0 8\nv -8 0 8\nf 1 2 3 4\n");
    for (int mesh = 0; mesh < 2; mesh++) {
        open_scene(
            3, 9.81, "friction: 0.5",
            test_format("c: {shape: %s%s}", mesh ? "mesh, file: " : "plane", mesh ? square : ""));
        silt_collider *slope = silt_world_collider(fx.world, 0);
        for (int steep = 0; steep < 2; steep++) {
            double a = atan(0.5) + (steep ? 0.5 : -0.5) * M_PI / 180;
            silt_collider_desc desc = *silt_collider_get_desc(slope);
            desc.motion.rotation[2] = (float)(-a * 180 / M_PI);
            OK(silt_collider_set(slope, &desc, &fx.error));
            add_particles(1, (const float[]){(float)(0.01 * sin(a)), (float)(0.01 * cos(a)), 0.05F},
                          NULL, 0.01F);
            step(120, frame);
            double slid = read_particles().x[steep][0] / cos(a) - 0.01 * tan(a);
            double expected = fmax(2 * 9.81 * (sin(a) - 0.5 * cos(a)), 0);
            NEAR(slid, expected, 1e-4 + 0.01 * expected);
            report("%.1f degrees: %.5f m in 2 s, against %.5f", a * 180 / M_PI, slid, expected);
        }
    }
}

BACKEND_TEST(physics, a_moving_surface_gives_its_velocity_and_feels_the_impulse) {
    open_scene(2, 0, "restitution: 0.5, friction: 0",
               "bat: {shape: box, size: [0.002, 1], measure: true, keyframes: [{time: 0, position: "
               "[0, 0]}, {time: 0.1, position: [5, 0]}]},"
               "other: {shape: circle, position: [0, -5], radius: 1, groups: []}");
    add_particles(2, (const float[2][3]){{0.3F, 0.2F}, {0, -5}}, NULL, 0.01F);
    step(1, frame);
    particles p = read_particles();
    NEAR(p.v[0][0], 75, 1e-3);
    NEAR(p.x[0][0], 0.3 + 75 * (frame - 0.289 / 50), 1e-3);
    NEAR(p.x[1][1], -5, 0);
    NEAR(collider_state(0)->impulse[0], -75 * p.mass[0], 1e-3);
    NEAR(collider_state(0)->angular_impulse[2], 0.2 * 75 * p.mass[0], 1e-3);
    step(11, frame);
    NEAR(collider_state(0)->position[0], 5, 0);
    NEAR(collider_state(0)->impulse[0], 0, 0);
}

SLOW_TEST(physics, a_turntable_carries_particles_and_bears_their_weight) {
    open_scene(3, 9.81, "friction: 1, restitution: 0",
               "t: {shape: box, size: [4, 1, 4], position: [0, -0.5, 0], spin: [0, 90, 0], "
               "measure: true}");
    add_particles(1, (const float[]){1, 0.01F, 0}, (const float[]){0, 0, -(float)M_PI / 2}, 0.01F);
    step(60, frame);
    particles p = read_particles();
    NEAR(p.x[0][0], 0, 0.03);
    NEAR(p.x[0][2], -1, 0.03);
    NEAR(collider_state(0)->impulse[1] / frame, -9.81 * p.mass[0], 1e-4);
}

GPU_TEST(physics, what_starts_inside_is_pushed_out_without_gaining_speed) {
    open_scene(
        3, 0, "",
        test_format(
            "s: {shape: sphere, position: [2, 0, 0]}, m: {shape: mesh, file: '%s', solid: true},"
            "h: {shape: mesh, file: cube.obj, position: [4, 0, 0]}",
            dented_cube()));
    add_particles(5,
                  (const float[5][3]){{2.1F}, {2}, {0.3F, -0.1F}, {4.3F, -0.1F}, {4.495F, -0.1F}},
                  NULL, 0.01F);
    step(1, frame);
    particles p = read_particles();
    NEAR(p.x[0][0], 2.51, 2e-4);
    NEAR(hypotf(hypotf(p.x[1][0] - 2, p.x[1][1]), p.x[1][2]), 0.51, 2e-4);
    NEAR(p.x[2][0], 0.51, 2e-4);
    NEAR(p.x[3][0], 4.3, 1e-6); // a hollow mesh has room inside
    NEAR(p.x[4][0], 4.49, 2e-4);
    NEAR(stats().max_speed, 0, 0);
}

SLOW_TEST(physics, elastic_discs_pile_up_in_a_concave_polygon) {
    load_scene("dimensions: 2\ndomain: {walls: open}\ngroups: {a: {solver: elastic, radius: 0.02, "
               "params: {restitution: 0.3}, "
               "sources: [{fill: box, min: [0.3, 0.6], max: [0.7, 0.98], count: 60}]}}\n"
               "colliders: {cup: {shape: polygon, points: [[0, 0], [1, 0], [1, 1], [0.9, 1], [0.5, "
               "0.1], [0.1, 1], [0, 1]]}}");
    step(120, frame);
    particles p = read_particles();
    REQUIRE(p.count == 60);
    for (uint32_t i = 0; i < p.count; i++) {
        REQUIRE((0.4 * (p.x[i][1] - 0.1) - 0.9 * fabs(p.x[i][0] - 0.5)) / hypot(0.4, 0.9) > 0.0195);
    }
    NEAR(sqrt(2 * stats().kinetic_energy / stats().mass), 0, 0.1);
}

TEST(colliders, they_come_change_and_go_while_running) {
    open_scene(3, 0, "restitution: 1", "");
    add_particles(1, (const float[3]){0}, (const float[3]){6}, 0.01F);
    step(1, 0.1);
    silt_collider_desc desc = silt_collider_defaults();
    desc.motion.position[0] = 1.41F;
    silt_collider *ball = silt_collider_add(fx.world, &desc, &fx.error);
    step(1, 0.1);
    NEAR(read_particles().v[0][0], -6, 1e-4);

    desc.radius = -1;
    REFUSED(silt_collider_set(ball, &desc, &fx.error), SILT_ERROR_INPUT, "radius must be positive");
    desc.radius = 0.5F;
    desc.motion.position[0] = -3; // it jumps past the particle
    OK(silt_collider_set(ball, &desc, &fx.error));
    step(1, 0.1);
    NEAR(read_particles().v[0][0], -6, 1e-4);

    OK(silt_collider_move(ball, (const float[3]){-1}, (const float[3]){0}, &fx.error));
    step(1, 0.1);
    NEAR(read_particles().v[0][0], 46, 1e-2);
    step(1, 0.01);
    NEAR(collider_state(0)->position[0], -1, 0);
    NEAR(collider_state(0)->velocity[0], 0, 0);

    desc.motion.position[0] = 4;
    OK(silt_collider_set(ball, &desc, &fx.error));
    silt_collider_remove(ball);
    step(1, 0.1);
    NEAR(read_particles().v[0][0], 46, 1e-2);
}

TEST(colliders, instances_share_one_copy_of_a_mesh) {
    const char *ball = "{shape: mesh, model: bumpy_ball, triangles: 20000}";
    open_scene(3, 0, "", test_format("a: %s", ball));
    uint64_t bytes = silt_device_get_info(fx.device)->bytes_in_use;
    silt_collider_desc desc = *silt_collider_get_desc(silt_world_collider(fx.world, 0));
    for (int i = 0; i < 100; i++) {
        OK(silt_collider_add(fx.world, &desc, &fx.error));
    }
    REQUIRE(bytes > 2000000 && silt_device_get_info(fx.device)->bytes_in_use == bytes);
}

TEST(colliders, mistakes_in_a_scene_are_named) {
    write_scratch("open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    static const char *const cases[][2] = {
        {"radius: 1", "needs a `shape`"},
        {"shape: box, radius: 1", "colliders.c.radius: unknown key"},
        {"shape: box, size: [1, 0, 1]", "size must be positive"},
        {"shape: sphere, scale: 0", "scale must be finite, and not 0"},
        {"shape: sphere, scale: [1, 2, 1], mass: 1", "can have a mass"},
        {"shape: sphere, groups: [b]", "no group 'b'"},
        {"shape: sphere, solid: true, container: true", "cannot be both"},
        {"shape: sphere, keyframes: [{time: 1}, {time: 1}]", "later than the one before"},
        {"shape: mesh", "needs a `file`"},
        {"shape: mesh, file: gone.obj", "gone.obj"},
        {"shape: mesh, file: open.obj, solid: true", "open edges"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(test_format(
                    "groups: {a: {solver: vfx, sources: []}}\ncolliders: {c: {%s}}", cases[i][0])),
                SILT_ERROR_INPUT, cases[i][1]);
        CONTAINS(fx.error.message, "scene.yaml:2");
    }
}

// Returns the height of the lowest particle.
static double drop_in_jar(const char *solver, const char *plinth) {
    load_scene(test_format("colliders: [{shape: cylinder, radius: 0.12, length: 0.8, position: "
                           "[0.5, 0.5, 0.5], container: true}, "
                           "{shape: %s, position: [0.5, 0.2, 0.5]}]\n"
                           "groups: {a: {solver: %s, radius: 0.025, sources: [{fill: cylinder, "
                           "radius: 0.09, length: 0.1, "
                           "position: [0.5, 0.46, 0.5], velocity: [1, 0, 0.3]}]}}",
                           plinth, solver));
    step(8, frame);
    particles p = read_particles();
    REQUIRE(p.count > 8);
    for (uint32_t k = 0; k < p.count; k++) {
        CHECK(hypot(p.x[k][0] - 0.5, p.x[k][2] - 0.5) < 0.12 && p.x[k][1] > 0.4,
              "%s is at %g, %g, %g", solver, p.x[k][0], p.x[k][1], p.x[k][2]);
    }
    return stats().min_position[1];
}

VALIDATION_TEST(physics, every_solver_stays_in_a_cylinder_and_lands_on_one_as_on_a_box) {
    static const char *const solvers[] = {"pbd", "elastic", "flip", "mpm", "soft"};
    for (size_t i = 0; i < SILT_COUNT(solvers); i++) {
        double height = drop_in_jar(solvers[i], "cylinder, radius: 0.3, length: 0.4");
        NEAR(height, drop_in_jar(solvers[i], "box, size: [0.6, 0.4, 0.6]"), 1e-3);
    }
}
