// Grains that are immersed in each of the liquids.
#include "pairs.h"

#define IMMERSED "touches: {group: water, immersed: true}"

typedef struct sinking {
    int dimensions;
    double radius, density, viscosity;
    double seconds; // for it to reach its speed, and again to be timed
} sinking;

// Fits to measurements, which are not those of the solver: White's for a sphere, and Sucker and
// Brauer's for a cylinder.
static double terminal_speed(sinking grain) {
    double weight =
        9.81 * (grain.density - 1000) * grain.radius * (grain.dimensions == 2 ? M_PI : 8.0 / 3);
    double speed = 0.1;
    for (int k = 0; k < 100; k++) {
        double re = 2000 * grain.radius * speed / grain.viscosity;
        double cd = grain.dimensions == 3 ? 24 / re + 6 / (1 + sqrt(re)) + 0.4
                                          : 1.18 + 6.8 / pow(re, 0.89) + 1.96 / sqrt(re) -
                                                0.0004 * re / (1 + 3.64e-7 * re * re);
        speed = sqrt(weight / (1000 * cd));
    }
    return speed;
}

static void check_sinking(const char *solver, sinking grain) {
    bool flat = grain.dimensions == 2;
    double width = flat ? 0.3 : 0.16;
    const char *depth = flat ? "" : test_format(", %g", width);
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: [%g, 0.6%s]}\ngroups:\n"
        "  grain: {solver: pbd, params: {density: %g}, " IMMERSED "}\n"
        "  water: {solver: %s, params: {viscosity: %g}, sources: [{fill: box, max: [%g, 0.4%s]}]}",
        grain.dimensions, width, depth, grain.density, solver, grain.viscosity, width, depth));
    add_particles(1, (const float[3]){(float)width / 2, 0.33F, flat ? 0 : 0.077F}, NULL,
                  (float)grain.radius);
    run_seconds(grain.seconds);
    double from = mean_of(0, "y");
    run_seconds(grain.seconds);
    double speed = (from - mean_of(0, "y")) / grain.seconds;
    report("%s, %dD, radius %g m, %g kg/m^3, %g Pa s: sinks at %.4f m/s, for %.4f", solver,
           grain.dimensions, grain.radius, grain.density, grain.viscosity, speed,
           terminal_speed(grain));
    NEAR(speed / terminal_speed(grain), 1, 0.3);
}

SLOW_GPU_TEST(physics, an_immersed_grain_sinks_at_its_terminal_speed) {
    static const sinking grains[] = {{2, 0.003, 2600, 0.001, 0.25}, {2, 0.01, 1500, 0.001, 0.35},
                                     {3, 0.001, 2600, 0.001, 0.25}, {3, 0.01, 1300, 0.001, 0.35},
                                     {3, 0.002, 7800, 1, 0.6},      {3, 0.008, 2600, 2, 0.5}};
    for (size_t k = 0; k < (validating() ? SILT_COUNT(grains) : 1); k++) {
        for (size_t s = 0; s < SILT_COUNT(liquid_solvers); s++) {
            if (validating() || s == 1) {
                check_sinking(liquid_solvers[s], grains[k]);
            }
        }
    }
}

static void open_tank(const char *solver, const char *grains) {
    load_scene(test_format("dimensions: 2\ndomain: {max: [0.3, 0.6]}\ngroups:\n"
                           "  grains: {solver: pbd, radius: 0.005, " IMMERSED ", %s}\n"
                           "  water: {solver: %s, sources: [{fill: box, max: [0.3, 0.24]}]}",
                           grains, solver));
}

VALIDATION_TEST(physics, light_grains_rise_and_float_and_a_neutral_cloud_stays) {
    for (size_t s = 0; s < SILT_COUNT(liquid_solvers); s++) {
        open_tank(
            liquid_solvers[s],
            "params: {density: 500}, sources: [{fill: box, min: [0.1, 0], max: [0.2, 0.02]}]");
        run_seconds(3);
        double surface = 2 * mean_of(1, "y");
        report("%s: light grains float %.4f m above the surface", liquid_solvers[s],
               mean_of(0, "y") - surface);
        NEAR(mean_of(0, "y"), surface, 0.01);

        open_tank(
            liquid_solvers[s],
            "params: {density: 1000}, sources: [{fill: box, min: [0.12, 0.1], max: [0.18, 0.16]}]");
        run_seconds(1);
        report("%s: a neutral cloud moves by %.4f m", liquid_solvers[s], mean_of(0, "y") - 0.13);
        NEAR(mean_of(0, "y"), 0.13, 0.015);
    }
}

