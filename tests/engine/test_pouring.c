// Jets of real liquids and grains, at default settings.
#include "tests/support/harness.h"

#include <stdlib.h>

static const char *const liquids[] = {"sph", "dfsph"};
static const double G = 9.81, FRAME = 1.0 / 60;

static const char *vector(int d, double x, double y, double z) {
    return d == 2 ? test_format("[%g, %g]", x, y) : test_format("[%g, %g, %g]", x, y, z);
}

static double speed_of(particles p, uint32_t i) {
    return hypotf(hypotf(p.v[i][0], p.v[i][1]), p.v[i][2]);
}

static double disc_area(int d, double radius) {
    return d == 2 ? 2 * radius : M_PI * radius * radius;
}

// It starts at the origin, and is removed when it has fallen by `height`.
typedef struct jet {
    int d;
    double radius, height;
    double speed, top; // the most that it starts with, and the highest that it starts
    const char *source;
    double rate;  // as a share of what its opening can carry; 0 for a nozzle
    double drift; // of the emitter, along x
} jet;

static void load_jet(const jet *j, const char *solver, const char *more) {
    double h = j->height;
    fx.warnings[0] = '\0';
    load_scene(test_format("dimensions: %d\ndomain: {min: %s, max: %s, walls: open}\n"
                           "groups: {a: {solver: %s, radius: %g, sources: "
                           "[{%s, position: %s, drift: %s%s}]}}",
                           j->d, vector(j->d, -3 * h, -h, -3 * h), vector(j->d, 6 * h, h, 3 * h),
                           solver, j->radius, j->source, vector(j->d, 0, 0, 0),
                           vector(j->d, j->drift, 0, 0), more));
}

static int frames_to_fall(const jet *j) {
    return (int)ceil(1.3 * sqrt(2 * j->height / G) / FRAME);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The distance from the axis that holds 95% of a third of its height.
static double width_of(const jet *j, particles p, int third) {
    double *offsets = test_alloc(p.count, sizeof *offsets);
    size_t count = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        if ((int)(-3 * p.x[i][1] / j->height) == third) {
            offsets[count++] = hypot(p.x[i][0] - j->drift * frames_to_fall(j) * FRAME, p.x[i][2]);
        }
    }
    REQUIRE(count > 0);
    qsort(offsets, count, sizeof *offsets, compare_doubles);
    return offsets[count * 95 / 100];
}

// Over the speed that its fall explains.
static double run_and_find_fastest(const jet *j) {
    double most = 0;
    for (int frame = 0; frame < frames_to_fall(j); frame++) {
        step(1, FRAME);
        particles p = read_particles();
        for (uint32_t i = 0; i < p.count; i++) {
            double drop = fmax(j->top - p.x[i][1], 0);
            REQUIRE(isfinite(speed_of(p, i)));
            most = fmax(most, speed_of(p, i) / sqrt(j->speed * j->speed + 2 * G * drop));
        }
    }
    return most;
}

static const char *rate_key(const jet *j) {
    if (j->rate == 0) {
        return "";
    }
    load_jet(j, "sph", ", rate: 1e8");
    CONTAINS(fx.warnings, "can carry at most ");
    double most = strtod(strstr(fx.warnings, "at most ") + strlen("at most "), NULL);
    return test_format(", rate: %g", j->rate * most);
}

typedef struct jet_figures {
    double width, speed;
} jet_figures;

// Ballistics is what the same emitter does with particles that ignore one another.
static jet_figures measure_jet(const jet *j, const char *solver) {
    const char *rate = rate_key(j);
    double ballistic[3];
    load_jet(j, "vfx", j->rate > 0 ? ", rate: 30000" : "");
    step(frames_to_fall(j), FRAME);
    for (int third = 0; third < 3; third++) {
        ballistic[third] = width_of(j, read_particles(), third);
    }
    load_jet(j, solver, rate);
    CHECK(!fx.warnings[0], "%s", fx.warnings);
    jet_figures found = {.speed = run_and_find_fastest(j)};
    for (int third = 0; third < 3; third++) {
        found.width = fmax(found.width, width_of(j, read_particles(), third) / ballistic[third]);
    }
    report("%s, %dD, %s: %.2f times as wide, %.2f as fast", solver, j->d, j->source, found.width,
           found.speed);
    return found;
}

