// The flip solver against theory and experiment. Its viscosity, bodies and surface tension are
// tested beside sph's. `make validate` runs the long forms.
#include "liquid_experiments.h"

static double figure(const char *name) {
    const silt_figure *row = NULL;
    double value = NAN;
    for (size_t i = 0; (row = silt_solver_figure(silt_group_solver(fx.group), i)); i++) {
        if (strcmp(row->name, name) == 0) {
            OK(silt_group_figure(fx.group, row, &value, &fx.error));
        }
    }
    return value;
}

// Steps at 30 frames a second, and holds every pressure solve to the default tolerance.
static void run_within_tolerance(double seconds) {
    double worst = 0;
    for (int frame = 0; frame < (int)lround(30 * seconds); frame++) {
        step(1, 1.0 / 30);
        worst = fmax(worst, figure("residual"));
    }
    report("the worst residual is %.4f", worst);
    CHECK(worst <= 0.02, "the pressure solve left %g", worst);
}

// The centre of mass rises as the volume grows.
static void check_stays_still(const char *name, double depth, double floor) {
    double before = mean_of("y") - floor;
    uint32_t count = stats().count;
    run_within_tolerance(validating() ? 30 : 1);
    double swelling = (mean_of("y") - floor) / before - 1;
    double speed = rms_speed() / sqrt(9.81 * depth);
    double pressure = mean_of("pressure") / (9810 * (depth - before));
    report("%s: volume %+.2f%%, rms speed %.3f%% of sqrt(g H), pressure %.3f of rho g h", name,
           100 * swelling, 100 * speed, pressure);
    REQUIRE(stats().count == count);
    NEAR(swelling, 0, 0.02);
    NEAR(speed, 0, 0.01);
    NEAR(pressure, 1, 0.05);
}

GPU_TEST(physics, flip_keeps_still_water_still) {
    open_tank("flip", 0.4, 0.005, "", "", "{fill: box, max: [0.4, 0.31]}");
    check_stays_still("2D", 0.31, 0);
}

