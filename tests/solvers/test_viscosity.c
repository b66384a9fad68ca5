// Viscous flows of both liquids against theory, from water to pitch, and slip at surfaces.
#include "liquid_experiments.h"

// u = g y (H - y) / (2 nu), driven along a periodic channel.
static void check_poiseuille(const char *solver) {
    int across = validating() ? 30 : 14;
    double pitch = 0.1 / across;
    load_scene(test_format(
        "dimensions: 2\ngravity: [0.5, 0]\ndomain: {max: [%.9g, 0.1], walls: [periodic, closed]}\n"
        "groups: {a: {solver: %s, radius: %.9g, params: {viscosity: 5}, sources: [{fill: box}]}}",
        8 * pitch, solver, pitch / 2));
    run_for(1.5);
    particles p = read_particles();
    double worst = 0;
    plot_begin("poiseuille", "y, m", "speed, m/s");
    for (uint32_t i = 0; i < p.count; i++) {
        double exact = 0.5 * p.x[i][1] * (0.1 - p.x[i][1]) / (2 * 0.005);
        NEAR(p.v[i][0], exact, 0.05 * 0.125);
        worst = fmax(worst, fabs(p.v[i][0] - exact) / 0.125);
        if (i % 8 == 0) {
            plot_point(solver, p.x[i][1], p.v[i][0]);
            plot_point("=parabola", p.x[i][1], exact);
        }
    }
    report("%s: within %.1f%% of the peak speed", solver, 100 * worst);
}

BACKEND_TEST(physics, flow_between_plates_is_poiseuilles_parabola) {
    LIQUIDS_IN_TURN (solver, 1) {
        check_poiseuille(*solver);
    }
}

// In 3D, a slab 6 diameters deep between periodic walls.
static const char *slab(int dimensions, double pitch) {
    return dimensions == 3 ? test_format(", %.9g", 6 * pitch) : "";
}

static const double DOWN_SLOPE = 3.355; // gravity on a slope of 20 degrees

// A film 2 cm thick, on the wall or on a plane at the same place. Returns its mean speed.
static double drain_film(const char *solver, int dimensions, double viscosity, const char *wall,
                         const char *plane, double seconds) {
    double pitch = 0.02 / (validating() ? 16 : 12);
    bool flat = dimensions == 2;
    load_scene(test_format(
        "dimensions: %d\ngravity: [%g, -9.218%s]\ncolliders: [%s]\n"
        "domain: {min: [0, %g%s], max: [%.9g, 0.04%s], walls: [periodic, closed%s], %s}\n"
        "groups: {a: {solver: %s, radius: %.9g, params: {viscosity: %g}, sources: [{fill: box, "
        "min: [0, 0%s], max: [%.9g, 0.02%s]}]}}",
        dimensions, DOWN_SLOPE, flat ? "" : ", 0", plane, *plane ? -0.02 : 0, flat ? "" : ", 0",
        8 * pitch, slab(dimensions, pitch), flat ? "" : ", periodic", wall, solver, pitch / 2,
        viscosity, flat ? "" : ", 0", 8 * pitch, slab(dimensions, pitch)));
    step(6, seconds / 6);
    return stats().momentum[0] / stats().mass;
}

// Nusselt 1916: the mean speed is g sin(a) H^2 / (3 nu).
BACKEND_TEST(physics, a_film_drains_as_nusselt_says) {
    static const double viscosities[] = {3, 1, 100};
    LIQUIDS_IN_TURN (solver, 1) {
        for (int k = 0; k < (validating() ? 6 : 1); k++) {
            double nu = viscosities[k % 3] / 1000;
            double speed = drain_film(*solver, 2 + k / 3, 1000 * nu, "", "",
                                      fmax(2.5 * 0.02 * 0.02 / nu, 0.3));
            double ratio = speed / (DOWN_SLOPE * 0.02 * 0.02 / (3 * nu));
            report("%s, %dD, %g Pa s: %.3f of Nusselt's", *solver, 2 + k / 3, 1000 * nu, ratio);
            NEAR(ratio, 1, 0.05);
        }
    }
}

// With free slip the film slides as a block. Without any, even water is held back.
BACKEND_TEST(physics, slip_frees_a_film_from_a_wall_or_a_collider) {
    LIQUIDS_IN_TURN (solver, 1) {
        double block = DOWN_SLOPE * 0.1;
        NEAR(drain_film(*solver, 2, 3, "slip: 1", "", 0.1) / block, 1, 0.01);
        double half = drain_film(*solver, 2, 3, "slip: 0.5", "", 0.1);
        REQUIRE(half > 1.02 * drain_film(*solver, 2, 3, "slip: 0", "", 0.1) && half < block / 2);
        REQUIRE(drain_film(*solver, 2, 0.001, "slip: 0", "", 0.1) < 0.97 * block);
        NEAR(drain_film(*solver, 2, 3, "slip: 0", "{shape: plane, slip: 1}", 0.1) / block, 1, 0.01);
    }
}