// The grains take up more of the liquid's space here than anywhere else.
VALIDATION_TEST(physics, a_flooded_bed_comes_to_rest) {
    for (size_t s = 0; s < SILT_COUNT(liquid_solvers); s++) {
        open_tank(liquid_solvers[s],
                  "sources: [{fill: box, min: [0.02, 0.03], max: [0.28, 0.25], count: 400}]");
        run_seconds(3);
        report("%s: grains at %.4f m/s, liquid at %.4f m/s and %.3f m deep", liquid_solvers[s],
               mean_of(0, "speed"), mean_of(1, "speed"), 2 * mean_of(1, "y"));
        REQUIRE(mean_of(0, "speed") < 0.01 && mean_of(1, "speed") < 0.05 && mean_of(0, "y") < 0.1);
    }
}

VALIDATION_TEST(physics, nothing_rises_in_a_liquid_that_falls_freely) {
    load_scene(
        "dimensions: 2\ngroups:\n"
        "  grains: {solver: pbd, radius: 0.004, params: {density: 200}, " IMMERSED ", "
        "sources: [{fill: box, min: [0.45, 0.78], max: [0.55, 0.82], count: 4}]}\n"
        "  water: {solver: dfsph, sources: [{fill: box, min: [0.4, 0.7], max: [0.6, 0.9]}]}");
    double height = mean_of(0, "y") - mean_of(1, "y");
    run_seconds(0.35);
    NEAR(mean_of(0, "y") - mean_of(1, "y"), height, 0.005);
}

// The grains are too few to meet each other, since pbd's own contacts do not keep momentum exactly.
// Nor does flip's free surface, so there is none.
VALIDATION_TEST(physics, immersed_grains_and_their_liquid_keep_their_momentum) {
    for (size_t s = 0; s < SILT_COUNT(liquid_solvers); s++) {
        load_scene(test_format(
            "dimensions: 2\ngravity: [0, 0]\ndomain: {max: [0.4, 0.4]%s}\ngroups:\n"
            "  grains: {solver: pbd, radius: 0.004, " IMMERSED ", sources: [{fill: box, "
            "min: [0.08, 0.14], max: [0.1, 0.26], count: 6, velocity: [1, 0]}]}\n"
            "  water: {solver: %s, sources: [{fill: box%s}]}",
            s == 2 ? ", walls: periodic" : "", liquid_solvers[s],
            s == 2 ? "" : ", min: [0.1, 0.1], max: [0.26, 0.3]"));
        double error = momentum_error(0.2);
        report("%s: momentum changes by %.1e of what is handed on", liquid_solvers[s], error);
        NEAR(error, 0, 1e-3);
    }
}

// Their fields for it have no arrays until then, and the emitter has already been at work.
TEST(immersion, may_begin_at_any_time_wakes_the_grains_and_resumes_exactly) {
    const char *scene =
        "dimensions: 2\ndomain: {max: [0.3, 0.6]}\ngroups:\n"
        "  grains: {solver: pbd, params: {density: 300}, sources: [{fill: box, max: [0.1, 0.02]}, "
        "{emit: point, position: [0.25, 0.05], rate: 5}]}\n"
        "  water: {solver: dfsph, sources: [{fill: box, max: [0.3, 0.14]}]}";
    silt_touch_desc touch = silt_touch_defaults();
    touch.immersed = true;
    size_t size = 0;
    void *saved = NULL;
    double heights[2];
    for (int resumed = 0; resumed < 2; resumed++) {
        load_scene(scene);
        run_seconds(resumed ? 0 : 0.5);
        REQUIRE(resumed || mean_of(0, "y") < 0.02);
        OK(silt_group_set_touch_as(fx.group, silt_world_group(fx.world, 1), &touch, &fx.error));
        if (resumed) {
            OK(silt_world_restore(fx.world, saved, size, NULL, NULL, &fx.error));
        } else {
            run_seconds(0.1);
            OK(saved = silt_world_save(fx.world, &size, &fx.error));
        }
        run_seconds(0.3);
        heights[resumed] = mean_of(0, "y");
    }
    silt_free(saved);
    REQUIRE(heights[0] > 0.07 && heights[1] == heights[0]);

    touch.friction = 0.5F;
    OK(silt_group_set_touch_as(fx.group, silt_world_group(fx.world, 1), &touch, &fx.error));
    REQUIRE(!silt_world_step(fx.world, 0.01, &fx.error));
    CONTAINS(fx.error.message, "have no `friction`");
}
