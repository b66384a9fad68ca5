// The foam solver, and groups that follow another. The liquid is group 0, and its foam group 1.
#include "pairs.h"

static const double g = 9.81;
enum { SPRAY, FOAM, BUBBLE };

// Ids count the births.
static double made(void) {
    particles foam = particles_of(1);
    return foam.count ? foam.id[foam.count - 1] + 1.0 : 0;
}

static int kind_of(particles foam, uint32_t i) {
    return ((const int32_t *)silt_snapshot_field(foam.snapshot, "kind"))[i];
}

static void add_foam(const float (*x)[3], const float (*v)[3], const float *lifetimes,
                     uint32_t count) {
    float radii[8];
    for (uint32_t i = 0; i < count; i++) {
        radii[i] = 0.004F;
    }
    const silt_values values[] = {
        {"position", x}, {"velocity", v}, {"radius", radii}, {"lifetime", lifetimes}};
    OK(silt_group_add(silt_world_group(fx.world, 1), count, values, SILT_COUNT(values), &fx.error));
}

// Two sparse rows run through each other, so that every potential is full. The liquid is no liquid
// solver's, and the rate is the one in docs/foam.md.
SLOW_GPU_TEST(physics, foam_is_made_at_its_rate_in_frames_of_any_length) {
    enum { COUNT = 400 };
    float x[COUNT][3] = {0};
    float v[COUNT][3] = {0};
    for (int i = 0; i < COUNT; i++) {
        x[i][0] = 0.5F + 0.02F * (float)i;
        x[i][1] = 0.5F;
        v[i][0] = i % 2 ? -0.1F : 0.1F;
    }
    double expected = COUNT * 2 * 1.5 * sqrt(1 / (0.4 * 0.02)) * 0.2;
    for (int fps = 10; fps <= 160; fps *= 4) {
        load_scene(
            "dimensions: 2\ndomain: {max: [9, 1]}\ngravity: [0, 0]\ngroups: {a: {solver: vfx}, "
            "foam: {solver: foam, follows: a, params: {amount: 2, threshold: 0.01}}}");
        add_particles(COUNT, x, v, 0.01F);
        step(fps / 5, 1.0 / fps);
        NEAR(made(), expected, 3 * sqrt(expected));
    }
}

static void load_pool(const char *solver, int dimensions) {
    const char *depth = dimensions == 2 ? "" : ", 0.16";
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: [0.4, 1%s]}\ngroups: {a: {solver: %s, radius: 0.01, "
        "sources: [{fill: box, max: [0.4, 0.3%s]}]}, foam: {solver: foam, follows: a}}",
        dimensions, depth, solver, depth));
}

// One bubble is in open water and one in a corner, where the walls must not pass for air.
static void check_pool(const char *solver, int dimensions) {
    load_pool(solver, dimensions);
    run_seconds(0.5);
    CHECK(made() == 0, "still %s made %g", solver, made());

    float z = dimensions == 2 ? 0 : 0.08F;
    const float x[3][3] = {{0.2F, 0.05F, z}, {0.004F, 0.01F, z / 20}, {0.1F, 0.5F, z}};
    const float v[3][3] = {{0}, {0}, {0.3F, 1, 0}};
    add_foam(x, v, (const float[]){1, 1, 1}, 3);
    run_seconds(0.1);
    particles early = particles_of(1);
    run_seconds(0.2);
    particles foam = particles_of(1);
    REQUIRE(foam.count == 3 && kind_of(foam, 2) == SPRAY);
    NEAR(foam.x[2][0], 0.1 + 0.3 * 0.3, 1e-4);
    NEAR(foam.x[2][1], 0.5 + 0.3 - 0.5 * g * 0.3 * 0.3, 1e-4);
    double rise = 0.75 * sqrt(g * 0.4 * 0.02);
    for (uint32_t i = 0; i < 2; i++) {
        REQUIRE(kind_of(foam, i) == BUBBLE);
        NEAR((foam.x[i][1] - early.x[i][1]) / 0.2, rise, 0.15 * rise);
    }

    run_seconds(0.3);
    for (int look = 0; look < 3; look++) { // the drop has landed, and stays
        foam = particles_of(1);
        REQUIRE(foam.count == 3);
        NEAR(foam.x[2][1], 0.3, 0.02 + 0.04 * (look == 0));
        REQUIRE(look == 0 || kind_of(foam, 2) == FOAM);
        run_seconds(0.25);
    }
    run_seconds(0.45);
    foam = particles_of(1);
    REQUIRE(foam.count == 2); // the drop has burst, and the bubbles have come up
    for (uint32_t i = 0; i < 2; i++) {
        REQUIRE(kind_of(foam, i) == FOAM);
        NEAR(foam.x[i][1], 0.3, 0.02);
    }
    run_seconds(0.7);
    REQUIRE(stats_of(1).count == 0);
}

