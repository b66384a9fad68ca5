// The mpm solver, against theory and experiment. `make validate` runs the long forms. The short
// ones are in 2D, and share two mixes of scenery, since most of their time is compiling.
#include "grains.h"

#define WEIGHTLESS_2D "dimensions: 2\ngravity: [0, 0]\n"

static const char *weightless(int dimensions) {
    return dimensions == 2 ? WEIGHTLESS_2D : "gravity: [0, 0, 0]\n";
}

// A block of particles round the middle of the unit box, whose velocities are left to the caller.
typedef struct block {
    uint32_t count;
    float (*x)[3], (*v)[3];
} block;

static block make_block(int dimensions, const uint32_t across[3], double radius) {
    block made = {.count = across[0] * across[1] * (dimensions == 3 ? across[2] : 1)};
    made.x = test_alloc(made.count, sizeof *made.x);
    made.v = test_alloc(made.count, sizeof *made.v);
    for (uint32_t i = 0; i < made.count; i++) {
        uint32_t rest = i;
        for (int axis = 0; axis < dimensions; rest /= across[axis++]) {
            made.x[i][axis] =
                (float)(0.5 + radius * (2.0 * (rest % across[axis]) + 1 - across[axis]));
        }
    }
    return made;
}

typedef struct momenta {
    double linear[3], angular[3]; // the second is about the centre of mass
} momenta;

static momenta momenta_now(void) {
    particles p = read_particles();
    momenta sum = {0};
    double centre[3] = {0};
    for (uint32_t i = 0; i < 3 * p.count; i++) {
        centre[i % 3] += (double)p.x[i / 3][i % 3] / p.count;
    }
    for (uint32_t i = 0; i < p.count; i++) {
        for (int a = 0; a < 3; a++) {
            int b = (a + 1) % 3;
            int c = (a + 2) % 3;
            sum.linear[a] += (double)p.mass[i] * p.v[i][a];
            sum.angular[a] += p.mass[i] * ((p.x[i][b] - centre[b]) * p.v[i][c] -
                                           (p.x[i][c] - centre[c]) * p.v[i][b]);
        }
    }
    return sum;
}

static double relative_change(const double from[3], const double to[3]) {
    return hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]) /
           hypot(hypot(from[0], from[1]), from[2]);
}

static void check_spin(int dimensions, const char *material, double seconds) {
    load_scene(test_format("%sgroups: {a: {solver: mpm, params: {material: %s}, sources: []}}",
                           weightless(dimensions), material));
    block cube = make_block(dimensions, (uint32_t[]){20, 20, 20}, 0.008);
    float tilt = dimensions == 3 ? 1.5F : 0; // the spin about x, beside 4 rad/s about z
    for (uint32_t i = 0; i < cube.count; i++) {
        float *x = cube.x[i];
        cube.v[i][0] = 0.05F - 4 * (x[1] - 0.5F);
        cube.v[i][1] = 0.03F + 4 * (x[0] - 0.5F) - tilt * (x[2] - 0.5F);
        cube.v[i][2] = tilt * (x[1] - 0.5F);
    }
    add_particles(cube.count, cube.x, cube.v, 0.008F);
    momenta first = momenta_now();
    double linear = 0;
    double angular = 0;
    for (int frame = 0; frame < 20 * seconds; frame++) {
        step(1, frame % 2 ? 0.03 : 0.07); // so that the step changes
        momenta now = momenta_now();
        linear = fmax(linear, relative_change(first.linear, now.linear));
        angular = fmax(angular, relative_change(first.angular, now.angular));
    }
    report("%dD %s: momentum within %.4f%%, angular momentum within %.4f%%", dimensions, material,
           100 * linear, 100 * angular);
    NEAR(linear, 0, 1e-3);
    NEAR(angular, 0, 1e-3);
}

SLOW_GPU_TEST(physics, mpm_keeps_the_momenta_of_a_spinning_block) {
    check_spin(2, "jelly", validating() ? 2 : 0.3);
    if (validating()) {
        check_spin(2, "snow", 2);
        check_spin(3, "jelly", 2);
    }
}