VALIDATION_TEST(physics, flip_keeps_still_water_still_round_solids) {
    load_scene("domain: {max: [0.5, 1, 0.3]}\ngroups: {a: {solver: flip, sources: [{fill: box, "
               "max: [0.5, 0.48, 0.3]}]}}");
    check_stays_still("3D", 0.48, 0);
    open_tank("flip", 0.6, 0.005,
              "colliders: [{shape: circle, radius: 0.083, position: [0.15, 0.12]}, "
              "{shape: box, size: [0.2, 0.07], position: [0.43, 0.14], rotation: 25}]",
              "", "{fill: box, max: [0.6, 0.4]}");
    run_for(3); // the fill leaves gaps beside curves
    check_stays_still("2D, with obstacles", stats().max_position[1] + 0.005, 0);

    write_scratch("tank.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                  "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 4 1 5 8\n");
    load_scene(
        "domain: {walls: open}\ncolliders: [{shape: mesh, file: tank.obj, position: [0.21, "
        "0.21, 0.21], scale: [0.36, 0.7, 0.36]}]\ngroups: {a: {solver: flip, sources: [{fill: "
        "box, min: [0.21, 0.21, 0.21], max: [0.5701, 0.6101, 0.5701]}]}}");
    check_stays_still("3D, in a thin open mesh", 0.4, 0.21);
}

// A splash leaves particles in disorder, which is what changes the volume.
SLOW_TEST(physics, flip_has_its_volume_after_a_splash) {
    open_tank("flip", 0.8, 0.005, "", "", "{fill: box, max: [0.3, 0.6]}");
    run_for(validating() ? 30 : 6);
    double packing = 0; // of the lowest 10 cm, which the sloshing never uncovers
    for (int look = 0; look < 10; look++) {
        run_for(0.1);
        particles p = read_particles();
        for (uint32_t i = 0; i < p.count; i++) {
            packing += (p.x[i][1] < 0.1) * 0.01 * 0.01 / (0.8 * 0.1) / 10;
        }
    }
    report("it has %.3f of its density, at %.3f m/s", packing, rms_speed());
    NEAR(packing, 1, 0.03);
}

BACKEND_TEST(physics, flip_collapses_a_column_as_martin_and_moyce_did) {
    for (int across = 20; across <= (validating() ? 80 : 20); across *= 2) {
        check_martin_and_moyce("flip", across);
    }
}

SLOW_TEST(physics, flip_breaks_a_dam_as_kleefsman_did) {
    check_kleefsman("flip", validating() ? 0.0125 : 0.025);
}

BACKEND_TEST(physics, flip_keeps_a_standing_waves_period_and_height) {
    double period = 2 * M_PI / open_wave("flip", validating() ? 80 : 40);
    double crests[3] = {0};
    double crossings[2] = {0};
    double before = 0;
    plot_begin("wave", "time over the period", "sway of the centre of mass, mm");
    for (int frame = 1, found = 0; frame <= 75; frame++) {
        step(1, 1.0 / 30);
        double sway = 0.3 - mean_of("x");
        crests[found] = fmax(crests[found], sway);
        if (before < 0 && sway >= 0 && found < 2) {
            crossings[found++] = (frame - sway / (sway - before)) / 30;
        }
        before = sway;
        plot_point("flip", frame / 30.0 / period, 1000 * sway);
    }
    double own = (crossings[1] - crossings[0]) / period;
    report("%.3f of theory's period; it keeps %.0f%% and then %.0f%% of its height", own,
           100 * crests[1] / crests[0], 100 * crests[2] / crests[1]);
    NEAR(own, 1, 0.04);
    for (int k = 0; k < 2; k++) {
        REQUIRE(crests[k + 1] > 0.7 * crests[k] && crests[k + 1] < 1.03 * crests[k]);
    }
}

// The flow runs into the creases on both sides of the disc.
SLOW_TEST(physics, flip_loses_no_particles_into_a_crease) {
    open_tank("flip", 1.6, 0.005, "colliders: [{shape: circle, position: [1, 0.1], radius: 0.15}]",
              "", "{fill: box, max: [0.5, 0.7]}");
    step(90, 1.0 / 30);
    NEAR(figure("peak_compression"), 0, 1);
    NEAR(figure("mean_compression"), 0, 0.05);
}

// A drum of thin sheet, with a notch, turns twice a second.
VALIDATION_TEST(physics, flip_stays_in_a_turning_drum) {
    open_tank("flip", 1, 0.006,
              "colliders: [{shape: polygon, solid: false, position: [0.5, 0.5], spin: 720, points: "
              "[[-0.3, -0.3], [0.3, -0.3], [0.05, 0], [0.3, 0.3], [-0.3, 0.3]]}]",
              "", "{fill: box, min: [0.22, 0.22], max: [0.52, 0.6]}");
    step(60, 1.0 / 30);
    particles p = read_particles();
    for (uint32_t i = 0; i < p.count; i++) { // after four whole turns
        double x = p.x[i][0] - 0.5;
        double y = fabs(p.x[i][1] - 0.5);
        CHECK(x > -0.3 && y < 0.3 && x < 0.05 + y * 0.25 / 0.3, "one is at %g, %g", x, y);
    }
    NEAR(figure("mean_compression"), 0, 0.1);
}

// The splash keeps its energy, and a scene may have sph's own parameters.
// By the back wall the dam is drawn out to four times its length. Particles that are evenly random
// leave exp(-pi 2.5^2 / 4) = 0.7% of it over 2.5 radii from any, and stretched rows leave far more.
SLOW_TEST(physics, flip_leaves_no_gaps_where_it_is_stretched) {
    load_scene("dimensions: 2\ndomain: {max: [3, 1]}\ngroups: {a: {solver: flip, radius: 0.005, "
               "sources: [{fill: box, max: [0.5, 0.7]}]}}");
    step(24, 1 / 30.0);
    particles water = read_particles();
    int gaps = 0;
    for (int k = 0; k < 1000; k++) {
        double x = test_random(0.03, 0.5);
        double y = test_random(0.02, 0.09);
        double nearest = INFINITY;
        for (uint32_t i = 0; i < water.count; i++) {
            nearest = fmin(nearest, hypot(water.x[i][0] - x, water.x[i][1] - y));
        }
        gaps += !(nearest < 2.5 * 0.005);
    }
    CHECK(gaps < 30, "%d points of 1,000 are in gaps", gaps);
}

TEST(physics, flip_takes_over_from_sph) {
    open_tank("sph", 1, 0.005, "", "compressibility: 0.02", "{fill: box, max: [0.2, 0.3]}");
    run_for(0.1);
    double energy = stats().kinetic_energy + stats().potential_energy;
    double front = stats().max_position[0];
    OK(silt_group_set_solver(fx.group, silt_registry_find(fx.registry, "flip", &fx.error),
                             &fx.error));
    run_for(0.1);
    NEAR((stats().kinetic_energy + stats().potential_energy) / energy, 1, 0.08);
    REQUIRE(stats().max_position[0] > front + 0.1);

    open_tank("flip", 0.6, 0.005, "", "compressibility: 0.02, method: ddr",
              "{fill: box, max: [0.2, 0.3]}");
    run_for(0.05);
    NEAR(figure("mean_compression"), 0, 0.01);
}

TEST(physics, flip_refuses_two_phases_by_name) {
    static const char *const seconds[][2] = {{"density: 800", "density is 800 and 1000"},
                                             {"viscosity: 2", "viscosity is 0.001 and 2"},
                                             {"mass: 0.05", "density is 500 and 1000"}};
    for (size_t i = 0; i < SILT_COUNT(seconds); i++) {
        bool runs =
            try_scene(test_format(
                "dimensions: 2\ngroups: {a: {solver: flip, radius: 0.005, sources: [{fill: box, "
                "max: [0.1, 0.1]}, {fill: box, min: [0.2, 0], max: [0.3, 0.1], %s}]}}",
                seconds[i][0])) &&
            silt_world_step(fx.world, 0.01, &fx.error);
        REQUIRE(!runs);
        CONTAINS(fx.error.message, "flip holds one liquid");
        CONTAINS(fx.error.message, seconds[i][1]);
    }
}
