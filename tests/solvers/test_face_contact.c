// Cloth and soft bodies, against other groups and each other.
#include "pairs.h"

#define NO_AIR "air_density: 0, damping: 0"

// Round the rim of a sheet that reaches from 0 to 0.3 along x and z.
#define RIM_PINS                                                                                   \
    "pins: [{min: [-1, -1, -1], max: [0.001, 1, 1]}, {min: [0.299, -1, -1], max: [1, 1, 1]}, "     \
    "{min: [-1, -1, -1], max: [1, 1, 0.001]}, {min: [-1, -1, 0.299], max: [1, 1, 1]}]"

static double highest_of(size_t group, const char *quantity) {
    return spread_of(group, quantity).max;
}

static double lowest_of(size_t group, const char *quantity) {
    return spread_of(group, quantity).min;
}

// The height of the first group's nearest vertex, seen from above.
static double sheet_height(particles sheet, const float *x) {
    double nearest = INFINITY;
    double height = NAN;
    for (uint32_t i = 0; i < sheet.count; i++) {
        double apart = hypotf(sheet.x[i][0] - x[0], sheet.x[i][2] - x[2]);
        height = apart < nearest ? sheet.x[i][1] : height;
        nearest = fmin(nearest, apart);
    }
    return height;
}

// What has leaked has fallen away, so the sheet's slope is no matter.
static void require_no_leak(size_t group) {
    particles sheet = particles_of(0);
    particles load = particles_of(group);
    for (uint32_t j = 0; j < load.count; j++) {
        CHECK(load.x[j][1] > sheet_height(sheet, load.x[j]) - 0.02, "particle %u is under it", j);
    }
}

// A membrane under an even pressure is an arc of half-angle a, whose tension k (a / sin a - 1)
// bears the weight at its two ends.
static double membrane_sag(double span, double stiffness, double weight) {
    double angle = 0.5;
    for (int k = 0; k < 200; k++) {
        angle *= pow(weight / (2 * stiffness * (angle - sin(angle))), 0.2);
    }
    return span / 2 * tan(angle / 2);
}

static void check_membrane(const char *solver) {
    load_scene(
        test_format("dimensions: 2\ndomain: {max: [0.3, 0.8]}\ngroups:\n"
                    "  floor: {solver: cloth, touches: {group: load, friction: 0}, "
                    "params: {area_density: 10, stretch_stiffness: 8000, damping: 100}, "
                    "sources: [{generate: sheet, position: [0.15, 0.2], size: [0.3, 0]}], "
                    "pins: [{min: [-1, 0], max: [0.001, 1]}, {min: [0.299, 0], max: [1, 1]}]}\n"
                    "  load: {solver: %s, radius: 0.0075, %s"
                    "sources: [{fill: box, min: [0, 0.21], max: [0.3, 0.42]}]}",
                    solver, solver[0] == 'p' ? "params: {friction: 0, density: 1000}, " : ""));
    run_seconds(1);
    double sag = 0;
    for (int frame = 0; frame < 20; frame++) {
        step(1, 1.0 / 60);
        sag += (0.2 - lowest_of(0, "y")) / 20;
    }
    double expected = membrane_sag(0.3, 8000, 9.81 * (stats_of(0).mass + stats_of(1).mass));
    report("%s: the sheet sags by %.4f m, for %.4f", solver, sag, expected);
    NEAR(sag / expected, 1, 0.1);
    require_no_leak(1);
}

VALIDATION_TEST(physics, a_sheet_holds_water_and_sand_and_sags_as_a_membrane) {
    static const char *const solvers[] = {"dfsph", "sph", "flip", "pbd"};
    for (size_t s = 0; s < SILT_COUNT(solvers); s++) {
        check_membrane(solvers[s]);
    }
}

static void open_trampoline(const char *cloth, const char *others) {
    load_scene(test_format("domain: {min: [0, -0.4, 0], max: [0.3, 0.6, 0.3]}\ngroups:\n"
                           "  sheet: {solver: cloth, radius: 0.0125, " RIM_PINS ", params: {%s}, "
                           "sources: [{generate: sheet, position: [0.15, 0, 0.15], "
                           "size: [0.3, 0.3]}]}\n%s",
                           cloth, others));
}