// A free bar's first mode has the period 2 L / c. 2D is plane strain, which is a little stiffer.
static void check_bar(int dimensions, const char *params, double modulus, double density) {
    load_scene(test_format("%sgroups: {a: {solver: mpm, params: {%s}, sources: []}}",
                           weightless(dimensions), params));
    double length = 0.8;
    double speed = sqrt(modulus / density / (dimensions == 2 ? 1 - 0.3 * 0.3 : 1));
    double period = 2 * length / speed;
    block bar = make_block(dimensions, (uint32_t[]){50, 6, 6}, 0.008);
    for (uint32_t i = 0; i < bar.count; i++) {
        bar.v[i][0] = (float)(0.005 * speed * sin(M_PI * (bar.x[i][0] - 0.5) / length));
    }
    add_particles(bar.count, bar.x, bar.v, 0.008F);
    double before = 1;
    double crossed[2] = {0};
    double peak = 0;
    for (int k = 1, crossings = 0; k <= 100; k++) {
        step(1, period / 40);
        particles p = read_particles();
        double sums[2] = {0};
        for (uint32_t i = 0; i < p.count; i++) {
            sums[0] += p.v[i][0] * bar.v[i][0];
            sums[1] += bar.v[i][0] * bar.v[i][0];
        }
        double now = sums[0] / sums[1];
        if (before > 0 && now <= 0) {
            crossed[crossings++ > 0] = (k - now / (now - before)) / 40;
        }
        peak = k > 60 ? fmax(peak, now) : 0;
        before = now;
    }
    double ratio = (crossed[1] - crossed[0]) / 2;
    report("%dD, %g Pa: %.4f of the period, and %.1f%% of the height after two", dimensions,
           modulus, ratio, 100 * peak);
    NEAR(ratio, 1, 0.05);
    NEAR(peak, 0.95, 0.05);
}

