// Even births and nozzles, under a solver whose particles only drift.
#include "tests/support/harness.h"

#include <stdlib.h>

static const double PITCH = 0.01;

static const silt_source drift = {
    "drift.glsl", "void drift(int i) { set_position(position(i) + velocity(i) * world.dt); }"};
static const silt_kernel kernels[] = {{.name = "drift", &drift, "position velocity", "position"}};
static const silt_solver_desc drifting = {SILT_SOLVER_HEADER, .name = "drifting",
                                          .flags = SILT_SOLVER_EVEN_BIRTHS,
                                          .kernels = SILT_TABLE(kernels)};

static const char *vector(int dimensions, double x, double y, double z) {
    return dimensions == 2 ? test_format("[%g, %g]", x, y) : test_format("[%g, %g, %g]", x, y, z);
}

static const char *weightless(int d, const char *solver, const char *source) {
    return test_format("dimensions: %d\ngravity: %s\ndomain: {min: %s, max: %s}\n"
                       "groups: {a: {solver: %s, radius: %g, sources: [{%s}]}}",
                       d, vector(d, 0, 0, 0), vector(d, -2, -2, -2), vector(d, 2, 2, 2), solver,
                       PITCH / 2, source);
}

static void load_drifting(int d, const char *source) {
    OK(silt_registry_find(fx.registry, "drifting", NULL) ||
       silt_registry_add(fx.registry, &drifting, &fx.error));
    fx.warnings[0] = '\0';
    load_scene(weightless(d, "drifting", source));
}

// In pitches.
static double closest_pair(particles p) {
    double least = INFINITY;
    for (uint32_t i = 0; i < p.count; i++) {
        REQUIRE(isfinite(p.x[i][0] + p.x[i][1] + p.x[i][2]));
        for (uint32_t j = 0; j < i; j++) {
            least = fmin(least, hypotf(hypotf(p.x[i][0] - p.x[j][0], p.x[i][1] - p.x[j][1]),
                                       p.x[i][2] - p.x[j][2]));
        }
    }
    return least / PITCH;
}

static double warned_rate(void) {
    CONTAINS(fx.warnings, "can carry at most ");
    return strtod(strstr(fx.warnings, "at most ") + strlen("at most "), NULL);
}

typedef struct outlet {
    const char *source;
    double area; // across the flow, which is 1 m/s
} outlet;

static void check_outlets(int d) {
    const char *square = d == 2 ? "polygon, points: [[0, 0], [0.1, 0], [0.1, 0.1], [0, 0.1]]"
                                : "mesh, file: square.obj";
    write_scratch("square.obj", "v 0 0 0\nv 0.06 0 0\nv 0.06 0 0.06\nv 0 0 0.06\nf 1 2 3 4\n");
    const char *size = vector(d, 0.064, 0.03, 0.043);
    double depth = d == 2 ? 1 : 0.043;
    double disc = d == 2 ? 0.066 : M_PI * 0.033 * 0.033;
    const outlet outlets[] = {
        {"emit: point, speed: 1", pow(PITCH, d - 1)},
        {"emit: cone, radius: 0.033, angle: 0, speed: 1", disc},
        {"emit: cone, radius: 0.033, speed: [1, 1.5]", disc},
        {test_format("emit: cone, radius: 0.033, angle: 0, speed: 0.8, drift: %s",
                     vector(d, 0.6, 0, 0)),
         0.8 * disc},
        {"emit: sphere, radius: 0.033, speed: 1", d == 2 ? M_PI * disc : 4 * disc},
        {test_format("emit: sphere, radius: 0.033, velocity: %s", vector(d, 0.6, 0.8, 0)), disc},
        {test_format("emit: box, size: %s, speed: 1", size), 0.064 * depth},
        {test_format("emit: box, size: %s, speed: 1, direction: %s", size, vector(d, 3, 4, 0)),
         (0.8 * 0.064 + 0.6 * 0.03) * depth},
        {test_format("emit: %s, speed: 1", square), d == 2 ? 0.4 : 0.0036},
    };
    for (size_t k = 0; k < SILT_COUNT(outlets); k++) {
        load_drifting(d, test_format("%s, rate: 1e6", outlets[k].source));
        double most = warned_rate();
        NEAR(most / (outlets[k].area / pow(PITCH, d)), 1, 0.03);
        for (int slower = 1; slower <= 3; slower += 2) {
            load_drifting(d, test_format("%s, rate: %g", outlets[k].source, most / slower));
            CHECK(!fx.warnings[0], "%s", fx.warnings);
            step(5, 0.02);
            particles p = read_particles();
            NEAR(p.count, 0.1 * most / slower, 0.51);
            CHECK(closest_pair(p) > 0.9, "%dD, %s: %g apart", d, outlets[k].source,
                  closest_pair(p));
        }
        load_drifting(d, test_format("%s, bursts: [{count: 333}]", outlets[k].source));
        step(1, 1e-4);
        particles p = read_particles();
        REQUIRE(p.count == 333);
        CHECK(closest_pair(p) > 0.98, "%dD, a burst of %s: %g apart", d, outlets[k].source,
              closest_pair(p));
    }
}

BACKEND_TEST(openings, every_emitter_carries_its_area_times_its_speed_without_overlap) {
    check_outlets(2);
    check_outlets(3);
}

