// Phases of unlike density in both liquids, which part by forces alone.
#include "liquid_experiments.h"

// Over the particles that are lighter than water.
typedef struct heights {
    double least, mean, most;
} heights;

static heights light_phase(void) {
    particles p = read_particles();
    const float *density = silt_snapshot_field(p.snapshot, "rest_density");
    heights found = {INFINITY, 0, -INFINITY};
    int count = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        if (density[i] < 900) {
            double y = p.x[i][1];
            found = (heights){fmin(found.least, y), found.mean + y, fmax(found.most, y)};
            count++;
        }
    }
    found.mean /= count;
    return found;
}

BACKEND_TEST(physics, oil_released_beneath_water_ends_on_top) {
    LIQUIDS_IN_TURN (solver, 1) {
        open_tank(
            *solver, 0.24, validating() ? 0.003 : 0.0075, "", "",
            "{fill: box, max: [0.12, 0.12], density: 700, viscosity: 0.05, color: '#e0a020'}, "
            "{fill: box, min: [0.12, 0], max: [0.24, 0.12]},"
            "{fill: box, min: [0, 0.12], max: [0.24, 0.24]}");
        run_for(validating() ? 6 : 2.5);
        REQUIRE(*(const uint32_t *)silt_snapshot_field(read_particles().snapshot, "color") ==
                0x01e0a020);
        double height = light_phase().mean;
        report("%s: the oil's mean height goes from 0.06 to %.3f m; a flat layer on top has 0.21",
               *solver, height);
        REQUIRE(height > (validating() ? 0.195 : 0.18)); // mixed evenly, it would have 0.12
    }
}

// Only stranded particles trade places, so a flat layer has to wait for its instability to grow.
TEST(physics, unmixing_does_not_dissolve_a_layer_of_oil_upwards) {
    open_tank("sph", 0.24, 0.005, "", "unmixing: 1",
              "{fill: box, max: [0.24, 0.06], density: 800}, {fill: box, min: [0, 0.06], max: "
              "[0.24, 0.16]}");
    run_for(0.3);
    NEAR(light_phase().most, 0, 0.065);
}

SLOW_TEST(physics, unmixing_takes_nothing_through_a_thin_shelf) {
    open_tank("sph", 0.12, 0.004,
              "colliders: [{shape: box, size: [0.4, 0.0002], position: [0.1, 0.032]}]",
              "unmixing: 5",
              "{fill: box, max: [0.12, 0.024]}, {fill: box, min: [0, 0.032], max: [0.12, 0.064]},"
              "{fill: box, min: [0.04, 0.024], max: [0.08, 0.032], density: 700},"
              "{fill: box, min: [0, 0.024], max: [0.04, 0.032]},"
              "{fill: box, min: [0.08, 0.024], max: [0.12, 0.032]}");
    run_for(0.6);
    NEAR(light_phase().most, 0.028, 0.004);
}

BACKEND_TEST(physics, air_stays_at_rest_on_water) {
    LIQUIDS_IN_TURN (solver, 1) {
        open_tank(
            *solver, 0.096, 0.004, "", "",
            "{fill: box, max: [0.096, 0.048]}, {fill: box, min: [0, 0.048], max: [0.096, 0.096], "
            "density: 1}");
        run_for(validating() ? 5 : 1.6);
        double scale = sqrt(9.81 * 0.048);
        report("%s: rms speed %.2f%% of sqrt(g H), and at most %.3f m/s", *solver,
               100 * rms_speed() / scale, stats().max_speed);
        NEAR(rms_speed() / scale, 0, 0.01);
        NEAR(stats().max_speed / scale, 0, 0.1);
        NEAR(light_phase().least, 0.052, 0.004);
        NEAR(light_phase().mean, 0.072, 0.004);
    }
}

// Collins 1965: a plane bubble rises at 0.5 sqrt(g R). R, the radius of its cap, is near its own,
// a.
BACKEND_TEST(physics, a_bubble_rises) {
    LIQUIDS_IN_TURN (solver, 1) {
        open_tank(*solver, 0.16, validating() ? 0.002 : 0.005, "", "",
                  "{fill: box, max: [0.16, 0.02]}, {fill: box, min: [0, 0.06], max: [0.16, 0.18]},"
                  "{fill: box, min: [0.06, 0.02], max: [0.1, 0.06], density: 1},"
                  "{fill: box, min: [0, 0.02], max: [0.06, 0.06]},"
                  "{fill: box, min: [0.1, 0.02], max: [0.16, 0.06]}");
        run_for(0.1);
        double before = light_phase().mean;
        run_for(0.2);
        double froude = (light_phase().mean - before) / 0.2 / sqrt(9.81 * 0.04 / sqrt(M_PI));
        report("%s: it rises at %.2f sqrt(g a)", *solver, froude);
        NEAR(froude, 0.5, 0.25);
        NEAR(stats().max_speed, 0, 2);
    }
}