SLOW_TEST(physics, mpm_rings_as_an_elastic_bar_does) {
    check_bar(2, "", 5e4, 1000);
    check_bar(2, "youngs_modulus: 2e11, density: 7800", 2e11, 7800);
    if (validating()) {
        check_bar(3, "", 5e4, 1000);
    }
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// A quarter of a cylinder stands between two smooth walls, on a floor that is a collider.
// Its particles are `across` to its radius of 0.1 m.
static void load_column(const char *group, int across, const char *colliders, const char *sources) {
    double cell = 0.2 / across;
    load_scene(test_format("domain: {min: [0, %g, 0], max: [%g, %g, %g], friction: 0}\n"
                           "colliders: [%s]\ngroups: {a: {%s, sources: [%s]}}",
                           -2 * cell, 5 * across * cell, 5 * across * cell, 5 * across * cell,
                           colliders, group, sources));
}

static double lube(double aspect) {
    return aspect < 1.7 ? 1.24 * aspect : 1.6 * sqrt(aspect);
}

// Lets it fall, and gives its run-out over that of Lube et al. 2004. The deposit's edge is the
// circle that holds 99.9% of it, so that a stray grain does not count.
static double run_out(const char *series, double aspect) {
    run_for(0.2 + 3.2 * sqrt(aspect * 0.1 / 9.81));
    particles p = read_particles();
    double *distances = test_alloc(p.count, sizeof *distances);
    for (uint32_t i = 0; i < p.count; i++) {
        distances[i] = hypotf(p.x[i][0], p.x[i][2]);
    }
    qsort(distances, p.count, sizeof *distances, compare_doubles);
    double spread = distances[p.count * 999 / 1000] / 0.1 - 1;
    report("%s, aspect ratio %.2f, %u particles: %.2f of the run-out, and %.2f for 99%% of them",
           series, aspect, p.count, spread / lube(aspect),
           (distances[p.count * 99 / 100] / 0.1 - 1) / lube(aspect));
    plot_point(series, aspect, spread);
    NEAR(rms_speed(), 0, 0.01);
    return spread / lube(aspect);
}

static void check_sand_column(double aspect, int across) {
    double radius = 0.05 / across;
    load_column("solver: mpm, params: {material: sand}", across, "{shape: plane}", "");
    float(*x)[3] = test_alloc((size_t)(aspect * across * across * across) + 1, sizeof *x);
    uint32_t count = 0;
    for (int k = 0; k < (int)lround(aspect * across) * across * across; k++) {
        int cell[3] = {k % across, k / (across * across), k / across % across};
        for (int axis = 0; axis < 3; axis++) {
            x[count][axis] = (float)((2 * cell[axis] + 1) * radius);
        }
        count += hypotf(x[count][0], x[count][2]) < 0.1;
    }
    add_particles(count, x, NULL, (float)radius);
    double ratio = run_out("mpm", aspect);
    NEAR(ratio, 1, 0.25);
}

VALIDATION_TEST(physics, mpm_sand_runs_out_as_lubes_columns_did) {
    plot_begin("lube", "aspect ratio", "(R - R0) / R0");
    for (int k = 0; k <= 42; k++) {
        plot_point("=Lube et al. 2004", k / 10.0, lube(k / 10.0));
    }
    check_sand_column(0.5, 32);
    check_sand_column(1, 24);
    check_sand_column(2, 20);
    check_sand_column(4, 20);
}

// The bounds are round silt's own behaviour, which docs/pbd.md reports. The grains settle in a
// tube.
VALIDATION_TEST(physics, pbd_grains_run_out_as_far_as_their_floor_lets_them) {
    plot_begin("lube", "aspect ratio", "(R - R0) / R0");
    for (int k = 0; k < 6; k++) {
        bool rough = k < 3;
        load_column(
            "solver: pbd, radius: [0.0036, 0.0044]", 12,
            test_format("{shape: plane%s}, {shape: capsule, radius: 0.1, length: 4, "
                        "container: true, friction: 0}",
                        rough ? ", friction: 0.7" : ""),
            test_format("{fill: box, min: [0, 0, 0], max: [0.1, %g, 0.1]}", 0.08 * (1 << k % 3)));
        run_for(0.5);
        double aspect = pile_depth() / 0.1;
        silt_collider_remove(silt_world_collider(fx.world, 1));
        double ratio = run_out(rough ? "pbd, floor of 0.7" : "pbd", aspect);
        NEAR(ratio, rough ? 0.7 : 1.2, rough ? 0.2 : 0.4);
    }
}

static double centre_of_mass(particles p, int axis) {
    double sum = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        sum += p.x[i][axis];
    }
    return sum / p.count;
}

// Every scene with colliders has a measured one, so that they share their shaders.
static void load_with(const char *world, const char *colliders, const char *params,
                      const char *sources) {
    load_scene(test_format("dimensions: 2\n%s\ncolliders: [%s]\n"
                           "groups: {a: {solver: mpm, params: {%s}, sources: [%s]}}",
                           world, colliders, params, sources));
}

static const silt_collider_state *collider_state(size_t index) {
    return silt_collider_get_state(silt_world_collider(fx.world, index));
}

// A slab on a floor of friction 0.5, which lies `level` above the wall, under tilted gravity.
static void check_slope(double level, double degrees) {
    double along = 9.81 * sin(degrees * M_PI / 180);
    double into = 9.81 * cos(degrees * M_PI / 180);
    load_with(test_format("gravity: [%g, %g]\ndomain: {max: [2, 1], friction: 0.5}", along, -into),
              test_format("{shape: plane, position: [0, %g], friction: 0.5, measure: true}",
                          level > 0 ? level : -1),
              "",
              test_format("{fill: box, min: [0.1, %g], max: [0.501, %g]}", level, level + 0.081));
    run_for(0.3);
    silt_stats first = stats();
    double from = centre_of_mass(read_particles(), 0);
    step(1, 0.3);
    double gained = (stats().momentum[0] - first.momentum[0]) / first.mass / 0.3;
    double moved = centre_of_mass(read_particles(), 0) - from;
    double expected = fmax(along - 0.5 * into, 0);
    report("%g degrees, %g m up: %.3f m/s^2 for %.3f, and %.2f mm", degrees, level, gained,
           expected, 1000 * moved);
    if (expected > 0) {
        NEAR(gained, expected, 0.05 * expected);
    } else {
        NEAR(moved, 0, 1e-3);
    }
    if (level > 0) {
        NEAR(collider_state(0)->impulse[1] / (0.3 * first.mass), -into, 0.02 * into);
    }
}