TEST(openings, a_burst_with_room_stays_in_its_shape_and_fills_it) {
    load_drifting(3, "emit: box, size: [0.4, 0.2, 0], bursts: [{count: 200}]");
    step(1, 0.01);
    NEAR(stats().max_position[0], 0.19, 0.01);
    NEAR(stats().min_position[1], -0.09, 0.01);
    NEAR(stats().max_position[2], 0, 0);
}

TEST(openings, a_vast_opening_takes_a_small_rate) {
    load_drifting(3, "emit: box, size: [3.9, 0, 3.9], speed: 1, rate: 5000, particle_radius: 1e-4");
    step(1, 0.1);
    particles p = read_particles();
    int quarters[4] = {0};
    for (uint32_t i = 0; i < p.count; i++) {
        quarters[(p.x[i][0] > 0) + 2 * (p.x[i][2] > 0)]++;
    }
    for (int k = 0; k < 4; k++) {
        NEAR(quarters[k], 125, 12);
    }
}

GPU_TEST(openings, a_nozzle_of_any_width_gives_its_flow_without_overlap) {
    static const double widths[] = {1, 1.05, 1.5, 2.1, 2.3, 2.6, 3.3, 4, 7.7}; // in pitches
    for (int d = 2; d <= 3; d++) {
        for (size_t k = 0; k < SILT_COUNT(widths);
             k += validating() || fx.target == TARGET_COMPUTE ? 1 : 4) {
            double radius = widths[k] * PITCH / 2;
            double flow = 2 * (d == 2 ? 2 * radius : M_PI * radius * radius);
            load_scene(weightless(
                d, "vfx",
                test_format("emit: nozzle, radius: %.9g, flow: %.9g, direction: %s, drift: %s",
                            radius, flow, vector(d, 1, 2, 0.5), vector(d, -1, 0.5, 1))));
            step(7, 0.2 / 7);
            particles p = read_particles();
            NEAR(p.count * pow(PITCH, d) / (flow * 0.2), 1, 0.03);
            CHECK(closest_pair(p) > 0.999, "%dD, %g wide: %g apart", d, widths[k], closest_pair(p));
            NEAR(hypotf(hypotf(p.v[0][0] + 1, p.v[0][1] - 0.5F), p.v[0][2] - (float)(d - 2)), 2,
                 1e-3);
        }
    }
}

TEST(openings, a_nozzle_can_be_changed_and_shut_through_the_api) {
    load_drifting(3, "emit: point, rate: 0");
    silt_emitter_desc desc = silt_nozzle_defaults();
    desc.radius = 0.05F;
    desc.flow = 0.008;
    const silt_world_desc *world = silt_world_get_desc(fx.world);
    NEAR(silt_emitter_max_rate(&desc, silt_group_solver(fx.group), world, &fx.error), 1000, 0.01);
    silt_emitter *nozzle = silt_emitter_add(fx.group, &desc, &fx.error);
    OK(nozzle);
    step(5, 0.1);
    desc.radius = 0.035F;
    desc.flow = 0.004;
    OK(silt_emitter_set(nozzle, &desc, &fx.error));
    step(5, 0.1);
    desc.flow = 0;
    OK(silt_emitter_set(nozzle, &desc, &fx.error));
    step(5, 0.1);
    NEAR(stats().count / 750.0, 1, 0.03);

    desc.rate = 1;
    REFUSED(silt_emitter_set(nozzle, &desc, &fx.error), SILT_ERROR_INPUT, "no rate or bursts");
    desc.rate = 0;
    desc.speed[1] = 1;
    REFUSED(silt_emitter_set(nozzle, &desc, &fx.error), SILT_ERROR_INPUT, "one speed");
    desc = silt_nozzle_defaults();
    REFUSED(silt_emitter_set(nozzle, &desc, &fx.error), SILT_ERROR_INPUT,
            "radius must be positive");
    desc = silt_emitter_defaults();
    const silt_solver *vfx = silt_registry_find(fx.registry, "vfx", &fx.error);
    REQUIRE(silt_emitter_max_rate(&desc, vfx, world, &fx.error) == INFINITY);
    desc.flow = 1;
    REFUSED(silt_emitter_set(nozzle, &desc, &fx.error), SILT_ERROR_INPUT, "only a nozzle");
}

TEST(openings, a_bad_nozzle_in_a_scene_is_named) {
    static const char *const cases[][2] = {
        {"speed: 1", "needs a `radius`"},
        {"radius: 0.1", "either a `speed` or a `flow`"},
        {"radius: 0.1, speed: 1, flow: 1", "not both"},
        {"radius: 0.1, speed: 1, rate: 10", "takes no `rate`"},
        {"radius: 0.1, speed: [1, 2]", "speed"},
        {"radius: 0.1, flow: -1", "flow"},
        {"radius: 0.1, speed: 1, direction: [0, 0, 0]", "direction that is not zero"},
        {"radius: 1e-30, flow: 1", "far too great"},
    };
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        REFUSED(try_scene(weightless(3, "sph", test_format("emit: nozzle, %s", cases[k][0]))),
                SILT_ERROR_INPUT, cases[k][1]);
    }
    REFUSED(try_scene(weightless(3, "sph", "emit: nozzle, radius: 1e30, speed: 1")),
            SILT_ERROR_LIMIT, "use larger particles");
    load_scene(weightless(3, "vfx", "emit: nozzle, radius: 0.001, speed: 1"));
    CONTAINS(fx.warnings, "narrower than its particles");
}
