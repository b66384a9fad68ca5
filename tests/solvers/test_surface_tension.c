// Drops of both liquids, without gravity.
#include "liquid_experiments.h"

static void open_drop(const char *solver, double viscosity) {
    load_scene(test_format(
        "dimensions: 2\ngravity: [0, 0]\ndomain: {min: [-0.1, -0.1], max: [0.1, 0.1]}\n"
        "groups: {a: {solver: %s, params: {surface_tension: 0.072, viscosity: %g}, sources: []}}",
        solver, viscosity));
}

// A lattice of 1 mm, cut to |x / a|^power + |y / b|^power < 1. Returns the radius of its area.
static double add_drop(double a, double b, double power) {
    float(*x)[3] = test_alloc(10000, sizeof *x);
    uint32_t count = 0;
    for (int site = 0; site < 10000; site++) {
        int row = site / 100;
        x[count][0] = (float)(site % 100 - 49.5) / 1000;
        x[count][1] = (float)(row - 49.5) / 1000;
        count += pow(fabs(x[count][0] / a), power) + pow(fabs(x[count][1] / b), power) < 1;
    }
    add_particles(count, x, NULL, 0.0005F);
    return sqrt(count / M_PI) / 1000;
}

// How much of cos(n a) the shape has, about its centre.
static double lobes(int n) {
    particles p = read_particles();
    double centre[2] = {0};
    for (uint32_t k = 0; k < 2 * p.count; k++) {
        centre[k % 2] += (double)p.x[k / 2][k % 2] / p.count;
    }
    double sums[2] = {0};
    for (uint32_t i = 0; i < p.count; i++) {
        double dx = p.x[i][0] - centre[0];
        double dy = p.x[i][1] - centre[1];
        sums[0] += pow(hypot(dx, dy), n) * cos(n * atan2(dy, dx));
        sums[1] += pow(hypot(dx, dy), n);
    }
    return sums[0] / sums[1];
}

static void check_square(const char *solver) {
    open_drop(solver, 0.1);
    double side = validating() ? 0.015 : 0.007;
    double radius = add_drop(side, side, 100);
    double square = lobes(4);
    run_for(validating() ? 2 : 0.4);
    silt_stats end = stats();
    report("%s: corners %.3f -> %.3f; it drifts at %.1e m/s", solver, square, lobes(4),
           hypot(end.momentum[0], end.momentum[1]) / end.mass);
    NEAR(lobes(4) / square, 0, 0.15);
    NEAR(end.max_position[0] - end.min_position[0] + 0.001, 2 * radius, 0.1 * radius);
}

BACKEND_TEST(physics, a_weightless_square_becomes_round) {
    LIQUIDS_IN_TURN (solver, 0) {
        check_square(*solver);
    }
}

// Rayleigh 1879: w^2 = 6 sigma / (rho R^3).
static void check_rayleigh(const char *solver) {
    open_drop(solver, 0.001);
    double size = 0.025;
    double radius = add_drop(size * sqrt(1.2), size / sqrt(1.2), 2);
    double expected = 2 * M_PI / sqrt(6 * 0.072 / (1000 * pow(radius, 3)));
    double crossings[3] = {0};
    double before = lobes(2);
    plot_begin("drop", "time over Rayleigh's period", "elongation");
    for (int k = 0, found = 0; found < 3; k++) {
        step(1, expected / 40);
        double after = lobes(2);
        plot_point(solver, (k + 1) / 40.0, after);
        crossings[found] = (k + before / (before - after)) / 40;
        found += before * after < 0;
        before = after;
        REQUIRE(k < 120);
    }
    report("%s: %.3f of Rayleigh's period", solver, crossings[2] - crossings[0]);
    NEAR(crossings[2] - crossings[0], 1, 0.2);
}

VALIDATION_TEST(physics, flip_gives_a_drop_rayleighs_period) {
    check_rayleigh("flip");
}

VALIDATION_TEST(physics, a_drop_oscillates_with_rayleighs_period) {
    EACH_LIQUID (solver) {
        check_rayleigh(*solver);
    }
}
