// Dynamic bodies in both liquids: they sink, float and press as Archimedes says, with no added
// drag.
#include "liquid_experiments.h"

typedef struct body_case {
    int dimensions;
    bool round;
    double density, start; // the height of its middle
} body_case;

static const double WIDTH = 0.28, DEPTH = 0.16;
static const double HALF_HEIGHT = 0.05, HALF_WIDTH = 0.08; // the first is a round body's radius

static const silt_collider_state *body_state(void) {
    return silt_collider_get_state(silt_world_collider(fx.world, 0));
}

// Of the part that is within `draft` of its bottom.
static double volume_under(body_case body, double draft) {
    double a = HALF_HEIGHT;
    return !body.round ? pow(2 * HALF_WIDTH, body.dimensions - 1) * draft
           : body.dimensions == 3
               ? M_PI * draft * draft * (a - draft / 3)
               : a * a * acos(1 - draft / a) - (a - draft) * sqrt(draft * (2 * a - draft));
}

static double open_body(const char *solver, body_case body) {
    double radius = validating() ? 0.005 : 0.01;
    const char *width = body.dimensions == 3 ? test_format(", %g", WIDTH) : "";
    const char *shape =
        body.round
            ? test_format("%s, radius: %g", body.dimensions == 3 ? "sphere" : "circle", HALF_HEIGHT)
            : test_format("box, size: [%g, %g%s]", 2 * HALF_WIDTH, 2 * HALF_HEIGHT,
                          body.dimensions == 3 ? test_format(", %g", 2 * HALF_WIDTH) : "");
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: [%g, 1%s]}\n"
        "colliders: [{shape: %s, position: [%g, %g%s], mass: %.9g}]\n"
        "groups: {a: {solver: %s, radius: %g, sources: [{fill: box, max: [%g, %g%s]}]}}",
        body.dimensions, WIDTH, width, shape, WIDTH / 2, body.start,
        body.dimensions == 3 ? test_format(", %g", WIDTH / 2) : "",
        body.density * volume_under(body, 2 * HALF_HEIGHT), solver, radius, WIDTH, DEPTH, width));
    return radius;
}

static const char *describe(const char *solver, body_case body) {
    return test_format("%s, %dD %s of %g kg/m^3", solver, body.dimensions,
                       body.round ? "ball" : "box", body.density);
}

static void check_sinking(const char *solver, double radii) {
    static const body_case bodies[] = {{2, true, 1100, 0.1},
                                       {2, false, 3000, 0.22},
                                       {2, false, 1100, 0.09},
                                       {3, true, 1100, 0.1},
                                       {3, false, 3000, 0.22}};
    for (size_t k = 0; k < (validating() ? SILT_COUNT(bodies) : 2); k++) {
        double radius = open_body(solver, bodies[k]);
        step(validating() ? 40 : 15, 0.1);
        double gap = (body_state()->position[1] - HALF_HEIGHT) / radius;
        report("%s: %.2f radii from the floor", describe(solver, bodies[k]), gap);
        NEAR(gap, 0, radii);
    }
}

BACKEND_TEST(physics, a_denser_body_reaches_the_floor) {
    LIQUIDS_IN_TURN (solver, 0) {
        check_sinking(*solver, 1);
    }
}

// The water's level is found from its volume and the body's, not from its ragged surface.
static double archimedes_height(body_case body) {
    double displaced = body.density / 1000 * volume_under(body, 2 * HALF_HEIGHT);
    double draft = 0;
    while (volume_under(body, draft) < displaced) {
        draft += 1e-5;
    }
    return (stats().mass / 1000 + displaced) / pow(WIDTH, body.dimensions - 1) - draft +
           HALF_HEIGHT;
}

// It is measured by its mean height, since it may still bob.
static void check_floating(const char *solver, double radii) {
    static const body_case bodies[] = {
        {2, false, 20, 0.21},  {2, false, 500, 0.21}, {2, true, 950, 0.12},
        {2, false, 950, 0.21}, {2, true, 20, 0.21},   {2, false, 800, 0.05},
        {3, false, 20, 0.21},  {3, true, 500, 0.21},  {3, true, 950, 0.12}};
    for (size_t k = 0; k < (validating() ? SILT_COUNT(bodies) : 3); k++) {
        double radius = open_body(solver, bodies[k]);
        step(validating() ? 40 : 10, 0.1);
        double error = 0;
        for (int look = 0; look < 10; look++) {
            step(1, 0.1);
            error += (body_state()->position[1] - archimedes_height(bodies[k])) / radius / 10;
        }
        report("%s: %+.2f radii from its level", describe(solver, bodies[k]), error);
        NEAR(error, 0, radii);
    }
}

BACKEND_TEST(physics, a_lighter_body_floats_at_archimedes_level) {
    LIQUIDS_IN_TURN (solver, 0) {
        check_floating(*solver, 1);
    }
}

// A cell is four radii.
SLOW_TEST(physics, flip_floats_bodies_within_a_cell_of_archimedes_level) {
    check_floating("flip", 4);
}

VALIDATION_TEST(physics, flip_lets_denser_bodies_sink) {
    check_sinking("flip", 4);
}

// A block of steel, which fits the column to a tenth of a radius.
BACKEND_TEST(physics, a_heavy_piston_holds_still) {
    LIQUIDS_IN_TURN (solver, 0) {
        open_tank(*solver, 0.08, 0.005,
                  "colliders: [{shape: box, size: [0.079, 0.1], position: [0.04, 0.15], mass: 64}]",
                  "", "{fill: box, max: [0.08, 0.1]}");
        run_for(validating() ? 2 : 0.6);
        double settled = body_state()->position[1];
        double most = 0;
        for (int frame = 0; frame < 15; frame++) {
            step(1, 1.0 / 60);
            NEAR(body_state()->position[1], settled, 0.1 * 0.005);
            most = fmax(most, fabs(body_state()->position[1] - settled));
        }
        report("%s: it has sunk %.2f radii, and moves by %.3f", *solver, (0.15 - settled) / 0.005,
               most / 0.005);
        NEAR(settled, 0.15, 0.005);
        NEAR(body_state()->impulse[1], 64 * 9.81 / 60, 0.05 * 64 * 9.81 / 60);
    }
}

TEST(physics, a_body_far_from_the_particles_has_no_say_in_their_step) {
    static const char *const solvers[] = {"sph", "pbd", "dfsph"};
    static const char *const far[] = {
        "", "{shape: circle, radius: 0.05, position: [0.8, -20], velocity: [0, -50], mass: 5}",
        "{shape: box, size: [0.2, 0.02], position: [30, 0.5], spin: 9000}"};
    for (size_t s = 0; s < (validating() ? SILT_COUNT(solvers) : 1); s++) {
        uint32_t substeps[3];
        for (size_t k = 0; k < SILT_COUNT(far); k++) {
            load_scene(test_format(
                "dimensions: 2\ndomain: {walls: open}\ngroups: {a: {solver: %s, radius: 0.01, "
                "sources: [{fill: box, min: [0.1, 0.12], max: [0.3, 0.16]}]}}\ncolliders: "
                "[{shape: box, size: [0.4, 0.04], position: [0.2, 0.1]}, %s]",
                solvers[s], far[k]));
            step(2, 1.0 / 60);
            substeps[k] = stats().substeps;
        }
        CHECK(substeps[1] == substeps[0] && substeps[2] == substeps[0], "%s takes %u, %u and %u",
              solvers[s], substeps[0], substeps[1], substeps[2]);
    }
}
