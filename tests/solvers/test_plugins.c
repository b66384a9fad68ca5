// The physics of the solvers in plugins/.
#include "liquid_experiments.h"

SLOW_TEST(physics, dfsph_collapses_as_martin_and_moyce_at_five_times_the_step) {
    for (int across = validating() ? 25 : 16; across <= (validating() ? 50 : 16); across *= 2) {
        REQUIRE(5 * check_martin_and_moyce("dfsph", across) <=
                check_martin_and_moyce("sph", across));
    }
}

// At the quick size, one of its steps is already a whole frame.
SLOW_TEST(physics, dfsph_breaks_as_kleefsmans_dam) {
    uint32_t steps = check_kleefsman("dfsph", validating() ? 0.01 : 0.045);
    NEAR(mean_of("compression"), 0, 0.01);
    REQUIRE(!validating() || 5 * steps <= check_kleefsman("sph", 0.01));
}

GPU_TEST(physics, dfsph_is_hydrostatic) {
    open_tank("dfsph", validating() ? 0.4 : 0.1, 0.005, "", "",
              validating() ? "{fill: box, max: [0.4, 0.3]}" : "{fill: box, max: [0.1, 0.16]}");
    check_still("dfsph, 2D", validating() ? 0.3 : 0.16, 0, 0.01, 0.1);
}

// A splash that no frame foresaw may pass the limit, once and by little.
SLOW_TEST(physics, dfsph_uses_the_compression_that_it_is_allowed) {
    static const double allowed[] = {0.01, 0.003};
    for (size_t k = 0; k < SILT_COUNT(allowed); k++) {
        open_tank("dfsph", 0.4, 0.005, "", test_format("compressibility: %g", allowed[k]),
                  "{fill: box, max: [0.15, 0.2]}");
        double most = 0;
        double mean = 0;
        int over = 0;
        for (int frame = 0; frame < 60; frame++) {
            step(1, 1.0 / 60);
            most = fmax(most, mean_of("compression"));
            mean += mean_of("compression") / 60;
            over += mean_of("compression") > allowed[k];
        }
        report("of %g%%: %.2f%%, and at most %.2f%%", 100 * allowed[k], 100 * mean, 100 * most);
        REQUIRE(over <= 1 && most < 1.2 * allowed[k] && mean > 0.35 * allowed[k]);
    }
}

// So shallow a liquid has the least flow speed that is planned for, sqrt(8 g d).
TEST(physics, dfsph_keeps_to_a_given_courant_number_and_iterations) {
    double compression[2];
    for (int k = 0; k < 2; k++) {
        open_tank("dfsph", 0.1, 0.005, "", test_format("courant: 0.5, iterations: %d", 1 + 3 * k),
                  "{fill: box, max: [0.1, 0.04]}");
        run_for(0.5);
        REQUIRE(stats().substeps == (uint32_t)ceil(1.5 * sqrt(8 * 9.81 * 0.01) / 60 / 0.005));
        compression[k] = mean_of("compression");
    }
    REQUIRE(compression[0] > 3 * compression[1]);
}

// The mean velocity over the speed (Vicsek et al. 1995): 1 if all fly one way.
static double order(void) {
    return hypot(stats().momentum[0], stats().momentum[1]) / stats().mass;
}

static double nearest_pair(void) {
    particles p = read_particles();
    double sum = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        double nearest = INFINITY;
        for (uint32_t j = 0; j < p.count; j++) {
            nearest = j == i ? nearest
                             : fmin(nearest, hypotf(p.x[i][0] - p.x[j][0], p.x[i][1] - p.x[j][1]));
        }
        sum += nearest;
    }
    return sum / p.count;
}

GPU_TEST(physics, boids_order_by_alignment_and_keep_their_speed_and_distance) {
    static const char *const rules[] = {"", "alignment: 0", "spacing: 0"};
    double orders[3];
    double gaps[3];
    for (int k = 0; k < 3; k++) {
        load_scene(test_format(
            "dimensions: 2\ndomain: {walls: periodic}\ngroups: {a: {solver: boids, params: {%s}, "
            "sources: [{fill: box, count: 300, speed: 1}]}}",
            rules[k]));
        NEAR(order(), 0, 0.15);
        run_for(6);
        orders[k] = order();
        gaps[k] = nearest_pair();
        NEAR(mean_of("speed"), 1, 0.15);
    }
    report("order %.2f, and %.2f without alignment; nearest neighbour at %.3f m, and %.3f without "
           "spacing",
           orders[0], orders[1], gaps[0], gaps[2]);
    REQUIRE(orders[0] > 0.85 && orders[1] < 0.3 && gaps[0] > 1.3 * gaps[2]);
}

static void open_space(const char *params, const char *sources) {
    load_scene(
        test_format("gravity: [0, 0, 0]\ndomain: {min: [-9, -9, -9], max: [9, 9, 9], walls: open}\n"
                    "groups: {a: {solver: nbody, params: {constant: 2, %s}, sources: [%s]}}",
                    params, sources));
}

// T^2 = 4 pi^2 a^3 / (G (M + m)), for a circle and for an ellipse that starts at its far end.
TEST(physics, two_bodies_orbit_with_keplers_period) {
    for (int k = 0; k < 2; k++) {
        double eccentricity = 0.6 * k;
        double speed = sqrt(2 * 4 * (1 - eccentricity) / 2);
        double period = 2 * M_PI * sqrt(pow(2 / (1 + eccentricity), 3) / (2 * 4));
        write_scratch("pair.csv", test_format("x,y,z,vy,mass\n-0.5,0,0,%.9g,3\n1.5,0,0,%.9g,1\n",
                                              -speed / 4, 3 * speed / 4));
        open_space("", "{file: pair.csv}");
        double before = 0;
        double found = 0;
        for (int frame = 0; frame < 110 && found == 0; frame++) {
            step(1, period / 100);
            double y = read_particles().x[1][1];
            found = before < 0 && y >= 0 ? (frame + before / (before - y)) / 100 : 0;
            before = y;
        }
        report("eccentricity %g: %.5f of Kepler's period", eccentricity, found);
        NEAR(found, 1, 0.01);
    }
}

// More than one tile, the last part full, and with removed bodies among them.
TEST(physics, every_body_pulls_as_newton_says) {
    open_space("softening: 2", "{fill: sphere, radius: 1, count: 1100, mass: [1, 5]}");
    OK(silt_group_remove(fx.group, (const uint32_t[]){1099, 3, 640}, 3, &fx.error));
    step(1, 1e-6);
    particles p = read_particles();
    const float(*pull)[3] = silt_snapshot_field(p.snapshot, "pull");
    REQUIRE(p.count == 1097);
    for (uint32_t k = 0; k < 3 * p.count; k++) {
        const float *x = p.x[k / 3];
        double sum = 0;
        for (uint32_t j = 0; j < p.count; j++) {
            double far =
                hypot(hypotf(p.x[j][0] - x[0], p.x[j][1] - x[1]), hypot(p.x[j][2] - x[2], 0.02));
            sum += 2 * p.mass[j] * (p.x[j][k % 3] - x[k % 3]) / pow(far, 3);
        }
        NEAR(pull[k / 3][k % 3], sum, 0.1);
    }
}
