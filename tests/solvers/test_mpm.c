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
            made.x[i][axis] = (float)(0.5 + radius * (2.0 * (rest % across[axis]) + 1 - across[axis]));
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

SLOW_TEST(physics, mpm_keeps_the_momenta_of_a_spinning_block) {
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
    report("%dD, %g Pa: %.4f of the period, and %.1f%% of the height after two", dimensions, modulus,
           ratio, 100 * peak);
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

// The run-out of a cylinder, over that of Lube et al. 2004. The deposit's edge is taken as the
// circle that holds 99% of it, so that stray grains do not count.
static double run_out(const char *group, double aspect, uint32_t across, double jitter) {
    double base = 0.1;
    double radius = base / across;
    uint32_t layers = (uint32_t)lround(aspect * across / 2);
    load_scene(test_format("domain: {min: [-1, 0, -1]}\ngroups: {a: {%s, sources: []}}", group));
    block column = make_block(3, (uint32_t[]){across, layers, across}, radius);
    uint32_t count = 0;
    for (uint32_t i = 0; i < column.count; i++) {
        const float *x = column.x[i];
        float *kept = column.v[count];
        for (int axis = 0; axis < 3; axis++) {
            kept[axis] = (float)(x[axis] - 0.5 + (axis == 1 ? layers : jitter * test_random(-1, 1)) * radius);
        }
        count += hypot(x[0] - 0.5, x[2] - 0.5) < base;
    }
    add_particles(count, column.v, NULL, (float)(radius * (1 - jitter)));
    run_for(0.3 + 3 * sqrt(aspect * base / 9.81));
    particles p = read_particles();
    double *distances = test_alloc(count, sizeof *distances);
    for (uint32_t i = 0; i < count; i++) {
        distances[i] = hypotf(p.x[i][0], p.x[i][2]);
    }
    qsort(distances, count, sizeof *distances, compare_doubles);
    double expected = aspect < 1.7 ? 1.24 * aspect : 1.6 * sqrt(aspect);
    double ratio = (distances[count * 99 / 100] / base - 1) / expected;
    report("%s, aspect %g, %u across: %.2f of the run-out; the furthest grain %.2f; rms %.1e m/s",
           group, aspect, across, ratio, (distances[count - 1] / base - 1) / expected, rms_speed());
    plot_point(test_format("%.3s", strchr(group, ' ') + 1), aspect, ratio * expected);
    return ratio;
}

VALIDATION_TEST(physics, mpm_sand_runs_out_as_lubes_columns_did) {
    plot_begin("lube", "aspect ratio", "(R - R0) / R0");
    for (int k = 0; k < 4; k++) {
        double aspect = 0.5 * (1 << k);
        run_out("solver: mpm, params: {material: sand}", aspect, 24, 0);
    }
}
