// Worlds with a period, through the library.
#include "tests/support/harness.h"

#define FLAT "dimensions: 2\ngravity: [0, -1]\ndomain: {min: [-9, -9], max: [9, 9], walls: open}\n"
#define SPARKS(keys) "groups: {a: {solver: vfx, sources: [{" keys "}]}}\n"
#define STEADY "emit: point, rate: 50, speed: 1, lifetime: 0.2"

static double repeats_from(void) {
    double time = 0;
    OK(silt_world_repeats_from(fx.world, &time, &fx.error));
    return time;
}

static void check_same(particles a, particles b) {
    REQUIRE(a.count == b.count);
    REQUIRE(memcmp((const void *)a.x, (const void *)b.x, a.count * sizeof *a.x) == 0);
    REQUIRE(memcmp((const void *)a.v, (const void *)b.v, a.count * sizeof *a.v) == 0);
}

// Births fall on the borders of frames, and so do deaths.
SLOW_TEST(periods, every_kind_of_birth_and_force_repeats_to_the_bit) {
    load_scene(FLAT
               "period: 0.9\nfps: 30\n"
               "groups: {a: {solver: vfx, sources: [\n"
               " {emit: sphere, radius: 0.3, rate: 333.3, speed: [0, 1], lifetime: [0.2, 1.1]},\n"
               " {emit: point, rate: 15, speed: 1, lifetime: 0.5, start: 0.1, stop: 0.6},\n"
               " {emit: cone, bursts: [{time: 0, count: 7}], period: 0.3, lifetime: 0.3},\n"
               " {emit: nozzle, radius: 0.05, speed: 0.7, lifetime: 0.2},\n"
               " {emit: point, bursts: [{time: 0.2, count: 9}], speed: 1, lifetime: 1}]}}\n"
               "forces: [{type: turbulence, strength: 5, size: 0.3, frequency: 3},\n"
               " {type: wind, velocity: [2, 0], gusts: 0.5, size: 0.4}]");
    NEAR(repeats_from(), 1.1, 1e-6);
    step(34, 1.0 / 30);
    particles first[27];
    for (int frame = 0; frame < 27; frame++, step(1, 1.0 / 30)) {
        first[frame] = read_particles();
        REQUIRE(first[frame].count > 200);
    }
    saved_world state = save_world();
    step(5, 1.0 / 30);
    restore_world(state);
    step(validating() ? 27 * 40 : 0, 1.0 / 30);
    for (int frame = 0; frame < 27; frame++, step(1, 1.0 / 30)) {
        check_same(first[frame], read_particles());
    }
}

SLOW_TEST(periods, children_and_grandchildren_repeat) {
    load_scene("dimensions: 2\nperiod: 0.5\nfps: 20\ngroups:\n"
               " a: {solver: vfx, sources: [{emit: point, position: [0.5, 0.2], rate: 30, speed: "
               "2, lifetime: 0.3}]}\n"
               " b: {solver: vfx, sources: [{emit: particles, from: a, when: death, count: 5, "
               "speed: 1, lifetime: 0.2},\n"
               "  {emit: particles, from: a, when: hit, count: 2, speed: 1, lifetime: 0.1}]}\n"
               " c: {solver: vfx, sources: [{emit: particles, from: b, rate: 33, speed: 1, "
               "lifetime: 0.2}]}");
    NEAR(repeats_from(), 0.8, 1e-6);
    fx.group = silt_world_group(fx.world, 2);
    step(17, 0.05);
    particles first = read_particles();
    REQUIRE(first.count > 100);
    step(30, 0.05);
    check_same(first, read_particles());
    for (uint32_t i = 1; i < first.count; i++) {
        for (uint32_t j = 0; j < i; j++) {
            REQUIRE(first.v[i][0] != first.v[j][0] || first.v[i][0] == 0); // friction may stop it
        }
    }
}

#define SWING(a, b)                                                                                \
    "{loop: true, keyframes: [{time: 0, value: " a "}, {time: 0.2, value: " b                      \
    "}, {time: 0.4, value: " a "}]}"