static void check_jet(const jet *j, const char *solver) {
    jet_figures found = measure_jet(j, solver);
    CHECK(found.width < 1.25 && found.speed < 1.2, "%s, %dD, %s: %g times as wide, %g as fast",
          solver, j->d, j->source, found.width, found.speed);
}

#define DOWN_2D ", direction: [0, -1]"
#define DOWN_3D ", direction: [0, -1, 0]"

BACKEND_TEST(pouring, a_jet_is_as_wide_and_as_fast_as_ballistics_gives) {
    static const jet jets[] = {
        {2, 0.0025, 0.2, 1, 0, "emit: cone, radius: 0.02, angle: 0, speed: 1" DOWN_2D, 1, 0},
        {3, 0.002, 0.09, 0.5, 0, "emit: cone, radius: 0.01, angle: 0, speed: 0.5" DOWN_3D, 1, 0},
        {2, 0.0025, 0.9, 1, 0, "emit: cone, radius: 0.02, angle: 0, speed: 1" DOWN_2D, 1, 0},
        {2, 0.0025, 0.4, 1, 0, "emit: cone, radius: 0.02, angle: 0, speed: 1" DOWN_2D, 0.6, 0},
        {2, 0.0025, 0.4, 1.5, 0, "emit: cone, radius: 0.03, speed: [1, 1.5]" DOWN_2D, 1, 0},
        {2, 0.05, 8, 12, 0, "emit: cone, radius: 0.33, angle: 0, speed: 12" DOWN_2D, 1, 0},
        {2, 0.0025, 0.3, 0.1, 0, "emit: nozzle, radius: 0.05, speed: 0.1" DOWN_2D, 0, 0},
        {2, 0.0025, 0.3, 1.12, 0, "emit: nozzle, radius: 0.017, speed: 1" DOWN_2D, 0, 0.5},
        {2, 0.0025, 0.3, 0.1, 0.01, "emit: box, size: [0.06, 0.02]", 1, 0},
        {2, 0.0025, 0.3, 1, 0.02, "emit: circle, radius: 0.02, velocity: [0, -1]", 1, 0},
        {3, 0.002, 0.15, 3, 0, "emit: nozzle, radius: 0.01, speed: 3" DOWN_3D, 0, 0},
        {3, 0.002, 0.1, 0.86, 0, "emit: nozzle, radius: 0.013, speed: 0.7" DOWN_3D, 0, 0.5},
        {3, 0.002, 0.1, 1, 0.005, "emit: box, size: [0.03, 0.01, 0.018], speed: 1" DOWN_3D, 1, 0},
        {3, 0.002, 0.1, 1, 0, "emit: cone, radius: 0.012, speed: 1" DOWN_3D, 1, 0},
        {3, 0.002, 0.1, 1, 0, "emit: mesh, file: square.obj, speed: 1", 1, 0},
    };
    write_scratch("square.obj", "v -0.012 0 -0.012\nv 0.012 0 -0.012\nv 0.012 0 0.012\n"
                                "v -0.012 0 0.012\nf 1 2 3 4\n");
    for (size_t k = 0; k < (validating() ? SILT_COUNT(jets) : 2); k++) {
        for (size_t s = 0; s < SILT_COUNT(liquids); s++) {
            if (has_turn(s + k)) {
                check_jet(&jets[k], liquids[s]);
            }
        }
    }
}

// Its streams cross, so ballistics is no bound on it. The figures are for docs/validation.md.
TEST(pouring, a_jet_that_falls_back_on_its_opening_stays_finite) {
    static const jet fountain = {
        2, 0.0025, 0.2, 0.5, 0.03, "emit: circle, radius: 0.03, speed: 0.5", 1, 0};
    for (size_t s = 0; validating() && s < SILT_COUNT(liquids); s++) {
        measure_jet(&fountain, liquids[s]);
    }
}