SLOW_TEST(physics, mpm_sticks_and_slides_as_coulomb_says) {
    for (int k = 0; k < (validating() ? 5 : 2); k++) { // the floor crosses a cell of 0.04
        check_slope(0.05 * k, 22);
        check_slope(0.05 * k, 35);
    }
}

static void check_rest(const char *material, const char *shape, double mass) {
    load_with("domain: {max: [0.48, 0.48]}",
              test_format("{shape: %s, position: [0.24, 0.2], mass: %g}", shape, mass),
              test_format("material: %s", material), "{fill: box, max: [0.48, 0.121]}");
    run_for(validating() ? 1.5 : 0.7);
    double height = collider_state(0)->position[1];
    double seconds = validating() ? 1 : 0.3;
    step(1, seconds / 2);
    step(1, seconds / 2);
    double sunk = height - collider_state(0)->position[1];
    report("%s, %s, %g kg: its underside is at %.4f m, and sinks %.2f mm in %g s", material, shape,
           mass, height - 0.08, 1000 * sunk, seconds);
    NEAR(height - 0.08, 0.12, 0.01);
    NEAR(sunk, 0, 0.002);
    NEAR(collider_state(0)->impulse[1] / (mass * 9.81 * seconds / 2), 1, 0.05);
}

SLOW_TEST(physics, mpm_bears_light_and_heavy_bodies) {
    static const char *const materials[] = {"sand", "jelly", "snow"};
    for (int k = 0; k < (validating() ? 3 : 1); k++) {
        check_rest(materials[k], "box, size: [0.2, 0.16]", 0.03);
        check_rest(materials[k], "box, size: [0.2, 0.16]", 40);
        if (validating()) {
            check_rest(materials[k], "circle, radius: 0.08", 2);
        }
    }
}

SLOW_TEST(physics, mpm_throws_a_body_and_loses_the_momentum_that_it_gives) {
    static const double masses[] = {0.04, 4, 40, 400};
    for (size_t k = 0; k < SILT_COUNT(masses); k++) {
        load_with("gravity: [0, 0]\ndomain: {min: [-1, 0], max: [2, 1]}",
                  test_format("{shape: box, size: [0.2, 0.3], position: [0.46, 0.5], mass: %g}",
                              masses[k]),
                  "", "{fill: box, min: [0.1, 0.4], max: [0.301, 0.601], velocity: [1, 0]}");
        silt_stats first = stats();
        run_for(0.3);
        double speed = collider_state(0)->velocity[0];
        double kept = (stats().momentum[0] + masses[k] * speed) / first.momentum[0];
        double together = first.mass / (first.mass + masses[k]);
        report("%g kg: %.3f of the speed that they would share, and %.5f of the momentum",
               masses[k], speed / together, kept);
        NEAR(kept, 1, 0.005);
        NEAR(speed / together, 1.5, 0.52);
    }
}