TEST(periods, keyframes_that_fit_repeat_after_a_preroll) {
    load_scene(
        "dimensions: 2\ndomain: {min: [-9, -9], max: [9, 9], walls: open}\n"
        "period: 0.8\nfps: 10\npreroll: 0.3\ngravity: " SWING("[1, 0]", "[0, -2]") "\n" SPARKS(
            "emit: point, lifetime: 0.5, speed: " SWING("1", "2") ", position: " SWING(
                "[0, 0]", "[1, 0]") ", rate: {keyframes: [{time: 0, value: 50}, {time: 9, "
                                    "value: 900}]}") "forces: [{type: turbulence, "
                                                     "strength: " SWING(
                                                         "1", "9") ", "
                                                                   "frequency:"
                                                                   " " SWING("1", "3") "}]");
    NEAR(repeats_from(), 0.5, 1e-6);
    step(6, 0.1);
    particles first = read_particles();
    REQUIRE(first.count > 20);
    step(16, 0.1);
    particles again = read_particles();
    REQUIRE(again.count == first.count);
    for (uint32_t i = 0; i < first.count; i++) {
        NEAR(hypotf(again.x[i][0] - first.x[i][0], again.x[i][1] - first.x[i][1]), 0, 1e-5);
    }
}

// With no drag, a particle's change of velocity in one short step is the force at that time.
VALIDATION_TEST(periods, forces_stay_as_strong_and_do_not_leap_at_the_seam) {
    static const char *const forces[] = {
        "{type: turbulence, strength: 1, size: 0.5, frequency: 2}",
        "{type: wind, velocity: [1, 0], gusts: 0.9, size: 0.5, strength: 0.001}"};
    for (size_t f = 0; f < SILT_COUNT(forces); f++) {
        double power[2] = {0};
        for (int looped = 0; looped < 2; looped++) {
            load_scene(test_format("dimensions: 2\ngravity: [0, 0]\nperiod: %d\nforces: [%s]\n"
                                   "domain: {min: [-9, -9], max: [9, 9], walls: open}\n" SPARKS(
                                       "fill: box, count: 300, min: [-8, -8], max: [8, 8]"),
                                   2 * looped, forces[f]));
            particles start = read_particles();
            silt_values rest[] = {{"position", start.x}, {"velocity", start.v}};
            particles before = start;
            double seam = 0;
            double roughest = 0;
            for (int frame = 0; frame <= 40; frame++) {
                OK(silt_group_set_values(fx.group, start.count, rest, 2, &fx.error));
                step(1, 0.001);
                particles now = read_particles();
                seam = 0;
                for (uint32_t i = 0; i < now.count; i++) {
                    power[looped] += pow(now.v[i][0], 2) + pow(now.v[i][1], 2);
                    seam += pow(now.v[i][0] - before.v[i][0], 2);
                }
                roughest = frame > 0 && frame < 40 ? fmax(roughest, seam) : roughest;
                before = now;
                step(1, 0.049);
            }
            CHECK(!looped || (seam > 0 && seam <= roughest), "%g against %g", seam, roughest);
        }
        NEAR(sqrt(power[1] / power[0]), 1, 0.2);
    }
}

TEST(periods, a_slow_stream_keeps_an_even_beat) {
    load_scene(FLAT "period: 1.2\n" SPARKS("emit: point, rate: 3, lifetime: 9"));
    step(36, 0.1);
    particles drops = read_particles();
    REQUIRE(drops.count == 12);
    for (uint32_t i = 1; i < drops.count; i++) {
        NEAR(drops.v[i][1] - drops.v[i - 1][1], 0.3, 1e-4);
    }
}