SLOW_TEST(physics, foam_in_still_water_rises_flies_floats_and_dies) {
    check_pool("flip", 2);
    for (size_t k = 0; k < 5 && validating(); k++) {
        check_pool(liquid_solvers[k % 3], k < 3 ? 3 : 2);
    }
}

// The dam is 0.7 high, and everything is `scale` times as large.
static const char *dam(const char *solver, const char *params, double radius, double scale,
                       const char *foam) {
    return test_format("dimensions: 2\ndomain: {max: [%g, %g]}\ngroups: {a: {solver: %s, params: "
                       "{%s}, radius: %g, "
                       "sources: [{fill: box, max: [%g, %g]}]}, %s}\n",
                       1.6 * scale, 1.5 * scale, solver, params, radius * scale, 0.6 * scale,
                       0.7 * scale, foam);
}

static void check_unchanged(const char *solver, const char *scenery, const char *params) {
    particles water[2];
    uint64_t waits[2];
    for (int with = 0; with < 2; with++) {
        const char *foam = test_format("foam: {solver: foam, follows: a, params: {%s}}", params);
        load_scene(test_format("%s%s", dam(solver, "", 0.02, 1, with ? foam : ""), scenery));
        step(24, 1.0 / 30);
        stats_of(0);
        stats_of((size_t)with);
        waits[with] = silt_device_get_info(test_device())->waits;
        step(1, 1.0 / 30);
        REQUIRE(stats_of(0).substeps == stats_of((size_t)with).substeps);
        waits[with] = silt_device_get_info(test_device())->waits - waits[with];
        water[with] = particles_of(0);
    }
    size_t size = water[0].count * sizeof *water[0].x;
    CHECK(made() > 10 && water[0].count == water[1].count &&
              memcmp(water[0].x, water[1].x, size) == 0 &&
              memcmp(water[0].v, water[1].v, size) == 0,
          "%s differs with %g of foam", solver, made());
    REQUIRE(waits[1] == waits[0] + 1); // for its own summary
}

SLOW_TEST(physics, foam_leaves_its_liquid_the_same_to_the_bit) {
    check_unchanged("flip", "", "amount: {keyframes: [{time: 0, value: 1}, {time: 1, value: 3}]}");
    for (size_t k = 0; k < 3 && validating(); k++) {
        check_unchanged(liquid_solvers[k], "", "");
        check_unchanged(liquid_solvers[k],
                        "colliders: [{shape: box, size: [0.2, 0.1], position: [1, 0.05], mass: 8}, "
                        "{shape: box, size: [0.3, 0.04], position: [1.3, 0.3], spin: 900}]",
                        "");
    }
}

static double made_by_dam(const char *solver, const char *params, double scale, int fps) {
    load_scene(dam(solver, params, 0.007, scale, "foam: {solver: foam, follows: a}"));
    step(2 * fps, sqrt(scale) / fps);
    report("foam: %s {%s} at a scale of %g and %d fps, in %u steps a frame, makes %g", solver,
           params, scale, fps, stats().substeps, made());
    return made();
}