static void open_block(const char *solver, int dimensions, double side, int across,
                       double viscosity) {
    double pitch = side / across;
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: [%g, %g%s], walls: [closed, closed%s]}\n"
        "groups: {a: {solver: %s, radius: %.9g, params: {viscosity: %g}, sources: [{fill: box, "
        "max: [%g, %g%s]}]}}",
        dimensions, 10 * side, 2.5 * side, slab(dimensions, pitch),
        dimensions == 3 ? ", periodic" : "", solver, pitch / 2, viscosity, side, side,
        slab(dimensions, pitch)));
}

// Huppert 1982: an area A spreads from a wall to x = 1.411 (g A^3 t / (3 nu))^(1/5).
static void check_huppert(const char *solver) {
    static const struct {
        int dimensions;
        double side, viscosity, seconds;
    } blocks[] = {{2, 0.02, 100, 1.5}, {2, 0.02, 10, 1.5}, {3, 0.02, 10, 1.5}, {2, 0.1, 1e4, 200}};
    for (size_t k = 0; k < (validating() ? SILT_COUNT(blocks) : 1); k++) {
        double side = blocks[k].side;
        int across = validating() ? 20 : 10;
        open_block(solver, blocks[k].dimensions, side, across, blocks[k].viscosity);
        step(15, blocks[k].seconds / 15);
        double front = stats().max_position[0] + side / across / 2;
        double law =
            1.411 * pow(9810 * pow(side, 6) * blocks[k].seconds / (3 * blocks[k].viscosity), 0.2);
        report("%s, %dD, %g Pa s: the front is at %.3f of Huppert's", solver, blocks[k].dimensions,
               blocks[k].viscosity, front / law);
        NEAR(front / law, 1, 0.2);
    }
}

BACKEND_TEST(physics, a_block_of_honey_spreads_as_huppert_says) {
    LIQUIDS_IN_TURN (solver, 1) {
        check_huppert(*solver);
    }
}

// Its velocities are half a step behind its positions.
BACKEND_TEST(physics, flip_lets_a_lump_of_pitch_fall_freely) {
    open_tank("flip", 0.4, 0.005, "", "viscosity: 10000",
              "{fill: box, min: [0.1, 0.8], max: [0.16, 0.86], velocity: [0.3, 0]}");
    run_for(0.2);
    NEAR(mean_of("x"), 0.13 + 0.3 * 0.2, 0.001);
    NEAR(mean_of("y"), 0.83 - 9.81 * 0.2 * 0.2 / 2, 0.002);
}

BACKEND_TEST(physics, flip_spreads_honey_as_huppert_says) {
    check_huppert("flip");
}

VALIDATION_TEST(physics, flip_drains_a_film_and_fills_a_channel) {
    for (int k = 0; k < 4; k++) {
        double nu = k % 2 ? 0.1 : 0.003;
        double speed =
            drain_film("flip", 2 + k / 2, 1000 * nu, "", "", fmax(2.5 * 0.02 * 0.02 / nu, 0.3));
        double ratio = speed / (DOWN_SLOPE * 0.02 * 0.02 / (3 * nu));
        report("%dD, %g Pa s: %.3f of Nusselt's", 2 + k / 2, 1000 * nu, ratio);
        NEAR(ratio, 1, 0.05);
    }
    double sliding = drain_film("flip", 2, 3, "slip: 0", "{shape: plane, slip: 1}", 0.1);
    NEAR(sliding / (DOWN_SLOPE * (0.1 - 0.1 / 12 / stats().substeps)), 1, 0.01); // half a step ago
    check_poiseuille("flip");
}

TEST(physics, a_thick_liquid_takes_no_more_steps_than_water) {
    EACH_LIQUID (solver) {
        uint32_t waters = 0;
        for (int power = -3; power <= 4; power++) {
            open_block(*solver, 2, 0.008, 8, pow(10, power));
            step(2, 1.0 / 60);
            waters = waters ? waters : stats().substeps;
            CHECK(stats().substeps <= 2 * waters, "%s takes %u steps at 1e%d Pa s, and water %u",
                  *solver, stats().substeps, power, waters);
            REQUIRE(stats().max_speed < 1);
        }
    }
}

// Viscosity resists only deformation.
BACKEND_TEST(physics, a_lump_of_pitch_falls_freely) {
    LIQUIDS_IN_TURN (solver, 1) {
        open_tank(*solver, 0.4, 0.005, "", "viscosity: 10000",
                  "{fill: box, min: [0.1, 0.8], max: [0.16, 0.86], velocity: [0.3, 0]}");
        run_for(0.2);
        NEAR(stats().momentum[0] / stats().mass, 0.3, 0.003);
        NEAR(stats().momentum[1] / stats().mass, -9.81 * 0.2, 0.02);
    }
}