TEST(periods, a_world_says_why_it_will_not_repeat) {
    static const char *const cases[][2] = {
        {SPARKS(STEADY ", spin: 720") "colliders: [{shape: circle, spin: 7, position: [5, 5]}]",
         NULL},
        {SPARKS(STEADY ", loop: true, keyframes: [{time: 0, position: [0, 0]}, "
                       "{time: 0.25, position: [1, 0]}]"),
         NULL},
        {SPARKS(STEADY ", loop: true, keyframes: [{time: 0, position: [0, 0]}, "
                       "{time: 0.3, position: [1, 0]}]"),
         "emitter of group 'a' moves"},
        {SPARKS(STEADY ", keyframes: [{time: 0, position: [0, 0]}, {time: 0.5, position: [1, 0]}]"),
         "emitter of group 'a' moves"},
        {SPARKS(STEADY) "forces: [{type: drag, strength: " SWING("0", "1") "}]",
         "`strength` do not repeat"},
        {SPARKS(STEADY) "forces: [{type: drag, start: 0.2}]", "starts or stops"},
        {"groups: {a: {solver: vfx, params: {attraction: {loop: true, keyframes: [{time: 0, value: "
         "0}, {time: 0.5, value: 1}]}}, sources: [{" STEADY "}]}}",
         "`attraction`"},
        {SPARKS(STEADY "}, {emit: particles, from: a, when: hit, lifetime: 1"),
         "chain with no end"},
        {SPARKS("emit: point, rate: 5"), "no `lifetime`"},
        {SPARKS("fill: box, count: 3"), "not from an emitter"},
        {SPARKS(STEADY) "colliders: {b: {shape: circle, mass: 1}}", "'b' is dynamic"},
        {SPARKS(STEADY) "colliders: {b: {shape: box, spin: 100}}", "'b' moves"},
        {"groups: {a: {solver: vfx, params: {repulsion: 1}, sources: [{" STEADY "}]}}",
         "`repulsion`"},
        {"groups: {a: {solver: elastic, sources: [{" STEADY "}]}}", "act on each other"},
    };
    double time = 0;
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        load_scene(test_format(FLAT "period: 0.5\n%s", cases[i][0]));
        if (cases[i][1]) {
            REFUSED(silt_world_repeats_from(fx.world, &time, &fx.error), SILT_ERROR_UNSUPPORTED,
                    cases[i][1]);
        } else {
            NEAR(repeats_from(), 0.2, 1e-6);
        }
    }
    load_scene(FLAT SPARKS(STEADY ", stop: 2"));
    REFUSED(silt_world_repeats_from(fx.world, &time, &fx.error), SILT_ERROR_UNSUPPORTED,
            "no period");
    REFUSED(silt_world_set_period(fx.world, NAN, 0, &fx.error), SILT_ERROR_INPUT, "a period must");
    OK(silt_world_set_period(fx.world, 0.5, 3, &fx.error));
    REFUSED(silt_world_repeats_from(fx.world, &time, &fx.error), SILT_ERROR_UNSUPPORTED,
            "makes no particles");
    step(1, 0.1);
    OK(silt_world_set_period(fx.world, 0.5, 0, &fx.error));
    NEAR(repeats_from(), 0.7, 1e-6);
    REFUSED(try_scene(FLAT "period: -1\n" SPARKS(STEADY)), SILT_ERROR_INPUT, "period");
}

TEST(periods, a_mesh_repeats_if_its_poses_fit) {
    static const float poses[] = {0, 0, 1, 0, 0, 1, 0, 0, 2, 0, 0, 2};
    silt_mesh *rest = silt_mesh_create_polygon(poses, 3, &fx.error);
    silt_poses_desc pulse = {sizeof pulse, 2, poses, 5, true};
    silt_collider_desc desc = silt_collider_defaults();
    desc.shape = SILT_SHAPE_MESH;
    desc.mesh = silt_mesh_create_animated(rest, &pulse, &fx.error);
    load_scene(FLAT "period: 0.8\n" SPARKS(STEADY));
    OK(desc.mesh && silt_collider_add(fx.world, &desc, &fx.error));
    NEAR(repeats_from(), 0.2, 1e-6);
    OK(silt_world_set_period(fx.world, 1, 0, &fx.error));
    REFUSED(silt_world_repeats_from(fx.world, &(double){0}, &fx.error), SILT_ERROR_UNSUPPORTED,
            "deforms in a way that does not repeat");
    silt_mesh_destroy(desc.mesh);
    silt_mesh_destroy(rest);
}