// The splash is chaotic, so no two runs agree closely. flip's is also smoother in shorter steps, so
// what its step changes is only reported, and frames are compared at the same step.
VALIDATION_TEST(physics, foam_from_a_dam_does_not_depend_on_the_step_or_the_scale) {
    const double pairs[][2] = {
        {made_by_dam("flip", "substeps: 12", 1, 30), made_by_dam("flip", "substeps: 3", 1, 120)},
        {made_by_dam("flip", "", 1, 30), made_by_dam("flip", "", 0.0625, 30)},
        {made_by_dam("dfsph", "", 1, 30), made_by_dam("dfsph", "courant: 0.15", 1, 120)}};
    for (size_t k = 0; k < SILT_COUNT(pairs); k++) {
        REQUIRE(pairs[k][0] > 1000);
        NEAR(pairs[k][1], pairs[k][0], 0.25 * pairs[k][0]);
    }
}

// The paddle is a shell, and crosses many of the foam's radii in a step.
VALIDATION_TEST(physics, foam_stays_on_its_side_of_a_thin_moving_wall) {
    load_scene(test_format(
        "%scolliders: [{shape: mesh, points: [[0, -1], [0, 2], [0.001, 2], [0.001, -1]], "
        "position: [1.5, 0], velocity: [-0.5, 0]}]",
        dam("flip", "", 0.01, 1, "foam: {solver: foam, follows: a, params: {amount: 5}}")));
    for (int frame = 1; frame <= 45; frame++) {
        step(1, 1.0 / 30);
        silt_stats foam = stats_of(1);
        REQUIRE(foam.max_position[0] < 1.5 - 0.5 * frame / 30 && foam.min_position[1] >= 0);
    }
    REQUIRE(stats_of(1).count > 1000);
}

VALIDATION_TEST(physics, foam_follows_through_a_change_of_solver_and_falls_without_its_liquid) {
    load_scene(
        dam("dfsph", "", 0.02, 1, "foam: {solver: foam, follows: a, radius: [0.001, 0.002]}"));
    run_seconds(0.7);
    double before = made();
    OK(silt_group_set_solver(fx.group, silt_registry_find(fx.registry, "flip", NULL), &fx.error));
    run_seconds(0.5);
    silt_stats foam = stats_of(1);
    REQUIRE(before > 0 && made() > before && foam.min_radius >= 0.001 && foam.max_radius <= 0.002);
    OK(silt_group_follow(silt_world_group(fx.world, 1), NULL, &fx.error));
    run_seconds(1);
    REQUIRE(stats_of(1).count == 0 || stats_of(1).max_position[1] < 0.01);
}

TEST(scenes, a_bad_follows_is_refused) {
    static const char *const cases[][2] = {
        {"f: {solver: foam}", "needs `follows`"},
        {"f: {solver: foam, follows: sea}", ":4: groups.f.follows: there is no group 'sea'"},
        {"f: {solver: foam, follows: f}",
         ":4: groups.f.follows: group 'f' cannot follow 'f': that is itself"},
        {"f: {solver: foam, follows: [a, a]}", "the name of one group"},
        {"f: {solver: vfx, follows: a}", "the vfx solver cannot follow"},
        {"f: {solver: foam, follows: a, touches: a}", "'f' only follows"},
        {"f: {solver: foam, follows: a}\n  b: {solver: vfx, touches: f}", "'f' only follows"},
        {"f: {solver: foam, follows: a}\n  b: {solver: foam, follows: f}", "a follower too"},
    };
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        REFUSED(
            try_scene(test_format("dimensions: 2\ngroups:\n  a: {solver: vfx}\n  %s", cases[k][0])),
            SILT_ERROR_INPUT, cases[k][1]);
    }
}
