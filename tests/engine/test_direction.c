// Forces with a goal, vector fields, and colliders that remove.
#include "tests/support/harness.h"

#define WEIGHTLESS "dimensions: 2\ndomain: {min: [-9, -9], max: [9, 9]}\ngravity: [0, 0]\n"

// Critically damped at w = sqrt(strength / size): x = v t exp(-w t).
SLOW_GPU_TEST(animation, a_pull_home_is_a_damped_spring) {
    load_scene(WEIGHTLESS
               "groups: {a: {solver: vfx}}\nforces: [{type: home, strength: 25, size: 1}]");
    add_particles(2, (const float[]){1, 2, 0, -3, 0, 0}, (const float[]){2, 0, 0, 0, -1, 0}, 0.01F);
    for (int frame = 1; frame <= 10; frame++) {
        step(1, 0.1);
        particles p = read_particles();
        double away = 0.1 * frame * exp(-0.5 * frame);
        NEAR(p.x[0][0], 1 + 2 * away, 1e-3);
        NEAR(p.x[1][1], -away, 1e-3);
    }
}

static const char *const solvers[] = {"cloth", "verlet", "vfx",  "elastic", "pbd",
                                      "sph",   "dfsph",  "flip", "mpm",     "soft"};

static void load_material(size_t which, const char *more) {
    const char *source = which == 0 ? "generate: rope, from: [0.4, 0.7], to: [0.6, 0.7]"
                                    : "fill: box, min: [0.44, 0.7], max: [0.56, 0.78]";
    load_scene(
        test_format("dimensions: 2\ngroups: {a: {solver: %s, params: {%s}, sources: [{%s%s}]}}\n%s",
                    solvers[which], which == 0 ? "air_density: 0, damping: 0" : "", source,
                    which == 1 ? ", leaf: 1" : "", more));
}

// It falls, is fetched home by a force that starts as gravity stops, and then falls into a drain.
VALIDATION_TEST(animation, every_solver_is_fetched_home_and_drained) {
    for (size_t k = 0; k < SILT_COUNT(solvers); k++) {
        load_material(k,
                      "gravity: {keyframes: [{time: 0, value: [0, -10]}, {time: 0.21, value: [0, "
                      "0]}, {time: 1, value: [0, -10]}], ease: step}\nforces: [{type: home, "
                      "strength: 30, start: 0.21, stop: 1}]\ncolliders: [{shape: plane, "
                      "position: [0, 0.2], remove: true}]");
        particles before = read_particles();
        step(2, 0.1);
        CHECK(fabs(read_particles().x[0][1] - before.x[0][1] + 0.2) < 0.02, "%s fell to %g",
              solvers[k], read_particles().x[0][1]);
        step(8, 0.1);
        particles after = read_particles();
        NEAR(after.count, before.count, 0);
        double mean = 0;
        for (uint32_t i = 0; i < after.count; i++) {
            mean += hypotf(after.x[i][0] - before.x[i][0], after.x[i][1] - before.x[i][1]) /
                    (double)after.count;
        }
        report("%s is %.2f mm from home", solvers[k], 1000 * mean);
        CHECK(mean < 0.01, "%s is %g m from home", solvers[k], mean);
        step(5, 0.1);
        CHECK(stats().count == 0, "%s has %u left", solvers[k], stats().count);
    }
}

SLOW_GPU_TEST(animation, a_pull_to_a_surface_ends_at_its_nearest_point) {
    load_scene(WEIGHTLESS "groups: {a: {solver: vfx}}\nforces: [{type: surface, points: [[-1, -1], "
                          "[1, -1], [1, 1], [-1, 1]], position: [1, 0], rotation: 90, scale: [2, "
                          "1], strength: 100, size: 1, radius: 5}]");
    add_particles(4, (const float[]){3, 0.5F, 0, 1.2F, 1.7F, 0, -1, -3, 0, -8, 0, 0}, NULL, 0.01F);
    step(20, 0.1);
    particles p = read_particles();
    static const double ends[][2] = {{2, 0.5}, {1.2, 2}, {0, -2}, {-8, 0}};
    for (int i = 0; i < 8; i++) {
        NEAR(p.x[i / 2][i % 2], ends[i / 2][i % 2], 1e-3);
    }
}

VALIDATION_TEST(animation, a_mesh_of_many_triangles_is_found_from_anywhere) {
    load_scene("gravity: [0, 0, 0]\ngroups: {a: {solver: vfx, radius: 0.002, sources: [{fill: box, "
               "count: 100}, {fill: sphere, radius: 0.01, count: 8}]}}\nforces: [{type: surface, "
               "model: bumpy_ball, triangles: 100000, scale: 0.3, position: [0.5, 0.5, 0.5], "
               "strength: 20}]");
    step(12, 0.1);
    particles p = read_particles();
    for (uint32_t i = 0; i < p.count; i++) {
        NEAR(hypot(hypot(p.x[i][0] - 0.5, p.x[i][1] - 0.5), p.x[i][2] - 0.5), 0.3, 0.06);
    }
    NEAR(stats().max_speed, 0, 0.01);
}

