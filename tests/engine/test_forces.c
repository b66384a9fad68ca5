// Forces against their closed forms.
#include "tests/support/harness.h"

static void open_space(int dimensions, const char *solver, const char *forces) {
    load_scene(test_format(
        "dimensions: %d\n%s\ngroups: {a: {solver: %s}}\nforces: {%s}", dimensions,
        dimensions == 2 ? "gravity: [0, 0]\ndomain: {min: [-9, -9], max: [9, 9]}"
                        : "gravity: [0, 0, 0]\ndomain: {min: [-9, -9, -9], max: [9, 9, 9]}",
        solver, forces));
}

// With u the terminal velocity: v = u + (v0 - u) exp(-k t), x = u t + (v0 - v) / k.
BACKEND_TEST(physics, drag_and_wind_relax_the_velocity_exponentially) {
    load_scene("domain: {min: [-9, -9, -9], max: [9, 9, 9]}\ngroups: {a: {solver: vfx}}");
    silt_force_desc wind = silt_force_defaults();
    silt_force *force = silt_force_add(fx.world, &wind, &fx.error);
    OK(force);
    static const float strengths[] = {0.5F, 8, 200};
    double worst = 0;
    for (uint32_t i = 0; i < SILT_COUNT(strengths); i++) {
        const float start[3] = {4, 2, 0};
        double k = wind.strength = strengths[i];
        wind.vector[2] = (float)i;
        OK(silt_force_set(force, &wind, &fx.error));
        add_particles(1, (const float[3]){0}, start, 0.01F);
        step(12, 1.0 / 24);
        particles p = read_particles();
        for (int axis = 0; axis < 3; axis++) {
            double u = wind.vector[axis] - (axis == 1 ? 9.81 / k : 0);
            double v = u + (start[axis] - u) * exp(-k * 0.5);
            double coasted = (start[axis] - v) / k;
            NEAR(p.v[i][axis], v, 1e-4);
            NEAR(p.x[i][axis], u * 0.5 + coasted, 0.025 * fabs(coasted) + 1e-6);
            worst = fmax(worst, fabs(p.v[i][axis] - v));
        }
    }
    report("velocity off by at most %.1e m/s", worst);
    silt_force_remove(force);
    step(1, 0.1);
    NEAR(read_particles().v[2][1], -9.81 / 200 - 0.981, 1e-4);
}

// A circle of radius r needs the speed sqrt(a r).
BACKEND_TEST(physics, an_orbit_round_an_attractor_keeps_its_radius) {
    open_space(2, "vfx", "sun: {type: attractor, position: [1, 2], strength: 9}");
    add_particles(1, (const float[]){2, 2, 0}, (const float[]){0, 3, 0}, 0.01F);
    double worst = 0;
    for (int second = 1; second <= 10; second++) {
        step(60, 1.0 / 60);
        particles p = read_particles();
        double r = hypotf(p.x[0][0] - 1, p.x[0][1] - 2);
        NEAR(r, 1, 0.002);
        NEAR(p.x[0][1], 2 + sin(3 * second), 0.02);
        worst = fmax(worst, fabs(r - 1));
    }
    report("radius off by at most %.2f%% in 10 s", 100 * worst);
}

TEST(forces, repellers_and_vortices_point_the_right_way_and_fade) {
    open_space(3, "elastic",
               "out: {type: repeller, position: [5, 0, 0], strength: 4, radius: 2}, "
               "whirl: {type: vortex, position: [-5, 0, 0], axis: [0, 0, 3], strength: 6, "
               "radius: 4}, none: {type: wind, velocity: [9, 9, 9], groups: []}");
    add_particles(5, (const float[5][3]){{5, 1, 0}, {5, 0, 2.1F}, {-4, 0, 7}, {5}, {-5}}, NULL,
                  0.1F);
    step(1, 0.001);
    particles p = read_particles();
    const double expected[5][3] = {{0, 4 * 0.5, 0}, {0}, {0, 6 * 27.0 / 32, 0}};
    for (int i = 0; i < 15; i++) {
        NEAR(p.v[i / 3][i % 3] / 0.001, expected[i / 3][i % 3], 1e-4);
    }
}

// Under strong drag particles follow the field, and one with no divergence keeps them even. Random
// places give counts whose variance is their mean.
static void check_turbulence(int d) {
    enum { COUNT = 6000, CELLS = 64 };
    open_space(d, "vfx",
               "air: {type: drag, strength: 60}, "
               "swirl: {type: turbulence, strength: 30, size: 0.5}");
    float(*x)[3] = test_alloc(COUNT, sizeof *x);
    for (int i = 0; i < COUNT * d; i++) {
        x[i / d][i % d] = (float)test_random(-1.2, 1.2);
    }
    add_particles(COUNT, x, NULL, 0.01F);
    step(50, 1.0 / 60);
    particles p = read_particles();
    double speed = sqrt(2 * stats().kinetic_energy / stats().mass);
    int side = d == 2 ? 8 : 4;
    int counts[CELLS] = {0};
    for (int i = 0; i < COUNT; i++) {
        int cell = 0;
        bool inside = true;
        for (int axis = 0; axis < d; axis++) {
            inside &= fabsf(p.x[i][axis]) < 0.6F;
            cell = cell * side + (int)((p.x[i][axis] + 0.6) / 1.2 * side);
        }
        counts[inside ? cell : 0] += inside;
    }
    double mean = COUNT / pow(2, d) / CELLS;
    double dispersion = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        dispersion += pow(counts[cell] - mean, 2) / mean / CELLS;
    }
    report("%dD: rms acceleration %.2f of the strength, variance over mean %.2f", d, speed * 2,
           dispersion);
    NEAR(speed * 60 / 30, 1, 0.25);
    NEAR(dispersion, 1, 4 * sqrt(2.0 / CELLS));
}

GPU_TEST(physics, turbulence_stirs_without_gathering) {
    check_turbulence(2);
    check_turbulence(3);
}

TEST(forces, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"strength: 1", "needs a `type`"},
        {"type: gust", "one of drag, wind"},
        {"type: wind", "needs a `velocity`"},
        {"type: drag, strength: -1", "strength: expected a number of at least 0"},
        {"type: drag, axis: [0, 1, 0]", "axis: unknown key"},
        {"type: drag, groups: b", "there is no group 'b'"},
        {"type: vortex, axis: [0, 0, 0]", "forces.f: a vortex needs an axis"},
        {"type: turbulence, size: 0", "size: expected"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(
            try_scene(test_format("groups: {a: {solver: vfx}}\nforces: {f: {%s}}", cases[i][0])),
            SILT_ERROR_INPUT, cases[i][1]);
    }
    open_space(2, "vfx", "");
    silt_force_desc desc = silt_force_defaults();
    desc.strength = NAN;
    REFUSED(silt_force_add(fx.world, &desc, &fx.error), SILT_ERROR_INPUT, "finite");
    desc.strength = -1;
    REFUSED(silt_force_add(fx.world, &desc, &fx.error), SILT_ERROR_INPUT, "negative");
}