SLOW_TEST(pouring, a_nozzle_pours_grains) {
    static const jet jets[] = {
        {2, 0.0025, 0.15, 0.5, 0, "emit: nozzle, radius: 0.018, speed: 0.5" DOWN_2D, 0, 0},
        {3, 0.002, 0.1, 0.95, 0, "emit: nozzle, radius: 0.011, speed: 0.8" DOWN_3D, 0, 0.5}};
    for (size_t k = 0; k < (validating() ? SILT_COUNT(jets) : 1); k++) {
        check_jet(&jets[k], "pbd");
    }
}

TEST(pouring, a_nozzle_lays_liquid_at_rest_density) {
    for (int d = 2; d <= (validating() ? 3 : 2); d++) {
        for (size_t s = 0; s < SILT_COUNT(liquids); s++) {
            load_scene(test_format("dimensions: %d\ngravity: %s\ndomain: {max: %s}\n"
                                   "groups: {a: {solver: %s, radius: 0.0025, sources: "
                                   "[{emit: nozzle, radius: 0.021, speed: 1}]}}",
                                   d, vector(d, 0, 0, 0), vector(d, 1, 1, 1), liquids[s]));
            step(6, FRAME);
            particles p = read_particles();
            const float *density = silt_snapshot_field(p.snapshot, "density");
            double worst = 0;
            int inside = 0;
            for (uint32_t i = 0; i < p.count; i++) {
                NEAR(p.radius[i], 0.0025, 1e-6);
                if (hypot(p.x[i][0] - 0.5, d == 2 ? 0 : p.x[i][2] - 0.5) < 0.008 &&
                    fabs(p.x[i][1] - 0.55) < 0.03) {
                    worst = fmax(worst, fabs(density[i] / 1000.0 - 1));
                    inside++;
                }
            }
            report("%s, %dD: within %.2f%% of rest density", liquids[s], d, 100 * worst);
            REQUIRE(inside > 20 && worst < 0.02);
        }
    }
}

// Twice the height of the centre of mass, over some sloshing.
static double mean_level(int frames) {
    double sum = 0;
    for (int frame = 0; frame < frames; frame++) {
        step(1, FRAME);
        particles p = read_particles();
        for (uint32_t i = 0; i < p.count; i++) {
            sum += 2.0 * p.x[i][1] / p.count;
        }
    }
    return sum / frames;
}

static double level_of_tank(int d, const char *solver, double viscosity, double width, double depth,
                            const char *source) {
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: %s}\ngroups: {a: {solver: %s, radius: 0.0025, params: "
        "{viscosity: %g}, sources: [{fill: box, min: %s, max: %s}%s]}}",
        d, vector(d, width, 0.3, width), solver, viscosity, vector(d, 0, 0, 0),
        vector(d, width, depth, width), source));
    step(viscosity > 1 ? 90 : 48, FRAME);
    return mean_level(18);
}

// Any tank settles by its compressibility, so the level is compared with that of one filled as
// deep.
static void check_submerged(int d, const char *solver, double viscosity) {
    double width = d == 2 ? 0.1 : 0.06;
    double rise = d == 2 ? 0.06 : 0.03;
    double filled = level_of_tank(d, solver, viscosity, width, 0.05 + rise, "");
    const char *nozzle = test_format(
        ", {emit: nozzle, position: %s, drift: %s, radius: 0.012, flow: %g, start: 0.1, stop: 0.5}",
        vector(d, 0.4 * width, 0.02, width / 2), vector(d, 0.4 * width, 0, 0),
        rise * pow(width, d - 1) / 0.4);
    double poured = level_of_tank(d, solver, viscosity, width, 0.05, nozzle);
    double given = 1 + (poured - filled) / rise;
    report("%s, %dD, %g Pa s: the level rises by %.3f of the flow, or %.3f with its settling",
           solver, d, viscosity, given, (poured - 0.05) / rise);
    NEAR(given, 1, 0.03);
    NEAR(stats().min_radius, 0.0025, 1e-6);
}

