// The pbd solver with a few grains, where the answer is known exactly.
#include "grains.h"

static void open_scene(const char *world, const char *params, const char *sources) {
    load_scene(test_format("%s\ngroups: {a: {solver: pbd, params: {%s}, sources: [%s]}}", world,
                           params, sources));
}

static const char *const weightless =
    "gravity: [0, 0, 0]\ndomain: {min: [-1, -1, -1], max: [1, 1, 1]}";

GPU_TEST(physics, overlapping_grains_part_by_inverse_mass) {
    const float x[6][3] = {{0}, {0.012F}, {0, 0.1F}, {0.012F, 0.1F}, {0, 0.2F}, {0.012F, 0.2F}};
    const float radii[6] = {0.01F, 0.01F, 0.01F, 0.01F, 0.01F, 0.01F};
    const float masses[6] = {1, 1, 1, 10, 1, 1000};
    open_scene(weightless, "", "");
    OK(silt_group_add(fx.group, 6,
                      (silt_values[]){{"position", x}, {"radius", radii}, {"mass", masses}}, 3,
                      &fx.error));
    run_for(0.1);
    particles p = read_particles();
    for (int i = 0; i < 6; i += 2) {
        double light = -p.x[i][0];
        double heavy = (double)p.x[i + 1][0] - x[i + 1][0];
        double centre = (heavy * masses[i + 1] - light) / (1 + masses[i + 1]);
        NEAR(light / heavy / masses[i + 1], 1, 5e-3);
        NEAR(centre, 0, 2e-8);
        NEAR(light + heavy, 0.009, 0.00101);
        report("1:%g parts as 1:%.5g, and its centre moves %.1e m", masses[i + 1], light / heavy,
               centre);
    }
}

BACKEND_TEST(physics, grains_at_one_place_part_gently_and_repeatably) {
    particles runs[2];
    for (int run = 0; run < 2; run++) {
        open_scene(weightless, "", "");
        add_particles(20, (const float[20][3]){{0}}, NULL, 0.01F);
        for (int frame = 0; frame < 90; frame++) {
            step(1, 1.0 / 60);
            NEAR(stats().max_speed, 0, 0.2);
        }
        runs[run] = read_particles();
    }
    NEAR(mean_overlap(9), 0, 0.005);
    NEAR(furthest_moved(runs[0], runs[1], 9), 0, 0);
}

// Twice as many as fit, at random. Falling from the top of the heap would give 2 m/s.
SLOW_TEST(physics, a_start_full_of_overlaps_does_not_explode) {
    float x[250][3] = {{0}};
    for (int i = 0; i < 250; i++) {
        x[i][0] = (float)test_random(0.01, 0.29);
        x[i][1] = (float)test_random(0.01, 0.15);
    }
    open_scene("dimensions: 2\ndomain: {max: [0.3, 2]}", "", "");
    add_particles(250, x, NULL, 0.01F);
    double fastest = 0;
    for (int frame = 0; frame < 90; frame++) {
        step(1, 1.0 / 60);
        fastest = fmax(fastest, stats().max_speed);
        NEAR(stats().max_position[1], 0, 0.45);
    }
    report("fastest %.2f m/s, mean overlap %.4f", fastest, mean_overlap(9));
    NEAR(fastest, 0, 1.5);
    NEAR(mean_overlap(9), 0, 0.02);
}

// A grain rests on top of a large pinned one, and is pulled sideways ever harder.
SLOW_TEST(physics, a_grain_holds_on_another_up_to_static_friction) {
    open_scene("domain: {min: [-1, -1, -1], max: [1, 1, 1]}",
               "friction: 0.3, static_friction: 0.5, iterations: 2",
               "{fill: box, min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1], particle_radius: 0.1, "
               "pinned: 1}");
    add_particles(1, (const float[]){0, 0.11F, 0}, NULL, 0.01F);
    silt_force_desc pull = silt_force_defaults();
    pull.kind = SILT_FORCE_ATTRACTOR;
    pull.position[0] = pull.position[2] = 1e4F;
    silt_force *force = silt_force_add(fx.world, &pull, &fx.error);
    for (int percent = 2; percent <= 52; percent += 2) {
        REQUIRE(percent > 48 || fabsf(read_particles().x[1][0]) < 2e-4);
        pull.strength = 0.0981F * (float)percent;
        OK(silt_force_set(force, &pull, &fx.error));
        run_for(percent == 46 ? 1 : 0.1);
    }
    particles p = read_particles();
    NEAR(hypotf(p.x[0][0], p.x[0][1]), 0, 1e-7);
    REQUIRE(p.x[1][0] > 0.005);
}

// A grain hangs from a pinned one if the cohesion over its cross-section exceeds its weight.
BACKEND_TEST(physics, cohesion_holds_up_to_its_strength) {
    double enough = 2600 * 9.81 * 4 / 3 * 0.01;
    for (int strong = 0; strong < 2; strong++) {
        open_scene("", test_format("cohesion: %g", enough * (strong ? 1.05 : 0.95)),
                   "{fill: box, min: [0.5, 0.5, 0.5], max: [0.52, 0.52, 0.52], pinned: 1}");
        add_particles(1, (const float[]){0.51F, 0.49F, 0.51F}, NULL, 0.01F);
        run_for(0.75);
        NEAR(read_particles().x[1][1], strong ? 0.49 : 0.01, 5e-4);
    }
}

SLOW_TEST(physics, grains_press_on_their_support_with_their_weight_and_fall_when_it_goes) {
    open_scene(
        "dimensions: 2\ndomain: {max: [0.4, 3], walls: [periodic, closed]}\n"
        "colliders: {shelf: {shape: box, position: [0.2, 1.95], size: [1, 0.1], measure: true}}",
        "",
        "{fill: box, min: [0, 2], max: [0.4, 2.12], count: 80, particle_radius: [0.007, 0.01]}");
    run_for(1.5);
    silt_collider *shelf = silt_world_collider(fx.world, 0);
    silt_stats rest = stats();
    NEAR(-60 * silt_collider_get_state(shelf)->impulse[1] / (9.81 * rest.mass), 1, 0.01);
    silt_collider_remove(shelf);
    run_for(0.5);
    NEAR((rest.potential_energy - stats().potential_energy) / (9.81 * rest.mass), 9.81 / 8, 0.02);
}

TEST(physics, another_group_cannot_move_pinned_grains) {
    load_scene(
        "dimensions: 2\ngroups: {b: {solver: vfx, radius: 0.05, touches: a, sources: [{fill: box, "
        "min: [0.45, 0.5], max: [0.55, 0.6]}]},"
        "a: {solver: pbd, sources: [{fill: box, min: [0, 0.3], max: [1, 0.32], pinned: 1}]}}");
    run_for(0.7);
    NEAR(stats().min_position[1], 0.369, 0.002);
    fx.group = silt_world_group(fx.world, 1);
    NEAR(stats().min_position[1], 0.31, 1e-7);
}
