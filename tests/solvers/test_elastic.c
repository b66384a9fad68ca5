// The elastic solver against theory. `make validate` runs the long forms.
#include "grains.h"

#include <stdlib.h>

#define ELASTIC "groups: {a: {solver: elastic}}\n"

static void open_weightless(int dimensions) {
    load_scene(dimensions == 2 ? "dimensions: 2\ngravity: [0, 0]\n" ELASTIC
                                 "domain: {min: [-4, -4], max: [4, 4], walls: open}"
                               : "gravity: [0, 0, 0]\n" ELASTIC
                                 "domain: {min: [-4, -4, -4], max: [4, 4, 4], walls: open}");
}

static void add_pair(const float x[2][3], const float v[2][3], const float masses[2]) {
    const float radii[2] = {0.1F, 0.15F};
    const silt_values values[] = {
        {"position", x}, {"velocity", v}, {"radius", radii}, {"mass", masses}};
    OK(silt_group_add(fx.group, 2, values, SILT_COUNT(values), &fx.error));
}

// A body at speed u along x strikes one at rest, off centre by b. With n the normal at contact:
//     v1' = u - (1 + e) m2 / M (u . n) n,    v2' = (1 + e) m1 / M (u . n) n.
static double collide(int dimensions, double e, float ratio, double b) {
    double u = 8;
    double n[3] = {sqrt(1 - b * b / 0.0625), b / 0.25, 0};
    if (dimensions == 3) {
        n[2] = n[1] * 0.8;
        n[1] *= 0.6;
    }
    const float x[2][3] = {{-0.513F, 0, 0}, {0, (float)(0.25 * n[1]), (float)(0.25 * n[2])}};
    add_pair(x, (const float[2][3]){{(float)u}}, (const float[2]){2, 2 * ratio});
    set_param("restitution", e);
    step(12, 1.0 / 120);
    particles p = read_particles();
    REQUIRE(p.count == 2);
    double worst = 0;
    for (int axis = 0; axis < 3; axis++) {
        double change = (1 + e) * u * n[0] * n[axis] / (1 + ratio);
        double first = (axis == 0 ? u : 0) - ratio * change;
        NEAR(p.v[0][axis], first, 1e-5 * u);
        NEAR(p.v[1][axis], change, 1e-5 * u);
        worst = fmax(worst, fmax(fabs(p.v[0][axis] - first), fabs(p.v[1][axis] - change)) / u);
    }
    return worst;
}

GPU_TEST(physics, two_bodies_match_the_closed_form) {
    // Restitution, mass ratio and offset.
    static const double cases[][3] = {{1, 3, 0}, {0.8, 0.1, 0.12}, {0, 1000, 0.05}, {0.5, 7, 0.2}};
    double worst = 0;
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        int dimensions = 2 + (int)(i % 2);
        open_weightless(dimensions);
        worst = fmax(worst, collide(dimensions, cases[i][0], (float)cases[i][1], cases[i][2]));
    }
    report("worst error %.1e of the approach speed", worst);
}

