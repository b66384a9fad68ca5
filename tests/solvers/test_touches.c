// Friction and restitution between groups that no solver couples, and the scene's `touches`.
#include "pairs.h"

#define BALL(name, keys, source)                                                                   \
    "  " name ": {solver: vfx, radius: 0.05, " keys ", sources: [{fill: box, count: 1, " source    \
    "}]}\n"

static void collide(const char *options) {
    load_scene(test_format("dimensions: 2\ngravity: [0, 0]\ngroups:\n"
                           "  a: {solver: vfx, touches: %s}\n  b: {solver: vfx, touches: a}",
                           options));
    for (size_t g = 0; g < 2; g++) {
        const float x[3] = {g ? 0.599F : 0.5F, 0.5F};
        const float v[3] = {g ? 0 : 1, g ? 0 : 1};
        OK(silt_group_add(silt_world_group(fx.world, g), 1,
                          (silt_values[]){{"position", x},
                                          {"velocity", v},
                                          {"radius", &(float){0.05F}},
                                          {"mass", &(float){g ? 3 : 1}}},
                          4, &fx.error));
    }
    step(1, 0.001);
}

// The reduced mass is 3/4, and the second ball's is 3.
SLOW_GPU_TEST(physics, touching_groups_bounce_and_rub_as_they_are_told) {
    static const struct {
        const char *options;
        double normal, tangential; // impulses, over the reduced mass
    } cases[] = {{"b", 1, 0},
                 {"{group: b, restitution: 0.6}", 1.6, 0},
                 {"[{group: b, friction: 0.25, restitution: 1}]", 2, 0.5},
                 {"{group: b, friction: 5}", 1, 1}};
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        collide(cases[k].options);
        NEAR(mean_of(1, "vx"), cases[k].normal / 4, 1e-5);
        NEAR(mean_of(1, "vy"), cases[k].tangential / 4, 1e-5);
        NEAR(stats_of(0).momentum[0] + stats_of(1).momentum[0], 1, 1e-6);
        NEAR(stats_of(0).momentum[1] + stats_of(1).momentum[1], 1, 1e-6);
    }
}

// On a ball so large that it is all but flat, under gravity that is tilted by atan(0.3).
VALIDATION_TEST(physics, friction_between_groups_holds_a_grain_on_a_slope_or_slows_it) {
    for (int holds = 0; holds < 2; holds++) {
        load_scene(test_format(
            "dimensions: 2\ngravity: [3, -10]\ndomain: {min: [-30, -60], max: [30, 30]}\ngroups:\n"
            "  a: {solver: pbd, params: {settling: 0}, touches: {group: b, friction: %g}}\n  b: "
            "{solver: pbd}",
            holds ? 0.4 : 0.1));
        add_particles(1, (const float[3]){0, 0.1F}, NULL, 0.1F);
        OK(silt_group_add(silt_world_group(fx.world, 1), 1,
                          (silt_values[]){{"position", (const float[3]){0, -20}},
                                          {"radius", &(float){20}},
                                          {"pinned", &(int32_t){1}}},
                          3, &fx.error));
        run_seconds(0.5);
        NEAR(mean_of(0, "x"), holds ? 0 : 0.5 * (3 - 0.1 * 10) * 0.25, holds ? 1e-3 : 0.015);
    }
}

TEST(scenes, mistakes_in_touches_are_named) {
    static const char *const cases[][3] = {
        {"{friction: 1}", "a", "the name of a `group`"},
        {"{group: c}", "a", "there is no group 'c'"},
        {"{group: b, bounce: 1}", "a", "restitution"},
        {"{group: b, restitution: 2}", "a", "restitution"},
        {"{group: b, friction: -1}", "a", "friction"},
        {"{group: b, friction: 1}", "{group: a, friction: 2}", "told twice"},
        {"[{group: b, friction: 1}, {group: b, restitution: 1}]", "a", "told twice"},
    };
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        REFUSED(try_scene(test_format(
                    "groups: {a: {solver: vfx, touches: %s}, b: {solver: vfx, touches: %s}}",
                    cases[k][0], cases[k][1])),
                SILT_ERROR_INPUT, cases[k][2]);
    }
    load_scene(
        "dimensions: 2\ngroups:\n" BALL("a", "touches: {group: b, immersed: true}", "max: [1, 0.5]")
            BALL("b", "mass: 1", "min: [0, 0.5]"));
    REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_INPUT, "neither the vfx solver");
}