// Sand is dropped into a tilted box of no thickness, and more onto its lid.
SLOW_TEST(physics, mpm_stays_on_its_side_of_a_thin_surface_and_rests_there) {
    load_with("",
              "{shape: box, solid: false, size: [0.4, 0.4], position: [0.5, 0.4], rotation: 17, "
              "measure: true}",
              "material: sand",
              "{fill: box, min: [0.38, 0.3], max: [0.621, 0.521], velocity: [0, -3]}, "
              "{fill: box, min: [0.38, 0.64], max: [0.541, 0.701]}");
    run_for(validating() ? 3 : 1);
    particles before = read_particles();
    step(1, validating() ? 3 : 0.3);
    particles p = read_particles();
    for (uint32_t i = 0; i < p.count; i++) {
        double angle = 17 * M_PI / 180;
        double x = (p.x[i][0] - 0.5) * cos(angle) + (p.x[i][1] - 0.4) * sin(angle);
        double y = (p.x[i][1] - 0.4) * cos(angle) - (p.x[i][0] - 0.5) * sin(angle);
        CHECK((fmax(fabs(x), fabs(y)) < 0.2) == (i < 12 * 11), "%u is at %g, %g", i, x, y);
    }
    double on_lid = furthest_moved(before, p, 99);
    before.count = p.count = 12 * 11;
    double moved = furthest_moved(before, p, 99);
    report("the furthest then moves %.2f mm, and on the lid %.2f", 1000 * moved, 1000 * on_lid);
    NEAR(moved, 0, 0.005);
}

// The mean of a field of floats.
static double mean_of(particles p, const char *field) {
    const float *values = silt_snapshot_field(p.snapshot, field);
    double sum = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        sum += values[i];
    }
    return sum / p.count;
}

// A slab that fills a smooth tube hits its end.
SLOW_TEST(physics, mpm_snow_packs_for_good_where_jelly_springs_back) {
    double depths[2];
    for (int snow = 0; snow < 2; snow++) {
        load_scene(test_format(WEIGHTLESS_2D
                               "domain: {max: [0.08, 2], friction: 0}\n"
                               "groups: {a: {solver: mpm, params: {material: %s}, sources: "
                               "[{fill: box, max: [0.08, 0.401], velocity: [0, %d]}]}}",
                               snow ? "snow" : "jelly", snow ? -4 : -1));
        run_for(0.25);
        particles p = read_particles();
        depths[snow] = (p.x[p.count - 1][1] - p.x[0][1]) / 0.38;
        double rebound = stats().momentum[1] / stats().mass / (snow ? 4 : 1);
        report("%s: %.3f of its length, J %.3f, rebound %.2f", snow ? "snow" : "jelly",
               depths[snow], exp(mean_of(p, "dilation")), rebound);
        NEAR(rebound, snow ? 0.2 : 0.9, snow ? 0.2 : 0.1);
    }
    NEAR(depths[0], 1, 0.03);
    NEAR(depths[1], 0.85, 0.1);
}

// Twice the height of the centre of mass is the depth of a level bed.
SLOW_TEST(physics, mpm_sand_keeps_its_volume_through_a_fall) {
    load_scene("dimensions: 2\ndomain: {max: [0.32, 1.6]}\ngroups: {a: {solver: mpm, params: "
               "{material: sand, friction_angle: 10}, sources: [{fill: box, min: [0, 0.2], max: "
               "[0.161, 0.841]}]}}");
    run_for(validating() ? 4 : 1.5);
    report("%.3f of its volume", pile_depth() / 0.32);
    NEAR(pile_depth() / 0.32, 1, 0.15);
}