BACKEND_TEST(pouring, a_moving_nozzle_under_water_raises_the_level_by_its_flow) {
    for (size_t s = 0; s < SILT_COUNT(liquids); s++) {
        if (has_turn(s)) {
            check_submerged(2, liquids[s], 0.001);
        }
        if (validating()) {
            check_submerged(2, liquids[s], 30);
            check_submerged(3, liquids[s], 0.001);
        }
    }
}

static const char *honey_scene(int d, const char *solver, double viscosity, double drift) {
    return test_format("dimensions: %d\ndomain: {min: %s, max: %s}\ngroups: {a: {solver: %s, "
                       "radius: 0.001, params: {viscosity: %g}, sources: [{emit: nozzle, position: "
                       "%s, direction: %s, drift: %s, radius: 0.005, speed: 0.1}]}}",
                       d, vector(d, -0.1, -0.05, -0.1), vector(d, 0.1, 0.01, 0.1), solver,
                       viscosity, vector(d, 0, 0, 0), vector(d, 0, -1, 0), vector(d, drift, 0, 0));
}

// While the thread hangs, and after it has landed.
static void check_thick(int d, const char *solver, double viscosity) {
    load_scene(honey_scene(d, solver, viscosity, 0));
    int frames = validating() ? 48 : 18;
    double worst = 0;
    for (int frame = 0; frame < frames; frame++) {
        step(1, FRAME);
        particles p = read_particles();
        for (uint32_t i = 0; i < p.count; i++) {
            REQUIRE(speed_of(p, i) < 1.2 * sqrt(0.01 - 2 * G * p.x[i][1]));
            if (fabs(p.x[i][1] + 0.0025) < 0.002) { // in the inlet, and past the step of its birth
                worst = fmax(worst, fabs(speed_of(p, i) / 0.1 - 1));
            }
        }
    }
    double volume = 0;
    particles p = read_particles();
    for (uint32_t i = 0; i < p.count; i++) {
        volume += pow(2 * p.radius[i], d);
    }
    double given = volume / (disc_area(d, 0.005) * 0.1 * frames * FRAME);
    report("%s, %dD, %g Pa s: leaves within %.1f%% of its speed, with %.3f of its flow", solver, d,
           viscosity, 100 * worst, given);
    REQUIRE(worst < 0.1);
    NEAR(given, 1, 0.03);
}

GPU_TEST(pouring, a_thick_liquid_leaves_at_the_speed_of_its_nozzle) {
    for (size_t s = 0; s < SILT_COUNT(liquids); s++) {
        if (has_turn(s + 1)) {
            check_thick(2, liquids[s], 30);
        }
        if (validating()) {
            check_thick(2, liquids[s], 1);
            check_thick(2, liquids[s], 1000);
            check_thick(3, liquids[s], 30);
        }
    }
}

BACKEND_TEST(pouring, a_moving_nozzle_resumes_bit_for_bit) {
    static const double viscosities[] = {30, 0.001};
    for (size_t k = 0; k < (validating() ? 4U : 2U); k++) {
        const char *solver = liquids[(k + k / 2 + 1 + fx.target) % 2];
        const char *scene = honey_scene(2, solver, viscosities[k % 2], 0.05);
        load_scene(scene);
        step(5, FRAME);
        OK(silt_checkpoint_write(fx.world, scratch_path("half.silt"), &fx.error));
        step(4, FRAME);
        particles whole = read_particles();
        load_scene(scene);
        OK(silt_checkpoint_read(fx.world, scratch_path("half.silt"), NULL, NULL, &fx.error));
        step(4, FRAME);
        particles resumed = read_particles();
        REQUIRE(whole.count > 0 && resumed.count == whole.count);
        REQUIRE(memcmp(whole.x, resumed.x, whole.count * sizeof *whole.x) == 0);
    }
}