// Three strike at once, along the axes. Along each, that is a collision of two bodies.
GPU_TEST(physics, a_large_particle_takes_all_that_strike_it_in_a_step) {
    const float x[4][3] = {{0}, {-0.449F, 0, 0}, {0, -0.449F, 0}, {0, 0, -0.449F}};
    const float v[4][3] = {{0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    const float radii[4] = {0.4F, 0.05F, 0.05F, 0.05F};
    const float masses[4] = {10, 1, 2, 3};
    const silt_values values[] = {
        {"position", x}, {"velocity", v}, {"radius", radii}, {"mass", masses}};
    open_weightless(3);
    OK(silt_group_add(fx.group, 4, values, SILT_COUNT(values), &fx.error));
    set_param("restitution", 0.5);
    set_param("rounds", 1);
    step(1, 0.001);
    particles p = read_particles();
    for (int k = 1; k < 4; k++) {
        double change = 1.5 * v[k][k - 1] / (masses[0] + masses[k]);
        NEAR(p.v[0][k - 1], masses[k] * change, 1e-5);
        NEAR(p.v[k][k - 1], v[k][k - 1] - masses[0] * change, 1e-5);
    }
}

// Hard spheres at this fill are about twice as dense at a wall as away from it.
BACKEND_TEST(physics, a_gas_does_not_stick_to_a_large_particle) {
    load_scene("domain: {max: [0.16, 0.16, 0.16], walls: periodic}\ngravity: [0, 0, 0]\n"
               "groups: {a: {solver: elastic, radius: 0.005, params: {restitution: 1}, sources: [\n"
               "  {fill: box, min: [0.04, 0.04, 0.04], max: [0.121, 0.121, 0.121], count: 1, "
               "particle_radius: 0.04},\n"
               "  {fill: box, count: 1200, velocity_spread: 0.62666}]}}");
    double energy = stats().kinetic_energy;
    step(8, 0.02);
    NEAR(stats().kinetic_energy / energy, 1, 1e-5);
    particles p = read_particles();
    int touching = 0;
    for (uint32_t i = 1; i < p.count; i++) {
        touching += hypotf(hypotf(p.x[i][0] - p.x[0][0], p.x[i][1] - p.x[0][1]),
                           p.x[i][2] - p.x[0][2]) < 0.0455;
    }
    double shell = 4 * M_PI * 0.045 * 0.045 * 0.0005 * 1200 / (0.16 * 0.16 * 0.16);
    report("%d within a tenth of a radius of it, where an even gas has %.1f", touching, shell);
    CHECK(touching < 5 * shell, "%d have gathered on it", touching);
}

GPU_TEST(physics, overlap_is_shared_by_inverse_mass_and_parting_pairs_get_no_impulse) {
    open_weightless(3);
    add_pair((const float[2][3]){{0}, {0.15F}}, (const float[2][3]){{-1e-6F}, {1e-6F}},
             (const float[2]){1, 9});
    step(1, 0.01);
    particles p = read_particles();
    NEAR(p.x[0][0], -0.09, 1e-6);
    NEAR(p.x[1][0], 0.16, 1e-6);
    REQUIRE(p.v[0][0] == -1e-6F && p.v[1][0] == 1e-6F);
}

BACKEND_TEST(physics, particles_at_one_place_come_apart) {
    open_weightless(2);
    const float x[12][3] = {{0}};
    add_particles(12, x, NULL, 0.1F);
    step(200, 0.01);
    particles p = read_particles();
    for (int i = 0; i < 12; i++) {
        REQUIRE(p.v[i][0] == 0 && p.v[i][1] == 0);
        for (int j = 0; j < i; j++) {
            REQUIRE(hypotf(p.x[i][0] - p.x[j][0], p.x[i][1] - p.x[j][1]) > 0.199);
        }
    }
}

static double peak_height(void) {
    while (read_particles().v[0][1] <= 0) {
        step(1, 1.0 / 60);
    }
    particles p = read_particles();
    return p.x[0][1] + p.v[0][1] * p.v[0][1] / (2 * 9.81) - 0.05;
}

GPU_TEST(physics, a_dropped_ball_rebounds_by_restitution_squared) {
    const char *scene = "dimensions: 2\ndomain: {max: [9, 2], %s}\n"
                        "groups: {a: {solver: elastic, radius: 0.05, sources: [{fill: box, "
                        "min: [0.95, 1], max: [1.05, 1.1], velocity: [3, 0]}]}}";
    load_scene(test_format(scene, ""));
    step(10, 1.0 / 60);
    NEAR(read_particles().x[0][1], 1.05 - 9.81 / 72, 1e-5);
    NEAR(peak_height(), 0.64, 1e-4); // the default of 0.8
    NEAR(read_particles().v[0][0], 3, 0);

    // The walls' own values win. Friction takes mu (1 + e) times the impact speed.
    load_scene(test_format(scene, "restitution: 0.5, friction: 0.2"));
    NEAR(peak_height(), 0.25, 1e-4);
    NEAR(read_particles().v[0][0], 3 - 0.2 * 1.5 * sqrt(2 * 9.81), 0.02);
    step(120, 1.0 / 60);
    NEAR(read_particles().x[0][1], 0.05, 1e-4);
    NEAR(stats().max_speed, 0, 0.03);
}

enum { DISCS = 2000 };

// Discs of unit mass and radius 0.5 at random places, overlaps and all, in a periodic square. All
// have speed 1, which is far from Maxwell's distribution.
static double start_gas(double fill, double restitution) {
    float side = (float)sqrt(DISCS * M_PI / 4 / fill);
    float(*x)[3] = test_alloc(DISCS, sizeof *x);
    float(*v)[3] = test_alloc(DISCS, sizeof *v);
    for (int i = 0; i < DISCS; i++) {
        double angle = 2 * M_PI * i / DISCS;
        for (int axis = 0; axis < 2; axis++) {
            x[i][axis] = (float)test_random(0, side);
            v[i][axis] = (float)(axis ? sin(angle) : cos(angle));
        }
    }
    load_scene(test_format("dimensions: 2\ngravity: [0, 0]\n" ELASTIC
                           "domain: {max: [%.9g, %.9g], walls: periodic}",
                           side, side));
    set_param("density", 4 / M_PI);
    set_param("restitution", restitution);
    add_particles(DISCS, x, v, 0.5F);
    return side;
}

typedef struct overlaps {
    double mean, max; // of each disc's deepest, in diameters
} overlaps;

static overlaps measure_overlaps(double period) {
    particles p = read_particles();
    overlaps found = {0};
    for (uint32_t i = 0; i < p.count; i++) {
        double deepest = 0;
        for (uint32_t j = 0; j < p.count; j++) {
            double dx = fabs((double)p.x[i][0] - p.x[j][0]);
            double dy = fabs((double)p.x[i][1] - p.x[j][1]);
            dx = dx < period - dx ? dx : period - dx;
            dy = dy < period - dy ? dy : period - dy;
            double reach = (double)p.radius[i] + p.radius[j];
            if (j != i && dx < reach && dy < reach) {
                deepest = fmax(deepest, 1 - hypot(dx, dy) / reach);
            }
        }
        found.mean += deepest / p.count;
        found.max = fmax(found.max, deepest);
    }
    return found;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Kolmogorov and Smirnov's distance from Maxwell's law in 2D, P(speed < s) = 1 - exp(-s^2 / 2T).
static double distance_from_maxwell(void) {
    particles p = read_particles();
    double temperature = stats().kinetic_energy / DISCS;
    double *below = test_alloc(DISCS, sizeof *below);
    for (int i = 0; i < DISCS; i++) {
        below[i] = 1 - exp(-(p.v[i][0] * p.v[i][0] + p.v[i][1] * p.v[i][1]) / (2 * temperature));
    }
    qsort(below, DISCS, sizeof *below, compare_doubles);
    double distance = 0;
    for (int i = 0; i < DISCS; i++) {
        distance = fmax(distance, fabs(below[i] - (i + 0.5) / DISCS) + 0.5 / DISCS);
    }
    return distance;
}

static void check_gas(double fill) {
    double side = start_gas(fill, 1);
    silt_stats start = stats();
    overlaps before = measure_overlaps(side);
    REQUIRE(before.mean > 0.1 && distance_from_maxwell() > 0.5);

    uint32_t steps = 0;
    double energy_drift = 0;
    double momentum_drift = 0; // as a share of the sum of m |v|
    while (steps < (validating() ? 10000 : 400)) {
        step(1, 4);
        silt_stats now = stats();
        steps += now.substeps;
        NEAR(now.kinetic_energy / start.kinetic_energy, 1, 1e-3);
        energy_drift = fmax(energy_drift, fabs(now.kinetic_energy / start.kinetic_energy - 1));
        for (int axis = 0; axis < 2; axis++) {
            NEAR(now.momentum[axis] / DISCS, start.momentum[axis] / DISCS, 1e-6);
            momentum_drift =
                fmax(momentum_drift, fabs(now.momentum[axis] - start.momentum[axis]) / DISCS);
        }
    }
    overlaps after = measure_overlaps(side);
    double maxwell = distance_from_maxwell();
    report("fill %.1f, %u steps: energy %.1e, momentum %.1e, Maxwell %.3f, mean overlap %.4f -> "
           "%.4f, deepest %.3f",
           fill, steps, energy_drift, momentum_drift, maxwell, before.mean, after.mean, after.max);
    NEAR(maxwell, 0, 1.95 / sqrt(DISCS)); // exceeded by chance once in a thousand
    NEAR(after.mean, 0, 0.01);
    NEAR(after.max, 0, 0.25);
}

BACKEND_TEST(physics, a_thin_gas_keeps_energy_and_momentum_and_becomes_maxwellian) {
    check_gas(0.2);
}

SLOW_TEST(physics, a_dense_gas_keeps_energy_and_momentum_and_becomes_maxwellian) {
    check_gas(0.6);
}

// Haff 1983, with Enskog's collision rate and Henderson's contact value g.
SLOW_TEST(physics, an_inelastic_gas_cools_by_haffs_law) {
    const double f = 0.2;
    const double e = 0.9;
    start_gas(f, 1);
    step(6, 4);
    set_param("restitution", e);
    double t0 = stats().kinetic_energy / DISCS;
    double g = (1 - 7 * f / 16) / ((1 - f) * (1 - f));
    double w = 8 * f * g * sqrt(t0 / M_PI);
    double worst = 0;
    double cooled = 1;
    for (int second = 1; cooled > 0.4; second++) {
        step(1, 1);
        cooled = stats().kinetic_energy / DISCS / t0;
        double ratio = cooled * pow(1 + (1 - e * e) * w * second / 4, 2);
        NEAR(ratio, 1, 0.12);
        worst = fmax(worst, fabs(ratio - 1));
    }
    report("at most %.1f%% from Haff's law", 100 * worst);
}

BACKEND_TEST(physics, an_overfull_box_is_warned_of_and_stays_finite_and_inside) {
    double scale = validating() ? 1 : 0.2;
    uint32_t count = (uint32_t)lround(50000 * scale * scale);
    load_scene(
        test_format("dimensions: 2\ndomain: {max: [%g, %g]}\ngroups: {a: {solver: elastic, "
                    "radius: [2, 6], sources: [{fill: box, count: %u, velocity_spread: 30}]}}",
                    1200 * scale, 800 * scale, count));
    CONTAINS(fx.warnings, "would fill 28");
    double start = stats().kinetic_energy;
    step(validating() ? 300 : 2, 1.0 / 60);
    particles p = read_particles();
    REQUIRE(p.count == count);
    for (uint32_t i = 0; i < p.count; i++) {
        NEAR(p.x[i][0], 600 * scale, 600 * scale - p.radius[i] + 1e-3);
        NEAR(p.x[i][1], 400 * scale, 400 * scale - p.radius[i] + 1e-3);
        NEAR(hypotf(p.v[i][0], p.v[i][1]), 0, 1000);
    }
    report("kinetic energy %.2f of the start's", stats().kinetic_energy / start);
}

// Random packings of discs fill about 0.84, which gives the height of the centre of mass.
BACKEND_TEST(physics, a_pile_holds_its_height_and_comes_to_rest) {
    int layers = validating() ? 40 : 8;
    double depth = layers * 0.02;
    uint32_t count = (uint32_t)(0.84 * 0.4 * depth / (M_PI * 1e-4));
    load_scene(test_format("dimensions: 2\ndomain: {max: [0.4, 2]}\ngroups: {a: {solver: elastic, "
                           "radius: [0.009, 0.011], sources: [{fill: box, max: [0.4, %g], "
                           "count: %u}]}}",
                           1.3 * depth, count));
    step(validating() ? 240 : 90, 1.0 / 60);
    overlaps found = measure_overlaps(INFINITY);
    report("height %.3f of a packing's, mean overlap %.3f, rms speed %.3f m/s, %u substeps",
           pile_depth() / depth, found.mean, rms_speed(), stats().substeps);
    NEAR(pile_depth() / depth, 1, 0.08);
    NEAR(found.mean, 0, 0.03);
    NEAR(rms_speed(), 0, 0.03);
}

SLOW_TEST(physics, two_runs_give_the_same_bits) {
    const char *scene = test_format("domain: {walls: [periodic, closed, open]}\ngroups: {a: "
                                    "{solver: elastic, radius: [%g, %g], "
                                    "sources: [{fill: box, count: %d, velocity_spread: 1}]}}",
                                    validating() ? 0.004 : 0.015, validating() ? 0.01 : 0.035,
                                    validating() ? 200000 : 5000);
    particles runs[2];
    for (int run = 0; run < 2; run++) {
        load_scene(scene);
        step(validating() ? 4 : 2, 1.0 / 60);
        runs[run] = read_particles();
    }
    size_t count = runs[0].count;
    REQUIRE(count == runs[1].count && count > 4000 && runs[0].id[count - 1] >= count);
    REQUIRE(memcmp(runs[0].id, runs[1].id, count * 4) == 0);
    REQUIRE(memcmp((const void *)runs[0].x, (const void *)runs[1].x, count * 12) == 0);
    REQUIRE(memcmp((const void *)runs[0].v, (const void *)runs[1].v, count * 12) == 0);
}

GPU_TEST(physics, fast_particles_do_not_pass_through_each_other) {
    open_weightless(2);
    add_pair((const float[2][3]){{-2}, {2}}, (const float[2][3]){{150}, {-150}},
             (const float[2]){1, 1});
    step(1, 1.0 / 60);
    NEAR(read_particles().v[0][0], -120, 1e-3);
}
