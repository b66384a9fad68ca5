// Pins, on grains that do not touch, whose paths are known exactly.
#include "tests/support/harness.h"

static bool try_pins(const char *solver, const char *pins) {
    return try_scene(test_format(
        "dimensions: 2\ndomain: {min: [-4, -9], max: [5, 5]}\ngravity: [0, -10]\n"
        "colliders: {hand: {shape: sphere, radius: 0.1, position: [0, 2], velocity: [1, 0], "
        "spin: 90, groups: b}}\ngroups:\n  a: {solver: %s, radius: 0.05, sources: [{file: '%s'}],\n"
        "    pins: %s}\n  b: {solver: vfx}",
        solver, write_scratch("three.csv", "x,y\n0,0\n1,0\n2,0\n"), pins));
}

static const char three_pins[] =
    "[{min: [-1, -1], max: [1, 0], release: 0.5}, {min: [0, 0], max: [0, 0]}, "
    "{min: [2, 0], max: [2, 0], follow: hand}]";

BACKEND_TEST(pins, hold_let_go_and_follow) {
    OK(try_pins("pbd", three_pins));
    step(10, 0.1);
    particles end = read_particles();
    REQUIRE(end.x[0][0] == 0 && end.x[0][1] == 0);
    NEAR(end.v[1][1], -5, 0.1);
    NEAR(end.x[2][0], 1 + 2, 1e-4);
    NEAR(end.x[2][1], 2 + 2, 1e-4);

    silt_collider_remove(silt_world_collider(fx.world, 0));
    step(2, 0.1);
    REQUIRE(read_particles().v[2][1] < -1);
}

TEST(pins, go_on_from_a_checkpoint_and_under_another_solver) {
    OK(try_pins("pbd", three_pins));
    step(3, 0.1);
    saved_world state = save_world();
    step(4, 0.1);
    particles first = read_particles();
    for (int afresh = 0; afresh < 2; afresh++) {
        OK(!afresh || try_pins("pbd", three_pins));
        restore_world(state);
        step(4, 0.1);
        particles again = read_particles();
        for (size_t n = 0; n < 9; n++) {
            REQUIRE(again.x[n / 3][n % 3] == first.x[n / 3][n % 3]);
        }
    }
    OK(silt_group_set_solver(fx.group, silt_registry_find(fx.registry, "vfx", &fx.error),
                             &fx.error));
    step(1, 0.1);
    REQUIRE(read_particles().x[0][1] < 0);
}

TEST(pins, that_cannot_hold_are_refused_with_their_line) {
    static const char *const cases[][3] = {
        {"vfx", "[{min: [0, 0], max: [1, 1]}]", "takes no pins"},
        {"pbd", "[{min: [0, 1], max: [1, 2]}]", "no particle of group 'a'"},
        {"pbd", "[{min: [1, 1], max: [0, 0]}]", "at or below"},
        {"pbd", "[{min: [0, 0]}]", "`min` and `max`"},
        {"pbd", "[{min: [0, 0], max: [1, 1], release: -1}]", "release"},
        {"pbd", "[{min: [0, 0], max: [1, 1], follow: foot}]", "no collider 'foot'"},
        {"pbd", "{min: [0, 0], max: [1, 1]}", "list"}};
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        REFUSED(try_pins(cases[k][0], cases[k][1]), SILT_ERROR_INPUT, cases[k][2]);
        CONTAINS(fx.error.message, ":7:");
    }
}