// The gaps between its particles are several times as wide as the sand's.
VALIDATION_TEST(physics, a_stretched_sheet_holds_fine_sand_and_water_together) {
    open_trampoline("area_density: 2, stretch_stiffness: 60",
                    "  sand: {solver: pbd, radius: 0.004, touches: sheet, sources: "
                    "[{fill: sphere, position: [0.15, 0.05, 0.15], radius: 0.032}]}\n"
                    "  water: {solver: dfsph, radius: 0.008, touches: sheet, sources: "
                    "[{fill: sphere, position: [0.15, 0.1, 0.15], radius: 0.07}]}");
    double strain = 0;
    for (int frame = 0; frame < 45; frame++) {
        step(1, 1.0 / 60);
        strain = fmax(strain, highest_of(0, "strain"));
    }
    report("it was stretched by %.2f", strain);
    REQUIRE(strain > 0.5);
    require_no_leak(1);
    require_no_leak(2);
}

VALIDATION_TEST(physics, a_sheet_at_its_defaults_holds_each_liquid) {
    for (size_t s = 0; s < SILT_COUNT(liquid_solvers); s++) {
        if (fx.target == TARGET_COMPUTE || s == 1) { // the fragment backend is slower
            open_trampoline("", test_format("  water: {solver: %s, radius: 0.0125, touches: sheet, "
                                            "sources: [{fill: box, min: [0, 0.02, 0], "
                                            "max: [0.3, 0.12, 0.3]}]}",
                                            liquid_solvers[s]));
            run_seconds(0.4);
            report("%s: it sags by %.3f m", liquid_solvers[s], -lowest_of(0, "y"));
            require_no_leak(1);
        }
    }
}

VALIDATION_TEST(physics, a_sheet_catches_a_solid_a_sheet_and_a_rope) {
    static const char *const loads[] = {
        "solver: soft, params: {density: 300, youngs_modulus: 20000}, "
        "sources: [{fill: sphere, position: [0.15, 0.1, 0.15], radius: 0.05}]",
        "solver: cloth, sources: [{generate: sheet, position: [0.15, 0.2, 0.15], "
        "size: [0.16, 0.16], rotation: [60, 20, 0]}]",
        "solver: cloth, radius: 0.003, "
        "sources: [{generate: rope, from: [0.14, 0.1, 0.14], to: [0.16, 0.25, 0.15]}]"};
    for (size_t k = 0; k < SILT_COUNT(loads); k++) {
        open_trampoline("", test_format("  load: {touches: sheet, %s}", loads[k]));
        run_seconds(0.7);
        require_no_leak(1);
        REQUIRE(lowest_of(1, "y") < 0.1);
    }
}

static void open_pool(const char *solver, const char *body) {
    load_scene(test_format(
        "dimensions: 2\ndomain: {max: [0.4, 0.6]}\ngroups:\n"
        "  body: {solver: soft, params: {youngs_modulus: 50000}, touches: water, sources: [%s]}\n"
        "  water: {solver: %s, sources: [{fill: box, max: [0.4, 0.24]}]}",
        body, solver));
}

// A block of half the density has its middle at the surface.
VALIDATION_TEST(physics, a_soft_block_floats_at_the_depth_that_archimedes_gives) {
    for (size_t s = 0; s < SILT_COUNT(liquid_solvers); s++) {
        open_pool(liquid_solvers[s],
                  "{fill: box, min: [0.1, 0.2], max: [0.3, 0.32], density: 500}");
        run_seconds(1);
        double height = 0;
        for (int frame = 0; frame < 60; frame++) {
            step(1, 1.0 / 60);
            height += mean_of(0, "y") / 60;
        }
        double level = (stats_of(0).mass + stats_of(1).mass) / (1000 * 0.4);
        report("%s: its middle is %.4f m above the level", liquid_solvers[s], height - level);
        NEAR(height, level, 0.01);
    }
}

SLOW_TEST(physics, a_soft_body_takes_the_place_of_water_and_rises_or_sinks) {
    for (size_t k = 0; k < (validating() ? 6 : 1); k++) {
        const char *solver = liquid_solvers[(k / 2 + 1) % 3];
        bool light = k % 2 == 0;
        double start = light ? 0.12 : 0.18;
        open_pool(solver,
                  test_format("{fill: circle, position: [0.2, %g], radius: 0.06, density: %d}",
                              start, light ? 700 : 1400));
        double before = stats_of(1).mass;
        run_seconds(validating() ? 0.7 : 0.35);
        report("%s: it rises by %.4f m", solver, mean_of(0, "y") - start);
        NEAR((before - stats_of(1).mass) / (1000 * M_PI * 0.06 * 0.06), 1, 0.15);
        REQUIRE((mean_of(0, "y") - start) * (light ? 1 : -1) > 0.02);
    }
}

#define THROWN "position: [0.4, 0.51, 0.5], velocity: [1, 0, 0]"
#define BALL_OF(solver) "solver: " solver ", sources: [{fill: sphere, radius: 0.035, " THROWN "}]"
#define UPRIGHT "generate: sheet, size: [0.12, 0.12], rotation: [0, 0, 80], "

