// The elastic solver under load: unequal masses, mixed piles, and energy under gravity.
#include "grains.h"

static const double diameter = 0.02;

// `lights` discs of unit mass stand in a line from a wall at y = 0, with a heavy one `gap` above.
static void stack(int lights, float ratio, double gap, float speed, float gravity) {
    silt_world_desc world = silt_world_defaults();
    world.dimensions = 2;
    world.gravity[1] = -gravity;
    make_world(&world, NULL);
    for (int i = 0; i <= lights; i++) {
        bool top = i == lights;
        const float x[3] = {0.5F, (float)((i + 0.5) * diameter + (top ? gap : 0))};
        const float v[3] = {0, top ? -speed : 0};
        const float radius = (float)(diameter / 2);
        const float mass = top ? ratio : 1;
        const silt_values values[] = {
            {"position", x}, {"velocity", v}, {"radius", &radius}, {"mass", &mass}};
        OK(silt_group_add(fx.group, 1, values, SILT_COUNT(values), &fx.error));
    }
}

// How far, in diameters, the top disc ever gets below where it would rest.
static double deepest_sinking(int frames) {
    double deepest = 0;
    for (int frame = 0; frame < frames; frame++) {
        step(1, 1.0 / 60);
        particles p = read_particles();
        deepest = fmax(deepest, p.count - 0.5 - p.x[p.count - 1][1] / diameter);
    }
    return deepest;
}

GPU_TEST(physics, a_heavy_disc_rests_on_a_light_one_at_a_wall) {
    static const float ratios[] = {30, 1000};
    for (size_t i = 0; i < SILT_COUNT(ratios); i++) {
        stack(1, ratios[i], 0, 0, 9.81F);
        NEAR(deepest_sinking(20), 0, 0.002);
        NEAR(stats().max_speed, 0, 0.02);
    }
}

GPU_TEST(physics, a_heavy_disc_rebounds_from_a_light_one_at_a_wall) {
    stack(1, 100, 0.01, 1, 0);
    NEAR(deepest_sinking(5), 0, 0.002);
    NEAR(read_particles().v[1][1], 0.8, 1e-5); // as from the wall itself
}

BACKEND_TEST(physics, a_column_of_light_discs_carries_a_heavy_one) {
    static const float ratios[] = {30, 100, 1000};
    for (size_t i = 0; i < (validating() ? 3U : 2U); i++) {
        stack(3, ratios[i], 0, 0, 9.81F);
        double sunk = deepest_sinking(validating() ? 120 : 30);
        report("mass ratio %g: sinks at most %.3f of a diameter", (double)ratios[i], sunk);
        NEAR(sunk / 3, 0, 0.15); // at each contact
    }
}

static void check_pile(const char *grains, int count, double height) {
    load_scene(test_format("dimensions: 2\ndomain: {max: [0.3, 2]}\ngroups: {a: {solver: elastic, "
                           "%s, sources: [{fill: box, max: [0.3, %g], count: %d}]}}",
                           grains, height, count));
    step(validating() ? 120 : 40, 1.0 / 60);
    double mean = 0;
    for (int frame = 0; frame < 5; frame++) {
        step(1, 1.0 / 60);
        double now = 0;
        OK(silt_group_figure(fx.group, &(silt_figure){"mean", "overlap", SILT_MEAN}, &now,
                             &fx.error));
        mean += now / 5;
    }
    report("%s: mean overlap %.3f, rms speed %.3f m/s, %u substeps", grains, mean, rms_speed(),
           stats().substeps);
    NEAR(mean, 0, 0.025);
    NEAR(rms_speed(), 0, 0.05); // grains are still finding their places
}

SLOW_TEST(physics, a_pile_of_radii_three_to_one_keeps_its_overlaps_small) {
    check_pile("radius: [0.005, 0.015]", 120, 0.2);
}

BACKEND_TEST(physics, a_pile_of_radii_ten_to_one_keeps_its_overlaps_small) {
    check_pile("radius: [0.002, 0.02]", 80, 0.2);
}

SLOW_TEST(physics, a_pile_of_unequal_masses_keeps_its_overlaps_small) {
    check_pile("radius: [0.009, 0.011], mass: [0.01, 1]", 90, 0.15);
}

static void check_energy(double height, double spread, double tolerance) {
    load_scene(test_format("dimensions: 2\ndomain: {max: [0.4, 1]}\ngroups: {a: {solver: elastic, "
                           "params: {restitution: 1}, sources: [{fill: box, max: [0.4, %g], "
                           "count: 200, velocity_spread: %g}]}}",
                           height, spread));
    double start = stats().kinetic_energy + stats().potential_energy;
    int seconds = validating() ? 10 : 2;
    step(60 * seconds, 1.0 / 60);
    double gain = (stats().kinetic_energy + stats().potential_energy) / start - 1;
    report("energy changes by %+.3f%% in %d s", 100 * gain, seconds);
    NEAR(gain, 0, tolerance * seconds);
}

