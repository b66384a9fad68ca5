// A run that blows up stops, and one that is only fast does not.
#include "tests/support/harness.h"

#include <stdlib.h>

#include "heat.glsl.h"

static const double frame = 1.0 / 60;

static void plan(const silt_host *host, silt_plan *result) {
    double fixed = host->param(host, "substeps");
    result->substeps = fixed > 0 ? fixed : host->frame_time * host->max_speed / host->min_radius;
}

// A third party's solver, of which the engine knows nothing.
static void open_scene(int dimensions, const char *world, const char *group) {
    static const silt_param params[] = {
        {.name = "growth", .max = 1e9}, {.name = "push", .max = 1e9},
        {.name = "jerk", .max = 1e9},   {.name = "burst", .max = 1e9},
        {.name = "onset", .max = 1e9},  {.name = "substeps", .type = SILT_INT, .max = 100}};
    static const silt_kernel kernels[] = {{.name = "heat",
                                           &heat_glsl,
                                           "id position velocity radius mass forces",
                                           "position velocity colliders"}};
    static const silt_solver_desc solver = {SILT_SOLVER_HEADER, .name = "heat",
                                            .params = SILT_TABLE(params),
                                            .kernels = SILT_TABLE(kernels), .plan = plan};
    if (!silt_registry_find(fx.registry, "heat", NULL)) {
        OK(silt_registry_add(fx.registry, &solver, &fx.error));
    }
    load_scene(test_format("dimensions: %d\n%s\ngroups: {hot: {solver: heat, %s}}", dimensions,
                           world, group));
}

#define BALLS "sources: [{fill: box, count: 20, speed: 1}]"
#define STILL "sources: [{fill: box, count: 20}]"
#define WEIGHTLESS "gravity: [0, 0]\n"

// Returns the frame that it stopped after.
static uint32_t run_until_stopped(uint32_t most) {
    while (silt_world_step(fx.world, frame, &fx.error)) {
        CHECK(silt_world_frame(fx.world) < most, "it went on, at %g m/s", stats().max_speed);
        REQUIRE(stats().substeps <= 10000);
    }
    CHECK(fx.error.code == SILT_ERROR_UNSTABLE, "%s", fx.error.message);
    CONTAINS(fx.error.message,
             test_format("group 'hot' blew up in frame %u:", silt_world_frame(fx.world)));
    return silt_world_frame(fx.world);
}

GPU_TEST(blow_ups, an_instability_stops_the_run_once_it_crosses_the_domain_in_a_frame) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_scene(dimensions, "", "params: {growth: 12}, " BALLS);
        run_until_stopped(40);
        CONTAINS(fx.error.message, "the heat solver's step is too long");
        double crossings = sqrt(2 * stats().kinetic_energy / stats().mass / dimensions) * frame;
        NEAR(crossings, 1.75, 0.75);
    }
}

TEST(blow_ups, the_scenes_own_drives_do_not_hide_one) {
    open_scene(2,
               "forces: [{type: turbulence, strength: 5}, {type: wind, velocity: [3, 0]}]\n"
               "colliders: [{shape: box, size: [0.4, 0.05], position: [0.5, 0.5], spin: 180}]",
               "params: {growth: 20}, sources: [{emit: point, position: [0.2, 0.8], rate: 120, "
               "speed: 2}]");
    run_until_stopped(60);
    CONTAINS(fx.error.message, "a collider is crushing");
}

TEST(blow_ups, the_likely_cause_is_named) {
    open_scene(2, "", "params: {growth: 40, substeps: 8}, " BALLS);
    run_until_stopped(20);
    CONTAINS(fx.error.message, "`substeps: 8` is too few");
    open_scene(2, "",
               "params: {growth: 40}, sources: [{fill: box, count: 9, mass: 1}, "
               "{fill: box, count: 9, mass: 500}]");
    run_until_stopped(20);
    CONTAINS(fx.error.message, "differ 500 to 1");
}

BACKEND_TEST(blow_ups, no_ruinous_frame_is_begun) {
    open_scene(2, "domain: {max: [1000, 1000]}", "params: {burst: 29000, onset: 0.04}, " BALLS);
    REQUIRE(run_until_stopped(9) <= 4);
    open_scene(2, WEIGHTLESS "domain: {max: [1000, 1000]}", "params: {burst: 1e6}, " STILL);
    REQUIRE(run_until_stopped(9) == 1);
}