// The thrown group comes first, and so each solver is at some time the peer.
SLOW_GPU_TEST(physics, cloth_and_soft_bodies_keep_momentum_with_what_hits_them) {
    static const char *const targets[] = {
        "solver: cloth, params: {area_density: 20, " NO_AIR "}, "
        "sources: [{" UPRIGHT "position: [0.47, 0.5, 0.5]}]",
        "solver: soft, params: {youngs_modulus: 20000}, "
        "sources: [{fill: sphere, position: [0.49, 0.5, 0.5], radius: 0.04}]"};
    static const char *const thrown[] = {
        BALL_OF("vfx"), BALL_OF("sph"), BALL_OF("dfsph"), BALL_OF("soft"),
        "solver: cloth, params: {area_density: 5, " NO_AIR "}, sources: [{" UPRIGHT THROWN "}]"};
    for (size_t k = 0; k < (validating() ? 2 * SILT_COUNT(thrown) : 1); k++) {
        load_scene(test_format("gravity: [0, 0, 0]\ngroups:\n  a: {%s}\n"
                               "  b: {touches: {group: a, friction: 0.3}, %s}",
                               thrown[k / 2], targets[k % 2]));
        double error = momentum_error(0.15);
        report("%.14s at %.14s momentum changes by %.1e of what is handed on", thrown[k / 2],
               targets[k % 2], error);
        NEAR(error, 0, 1e-3);
    }
}

static void open_slope(const char *options, const char *gravity, const char *load) {
    load_scene(test_format(
        "dimensions: 2\ngravity: %s\ngroups:\n"
        "  slope: {solver: cloth, touches: {group: load, %s}, params: {area_density: 10}, "
        "pins: [{min: [0, 0], max: [1, 1]}], "
        "sources: [{generate: sheet, position: [0.5, 0.2], size: [0.9, 0]}]}\n  load: {%s}",
        gravity, options, load));
}

// It slides as on a plane, and does not catch between the sheet's particles.
TEST(physics, a_grain_on_a_sheet_holds_slides_and_bounces_as_it_is_told) {
    const char *grain = "solver: vfx, radius: 0.004, sources: [{fill: box, count: 1, "
                        "min: [0.196, 0.21], max: [0.20401, 0.21801], velocity: [0, %d]}]";
    static const double frictions[] = {0, 0.1, 0.4};
    for (size_t k = 0; k < SILT_COUNT(frictions); k++) {
        open_slope(test_format("friction: %g", frictions[k]), "[3, -10]", test_format(grain, 0));
        run_seconds(0.25);
        NEAR(mean_of(1, "vx"), fmax(3 - 10 * frictions[k], 0) * 0.25, 0.015);
        NEAR(mean_of(1, "y"), 0.214, 0.001);
    }
    for (int lively = 0; lively < 2; lively++) {
        open_slope(lively ? "restitution: 0.7" : "friction: 0", "[0, 0]", test_format(grain, -1));
        run_seconds(0.05);
        NEAR(mean_of(1, "vy"), lively ? 0.7 : 0, 0.02);
    }
}

VALIDATION_TEST(physics, a_soft_block_on_a_sheet_holds_or_slides_by_coulombs_law) {
    for (int holds = 0; holds < 2; holds++) {
        open_slope(holds ? "friction: 0.5" : "friction: 0.1", "[3, -10]",
                   "solver: soft, sources: [{fill: box, min: [0.1, 0.21], max: [0.26, 0.27]}]");
        run_seconds(0.5);
        report("it has gone %.4f m", mean_of(1, "x") - 0.18);
        NEAR(mean_of(1, "x") - 0.18, holds ? 0 : 0.25, holds ? 0.002 : 0.015);
    }
}

TEST(face_contact, eases_out_what_starts_in_a_sheet_and_resumes_exactly) {
    const char *grain = "solver: vfx, radius: 0.004, sources: [{fill: box, count: 1, "
                        "min: [0.196, 0.2], max: [0.20401, 0.20801]}]";
    open_slope("friction: 0.5", "[0, 0]", grain);
    step(1, 1.0 / 60);
    saved_world saved = save_world();
    run_seconds(0.2);
    double height = mean_of(1, "y");
    REQUIRE(height > 0.213 && mean_of(1, "speed") < 0.15);

    open_slope("friction: 0.5", "[0, 0]", grain);
    restore_world(saved);
    run_seconds(0.2);
    REQUIRE(mean_of(1, "y") == height);

    open_slope("immersed: true", "[0, 0]", grain);
    REQUIRE(!silt_world_step(fx.world, 0.01, &fx.error));
    CONTAINS(fx.error.message, "to be a liquid");
}