// The field is (x + 2 y, 3 - y, z), in 4 by 3 by 2 cells of 1 m from (-2, 0, -1).
static void write_linear_field(const char *comma, const char *line_end) {
    char *text = test_format("4%s3%s2.000%s-2%s0%s-1%s2%s3%s1%s", comma, comma, line_end, comma,
                             comma, line_end, comma, comma, line_end);
    for (int cell = 0; cell < 24; cell++) {
        double x = cell % 4 - 1.5;
        double y = floor(cell % 12 / 4.0) + 0.5;
        text = test_format("%s%g%s%.3E%s%+g%s", text, x + 2 * y, comma, 3 - y, comma,
                           cell < 12 ? -0.5 : 0.5, line_end);
    }
    write_scratch("f.fga", text);
}

static particles sample_field(const char *keys, uint32_t count, const float *places,
                              double seconds) {
    load_scene(test_format(
        WEIGHTLESS "groups: {a: {solver: vfx}}\nforces: [{type: field, file: f.fga, %s}]", keys));
    add_particles(count, places, NULL, 0.01F);
    step(1, seconds);
    return read_particles();
}

SLOW_GPU_TEST(animation, a_field_gives_the_vectors_of_its_file_however_that_is_laid_out) {
    static const char *const dialects[][2] = {
        {",", ",\n"}, {", ", ",\r\n"}, {",", ","}, {" ", "\n"}};
    for (size_t d = 0; d < (validating() ? SILT_COUNT(dialects) : 1); d++) {
        float places[20][3] = {{2.1F, 1}};
        for (int i = 1; i < 20; i++) {
            places[i][0] = (float)test_random(-1.5, 1.5);
            places[i][1] = (float)test_random(0.5, 2.5);
        }
        write_linear_field(dialects[d][0], dialects[d][1]);
        particles p = sample_field("strength: 2", 20, *places, 1e-3);
        NEAR(p.v[0][0], 0, 0);
        for (int i = 1; i < 20; i++) {
            NEAR(p.v[i][0], 2e-3 * (places[i][0] + 2 * places[i][1]), 1e-7);
            NEAR(p.v[i][1], 2e-3 * (3 - places[i][1]), 1e-7);
        }
    }
}

VALIDATION_TEST(animation, a_field_may_be_placed_and_tiled_and_be_a_wind) {
    write_linear_field(",", ",\n");
    // The field's (1, 2), and the same in the next tile, where it is (5, 1).
    static const float places[] = {-3, 2, 0, -3, -6, 0};
    particles p = sample_field("position: [1, 0], rotation: 90, scale: 2, tile: true, vectors: "
                               "velocity, strength: 1000",
                               2, places, 1e-3);
    for (int i = 0; i < 2; i++) {
        NEAR(p.v[i][0], -1 * (1 - exp(-1)), 2e-3);
        NEAR(p.v[i][1], 5 * (1 - exp(-1)), 2e-3);
    }
}

TEST(animation, a_bad_field_is_refused_with_its_cause) {
    static const char *const cases[][2] = {
        {"", "0 of the 3 numbers of its size"},
        {"1,1,1,0,0,0,1,1,1,\n1,2", "2 of the 3 numbers of its vectors"},
        {"1,1,1,0,0,0,1,1,1,\n1,2,3,\n4", "f.fga:3: there are more"},
        {"1,1,1,0,0,0,1,1,1,\n1,nan,3", "f.fga:2: expected a finite number"},
        {"1,1,1,0,0,0,1,1,1,\n1,,2,3", "f.fga:2: expected"},
        {"1,1.5,1,0,0,0,1,1,1", "whole numbers"},
        {"1,1,1,0,2,0,1,1,1,1,2,3", "along y run backwards"},
        {"9999,9999,9999,0,0,0,1,1,1", "the limit is"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        write_scratch("f.fga", cases[i][0]);
        REQUIRE(!try_scene("groups: {a: {solver: vfx}}\nforces: [{type: field, file: f.fga}]"));
        CONTAINS(fx.error.message, cases[i][1]);
    }
}

// Each crosses the whole scene in a step. The first passes through a thin plate that removes; the
// second misses it; the third is turned back by a shield; the fourth meets it after a bounce.
SLOW_GPU_TEST(animation, a_collider_removes_what_touches_it_at_any_speed_and_nothing_else) {
    load_scene(WEIGHTLESS
               "groups: {a: {solver: vfx, params: {restitution: 1}}}\ncolliders: [{shape: "
               "box, size: [0.001, 4], remove: true}, {shape: box, size: [0.1, 1], "
               "position: [-0.5, -1]}, {shape: box, size: [0.1, 1], position: [2, 1]}]");
    add_particles(4, (const float[]){-1, 0, 0, -1, 2.02F, 0, -1, -1, 0, 1, 1, 0},
                  (const float[]){240, 0, 0, 240, 0, 0, 240, 0, 0, 240, 0, 0}, 0.01F);
    step(1, 1.0 / 60);
    particles p = read_particles();
    REQUIRE(p.count == 2 && p.id[0] == 1 && p.id[1] == 2);
}