TEST(physics, mpm_sources_give_their_own_material) {
    load_scene(WEIGHTLESS_2D
               "groups: {a: {solver: mpm, params: {material: sand}, sources: ["
               "{fill: box, min: [0.1, 0.1], max: [0.121, 0.121]},"
               "{fill: box, min: [0.3, 0.1], max: [0.321, 0.121], material: Snow},"
               "{fill: box, min: [0.5, 0.1], max: [0.521, 0.121], material: jelly, mass: 3},"
               "{fill: box, min: [0.7, 0.1], max: [0.721, 0.121], material: 1, density: 100, "
               "youngs_modulus: 1e6}]}}");
    step(1, 0.01);
    particles p = read_particles();
    const int32_t *material = silt_snapshot_field(p.snapshot, "material");
    static const double densities[] = {1600, 400, 7500, 100};
    REQUIRE(p.count == 4 && material[0] == 0 && material[1] == 2 && material[2] == 1);
    for (int i = 0; i < 4; i++) {
        NEAR(p.mass[i] / 0.0004, densities[i], 0.01);
    }
    REQUIRE(stats().substeps > 0.01 * sqrt(1e6 / 100) / 0.04);

    REFUSED(
        try_scene("groups: {a: {solver: mpm, sources: [{fill: box, count: 1, material: mud}]}}"),
        SILT_ERROR_INPUT, "jelly, snow, sand");
    static const char *const bad[][2] = {{"material: 4", "material"},
                                         {"density: -1", "density"},
                                         {"youngs_modulus: -1", "youngs_modulus"}};
    for (size_t k = 0; k < SILT_COUNT(bad); k++) {
        REFUSED(try_scene(
                    test_format(WEIGHTLESS_2D
                                "groups: {a: {solver: mpm, sources: [{fill: box, count: 1, %s}]}}",
                                bad[k][0])),
                SILT_ERROR_INPUT, bad[k][1]);
    }
}

static void load_nozzle(const char *keys) {
    load_scene(test_format("dimensions: 2\ngroups: {a: {solver: mpm, sources: [{emit: nozzle, "
                           "position: [0.5, 0.06], direction: [0, -1], radius: 0.06, speed: 2, "
                           "stop: 0.03, lifetime: 9, %s}]}}",
                           keys));
}

// What it emits is far stiffer than the first frame's step was planned for.
TEST(physics, mpm_emitters_give_their_own_material) {
    load_nozzle("material: snow, youngs_modulus: 2e6");
    run_for(0.1);
    particles p = read_particles();
    REQUIRE(p.count > 10 && stats().max_speed < 3);
    for (uint32_t i = 0; i < p.count; i++) {
        NEAR(p.mass[i] / 0.0004, 400, 0.01);
    }
    REQUIRE(stats().substeps > sqrt(2e6 / 400) / 0.04 / 60);

    load_nozzle("material: 9");
    step(1, 0.02);
    REFUSED(silt_world_step(fx.world, 0.02, &fx.error), SILT_ERROR_UNSTABLE, "jelly, snow or sand");
}

// It is twice as fast as its own waves.
SLOW_TEST(physics, mpm_jelly_regains_its_shape_after_a_hard_blow) {
    load_scene(WEIGHTLESS_2D
               "domain: {max: [3, 1]}\ngroups: {a: {solver: mpm, sources: [{fill: circle, "
               "position: [0.3, 0.5], radius: 0.2, velocity: [-15, 0]}]}}");
    double spreads[2] = {0};
    for (int k = 0; k < 2; k++) {
        run_for(0.25 * k);
        particles p = read_particles();
        double centre = centre_of_mass(p, 0);
        for (uint32_t i = 0; i < p.count; i++) {
            spreads[k] += fabs(p.x[i][0] - centre);
        }
    }
    report("%.2f of its width", spreads[1] / spreads[0]);
    NEAR(spreads[1] / spreads[0], 1, 0.3);
}

// The bed's own weight has compressed it, and a fast grain far above it makes it much stiffer.
SLOW_TEST(physics, mpm_sand_lies_still_as_it_is_stiffened) {
    load_scene(
        "dimensions: 2\ndomain: {max: [0.4, 8]}\ngroups: {a: {solver: mpm, params: {material: "
        "sand}, sources: [{fill: box, max: [0.4, 0.201]}]}}");
    run_for(0.6);
    double substeps = stats().substeps;
    particles before = read_particles();
    add_particles(1, (float[]){0.2F, 1, 0}, (float[]){0, 40, 0}, 0.01F);
    run_for(0.05);
    REQUIRE(stats().substeps > 5 * substeps);
    particles after = read_particles();
    after.count--;
    NEAR(furthest_moved(before, after, 99), 0, 1e-3);
}