// Each ends up crossing the domain several times in a frame.
BACKEND_TEST(blow_ups, a_solver_may_have_energy_of_its_own) {
    static const char *const drives[] = {"push: 1000", "push: 20000, onset: 0.21", "jerk: 3000",
                                         "burst: 500", "burst: 500, onset: 0.3"};
    for (size_t i = 0; i < 2 * SILT_COUNT(drives); i++) {
        open_scene(2, i % 2 ? "" : WEIGHTLESS,
                   test_format("params: {%s, substeps: 16}, " STILL, drives[i / 2]));
        step(40, frame);
        REQUIRE(stats().max_speed > 300);
    }
}

TEST(blow_ups, a_push_may_begin_at_any_moment) {
    open_scene(2, "", "params: {substeps: 16}, " STILL);
    saved_world start = save_world();
    for (int k = 0; k < 400; k++) {
        set_param("push", 1000 * pow(3, k % 5));
        set_param("onset", k * frame / 47);
        restore_world(start);
        step(16, frame);
    }
}

TEST(blow_ups, a_flock_stars_and_an_overlapping_start_go_on) {
    static const char *const groups[] = {
        "solver: boids, params: {speed: 200}, sources: [{fill: box, count: 30}]",
        "solver: nbody, mass: 1, params: {constant: 5}, sources: [{fill: sphere, radius: 0.4, "
        "count: 30}]",
        "solver: vfx, params: {repulsion: 1e6}, sources: [{fill: sphere, radius: 0.02, "
        "count: 30}]"};
    for (size_t i = 0; i < SILT_COUNT(groups); i++) {
        load_scene(test_format("dimensions: 2\n" WEIGHTLESS "groups: {a: {%s}}", groups[i]));
        step(12, frame);
        REQUIRE(stats().max_speed > 5);
    }
}

// The speed trebles in every frame, just as in an instability.
TEST(blow_ups, what_a_program_supplies_is_no_blow_up) {
    enum { BY_FORCE, BY_COLLIDER, BY_ADDING, BY_PARAMETER, WAYS };
    for (int way = 0; way < WAYS; way++) {
        open_scene(2, WEIGHTLESS "domain: {walls: periodic}", "params: {substeps: 4}, " STILL);
        silt_force_desc wind = silt_force_defaults();
        wind.strength = 200;
        silt_force *force = way == BY_FORCE ? silt_force_add(fx.world, &wind, NULL) : NULL;
        for (int k = 0; k < 9; k++) {
            float speed = powf(3, (float)k);
            silt_collider *bat = NULL;
            if (way == BY_FORCE) {
                wind.vector[0] = speed;
                OK(silt_force_set(force, &wind, &fx.error));
            } else if (way == BY_COLLIDER) {
                silt_collider_desc desc = silt_collider_defaults();
                desc.shape = SILT_SHAPE_PLANE;
                desc.motion.velocity[1] = speed;
                OK(bat = silt_collider_add(fx.world, &desc, &fx.error));
            } else if (way == BY_ADDING) {
                add_particles(1, (const float[3]){0.5F, 0.5F}, (const float[3]){speed}, 0.01F);
            } else {
                set_param("burst", speed);
            }
            step(1, frame);
            silt_collider_remove(bat);
        }
        step(2, frame);
        CHECK(stats().max_speed > 2000, "way %d gave %g m/s", way, stats().max_speed);
    }
}

BACKEND_TEST(blow_ups, a_resumed_run_stops_at_the_same_frame) {
    open_scene(2, "", "params: {growth: 12}, " BALLS);
    uint32_t last = run_until_stopped(40);
    REFUSED(silt_world_step(fx.world, frame, &fx.error), SILT_ERROR_UNSTABLE, "blew up");

    open_scene(2, "", "params: {growth: 12}, " BALLS);
    step((int)last - 1, frame);
    saved_world state = save_world();
    open_scene(2, "", "params: {growth: 12}, " BALLS);
    restore_world(state);
    REQUIRE(run_until_stopped(40) == last);

    open_scene(2, "", "params: {growth: 0}, " BALLS); // cured
    restore_world(state);
    step(5, frame);
}

TEST(blow_ups, a_group_may_go_unwatched) {
    open_scene(2, "", "watch_energy: false, params: {growth: 40, substeps: 8}, " BALLS);
    step(20, frame);
    silt_group_watch_energy(fx.group, true);
    run_until_stopped(30);
}