SLOW_TEST(physics, a_lively_crowd_keeps_its_energy_under_gravity) {
    check_energy(0.3, 0.5, 2e-4);
}

SLOW_TEST(physics, a_barely_moving_crowd_keeps_its_energy_under_gravity) {
    check_energy(0.22, 0.05, 6e-4);
}

// Returns the most that the energy rises in a frame, as a share.
static double worst_gain(int frames) {
    double worst = -INFINITY;
    double before = stats().kinetic_energy + stats().potential_energy;
    for (int frame = 1; frame <= frames; frame++) {
        step(1, 1.0 / 60);
        double now = stats().kinetic_energy + stats().potential_energy;
        CHECK(now / before - 1 <= 1e-3, "frame %d gains %.3f%%", frame, 100 * (now / before - 1));
        worst = fmax(worst, now / before - 1);
        before = now;
    }
    return worst;
}

static void drop_balls(const char *world, double restitution, const char *balls) {
    load_scene(test_format("%s\ngroups: {a: {solver: elastic, params: {restitution: %g}, %s}}",
                           world, restitution, balls));
}

SLOW_TEST(physics, a_pile_gains_no_energy_as_it_forms) {
    drop_balls("dimensions: 2", 0.8, "sources: [{fill: box, min: [0.2, 0.3], max: [0.8, 0.7]}]");
    report("the worst frame gains %.3f%%", 100 * worst_gain(validating() ? 300 : 24));
}

SLOW_TEST(physics, no_inelastic_pile_gains_energy) {
    static const char *const piles[][2] = {
        {"dimensions: 2",
         "radius: 0.1, sources: [{fill: box, min: [0.2, 0.1], max: [0.8, 0.5], speed: 0.2}]"},
        {"domain: {max: [0.2, 1, 0.2]}",
         "radius: 0.025, sources: [{fill: box, max: [0.2, 0.4, 0.2], count: 60, speed: 2}]"},
        {"dimensions: 2\ncolliders: [{shape: circle, container: true, position: [0.5, 0.5]}]",
         "radius: 0.03, mass: [0.1, 1], sources: [{fill: sphere, radius: 0.3}]"},
        {"dimensions: 2\ndomain: {max: [0.02, 0.1]}",
         "radius: [0.0007, 0.001], sources: [{fill: box, max: [0.02, 0.04], count: 150}]"}};
    static const double restitutions[] = {0.9, 0, 0.5, 0.99};
    double worst = 0;
    for (size_t i = 0; i < (validating() ? SILT_COUNT(piles) : 2); i++) {
        for (size_t k = 0; k < (validating() ? SILT_COUNT(restitutions) : 2); k++) {
            drop_balls(piles[i][0], restitutions[k], piles[i][1]);
            worst = fmax(worst, worst_gain(validating() || i == 0 ? 240 : 40));
        }
    }
    report("the worst frame gains %.3f%%", 100 * worst);
}

// Energy could also be kept down by leaving the pile crushed. Random packings fill about 0.84.
SLOW_TEST(physics, a_column_that_lands_hard_keeps_its_height) {
    drop_balls("dimensions: 2\ndomain: {max: [0.2, 2]}", 0.5,
               "radius: [0.009, 0.011], sources: [{fill: box, min: [0, 0.1], max: [0.2, 0.7], "
               "count: 200, velocity: [0, -4]}]");
    worst_gain(30);
    NEAR(pile_depth() / (200 * M_PI * 1e-4 / (0.84 * 0.2)), 1, 0.08);
}

SLOW_TEST(physics, a_pile_rises_on_a_lift_and_out_of_an_overfull_start) {
    const char *balls = "radius: [0.009, 0.011], sources: [{fill: box, max: [0.2, %g], count: 80}]";
    double depth = 80 * M_PI * 1e-4 / (0.84 * 0.2);
    drop_balls("dimensions: 2\ndomain: {max: [0.2, 2]}", 0.8, test_format(balls, 0.07));
    run_for(0.75);
    NEAR(pile_depth() / depth, 1, 0.1);
    drop_balls("dimensions: 2\ndomain: {max: [0.2, 2]}\n"
               "colliders: [{shape: plane, velocity: [0, 0.3]}]",
               0.8, test_format(balls, 0.2));
    run_for(1);
    NEAR((pile_depth() - 2 * 0.3) / depth, 1, 0.1);
}
