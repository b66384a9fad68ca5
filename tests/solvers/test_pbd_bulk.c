// Piles, heaps and flows of the pbd solver, against experiment. `make validate` runs the long
// forms.
#include "grains.h"

static void check_column(int dimensions, double radius, int across) {
    double d = 2 * radius;
    double width = across * d;
    bool flat = dimensions == 2;
    const char *z = flat ? "" : test_format(", %g", width);
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: [%g, %g%s], walls: [periodic, closed%s]}\n"
        "groups: {a: {solver: pbd, radius: [%g, %g], sources: [{fill: box, count: %d}]}}",
        dimensions, width, (flat ? 75 : 105) * d, z, flat ? "" : ", periodic", 0.9 * radius,
        1.1 * radius, flat ? 42 * across : 46 * across * across));
    const char *series = test_format("%dD, radius %g mm", dimensions, 1000 * radius);
    plot_begin("column", "time, s", "log10 of the greatest speed, m/s");
    for (int tenth = 1; tenth <= (validating() ? 30 : 15); tenth++) {
        run_for(0.1);
        plot_point(series, tenth / 10.0, log10(stats().max_speed + 1e-7));
    }
    particles settled = read_particles();
    double seconds = validating() ? 2 : 0.5;
    run_for(seconds);
    double moved = furthest_moved(settled, read_particles(), width) / d;
    double depth = pile_depth() / d;
    report("%s: %.1f deep, mean overlap %.2f%%, furthest move %.4f diameters in %g s, fastest %.1e "
           "m/s, %u substeps",
           series, depth, 100 * mean_overlap(width), moved, seconds, stats().max_speed,
           stats().substeps);
    NEAR(depth, 42, 3);
    NEAR(mean_overlap(width), 0, 0.02);
    NEAR(moved, 0, 0.05);
}

SLOW_TEST(physics, a_column_of_grains_settles_without_jitter_or_creep) {
    check_column(2, 0.005, validating() ? 30 : 5);
    if (validating()) {
        check_column(2, 0.01, 30);
        check_column(3, 0.01, 10);
        check_column(3, 0.005, 10);
    }
}

// The share of a layer that the grains fill, from the part of each that is within it.
static double packing(int dimensions, double width, double low, double high) {
    particles p = read_particles();
    double filled = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        double r = p.radius[i];
        for (int side = -1; side <= 1; side += 2) {
            double h = fmin(fmax(((side < 0 ? low : high) - p.x[i][1]) / r, -1), 1);
            filled +=
                side * r * r *
                (dimensions == 2 ? asin(h) + h * sqrt(1 - h * h) : M_PI * r * (h - h * h * h / 3));
        }
    }
    return filled / ((high - low) * pow(width, dimensions - 1));
}

// O'Hern et al. 2003. They fall from random places, shaken a little.
static void check_packing(int dimensions, int across, int layers, double expected) {
    double width = across * 0.024;
    bool flat = dimensions == 2;
    uint32_t count = (uint32_t)(layers * across * (flat ? 1 : across));
    load_scene(test_format(
        "dimensions: %d\ndomain: {max: [%g, 4%s], walls: [periodic, closed%s]}\n"
        "groups: {a: {solver: pbd, params: {friction: 0, mean_overlap: 0.003}, sources: []}}",
        dimensions, width, flat ? "" : test_format(", %g", width), flat ? "" : ", periodic"));
    for (int large = 0; large < 2; large++) {
        float(*x)[3] = test_alloc(count / 2, sizeof *x);
        for (uint32_t k = 0; k < count / 2 * 3; k++) {
            x[k / 3][k % 3] = (float)test_random(0, k % 3 == 1 ? 0.024 * layers * 2 : width);
        }
        add_particles(count / 2, x, NULL, large ? 0.014F : 0.01F);
    }
    run_for(validating() ? 4 : 2);
    double top = pile_depth();
    const char *series = test_format("%dD", dimensions);
    plot_begin("packing", "height, as a share of the pile's", "share filled");
    for (int k = 0; k < 22; k++) {
        plot_point(series, (k + 0.5) / 20,
                   packing(dimensions, width, top * k / 20, top * (k + 1) / 20));
    }
    double found = packing(dimensions, width, 0.07, top - 0.07);
    report("%s: %.3f, mean overlap %.2f%%", series, found, 100 * mean_overlap(width));
    NEAR(found, expected, 0.03);
    NEAR(mean_overlap(width), 0, 0.005);
}

SLOW_TEST(physics, frictionless_grains_pack_as_hard_ones_do) {
    check_packing(2, validating() ? 40 : 12, validating() ? 30 : 14, 0.84);
    if (validating()) {
        check_packing(3, 14, 24, 0.64);
    }
}

// A cone of slope s, in D dimensions, has mean height / mean distance from its axis = s / (D - 1).
// Grains that have skidded away from it are left out.
static double heap_angle(int dimensions, particles poured) {
    particles p = read_particles();
    const int32_t *contacts = silt_snapshot_field(poured.snapshot, "contacts");
    double height = 0;
    double distance = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        if (contacts[i] > 1) {
            height += p.x[i][1];
            distance += hypotf(p.x[i][0], p.x[i][2]);
        }
    }
    return atan((dimensions - 1) * height / distance) * 180 / M_PI;
}

static double pour(int dimensions, const char *params, int count) {
    bool flat = dimensions == 2;
    double rate = flat ? 150 : 2000;
    double height = 0.1 + (flat ? 0.016 * sqrt(count) : 0.017 * cbrt(count));
    const char *z = flat ? "" : ", 0";
    load_scene(test_format(
        "dimensions: %d\ndomain: {min: [-3, 0%s], max: [3, 2%s], friction: 1}\n"
        "groups: {a: {solver: pbd, radius: [0.008, 0.012], params: {%s}, sources: [{emit: cone, "
        "position: [0, %g%s], "
        "direction: [0, -1%s], angle: 0, radius: 0.07, speed: 1, rate: %g, stop: %g}]}}",
        dimensions, flat ? "" : ", -3", flat ? "" : ", 3", params, height, z, z, rate,
        count / rate));
    run_for(count / rate + (validating() ? 2 : 1.2));
    return heap_angle(dimensions, read_particles());
}

static void check_heap(int dimensions, int count, double seconds) {
    double poured = pour(dimensions, "", count);
    particles before = read_particles();
    run_for(seconds);
    report(
        "%dD: %.2f degrees, and %.2f after %g s, in which no grain moved more than %.4f diameters",
        dimensions, poured, heap_angle(dimensions, before), seconds,
        furthest_moved(before, read_particles(), 99) / 0.02);
    NEAR(poured, 30, 10);
    NEAR(heap_angle(dimensions, before), poured, 0.2);
}

BACKEND_TEST(physics, a_poured_heap_holds_its_slope) {
    check_heap(2, validating() ? 1200 : 250, validating() ? 10 : 1);
    if (validating()) {
        check_heap(3, 6000, 10);
    }
}

SLOW_TEST(physics, a_heap_is_steeper_with_more_friction) {
    static const double frictions[] = {0.05, 0.15, 0.25, 0.35, 0.5};
    double last = 0;
    plot_begin("heap", "friction", "slope, degrees");
    for (size_t i = 0; i < SILT_COUNT(frictions); i += validating() ? 1 : 4) {
        double angle = pour(2, test_format("friction: %g", frictions[i]), validating() ? 600 : 100);
        report("friction %g: %.1f degrees", frictions[i], angle);
        plot_point("2D", frictions[i], angle);
        REQUIRE(angle > last);
        last = angle;
    }
}

// Grains a second through a slot in a flat floor, once the flow has begun. Sizes are in mean
// diameters of 2 cm.
static double flow(double slot, double width, double depth, double seconds, int seed) {
    double side = 0.02 * (width - slot);
    double half = 0.01 * width;
    double top = 0.03 * depth;
    load_scene(test_format(
        "seed: %d\ndimensions: 2\ndomain: {min: [%g, -0.05], max: [%g, %g], walls: [closed, "
        "open]}\n"
        "colliders: [{shape: box, size: [%g, 0.02], position: [%g, -0.01]}, {shape: box, size: "
        "[%g, 0.02], position: [%g, -0.01]}]\n"
        "groups: {a: {solver: pbd, radius: [0.008, 0.012], sources: [{fill: box, min: [%g, 0], "
        "max: [%g, %g], count: %d}]}}",
        seed, -half, half, 2 * top, side, -half, side, half, -half, half, top,
        (int)(width * depth)));
    run_for(sqrt(depth) / 10);
    uint32_t before = stats().count;
    run_for(seconds);
    return (before - stats().count) / seconds;
}

// Beverloo et al. 1961: Q = C (D - k d)^1.5, whatever the depth. With k free too, nearly any
// exponent would fit, so k is held at their 1.4.
static void check_exponent(void) {
    static const double slots[] = {10, 12, 15, 19};
    double sums[4] = {0}; // of x, y, x^2 and x y
    size_t count = SILT_COUNT(slots);
    double n = (double)count;
    plot_begin("hopper", "log10 of (slot - 1.4), in diameters", "log10 of grains a second");
    for (size_t i = 0; i < SILT_COUNT(slots); i++) {
        double x = log10(slots[i] - 1.4);
        double y = log10(flow(slots[i], 60, 90, 1.5, 0));
        sums[0] += x, sums[1] += y, sums[2] += x * x, sums[3] += x * y;
        plot_point("pbd", x, y);
    }
    for (size_t i = 0; i < SILT_COUNT(slots); i++) {
        double x = log10(slots[i] - 1.4);
        plot_point("=slope 1.5", x, sums[1] / n + 1.5 * (x - sums[0] / n));
    }
    double exponent = (n * sums[3] - sums[0] * sums[1]) / (n * sums[2] - sums[0] * sums[0]);
    report("exponent %.3f", exponent);
    NEAR(exponent, 1.5, 0.25);
}

// Grains leave at about the speed of a fall through the slot's width, so C is near sqrt(g / d).
// The bed is deep, since the law fails as it empties. Flows from different packings have a
// deviation of 8%, and the bound is three deviations of their mean.
VALIDATION_TEST(physics, a_hopper_follows_beverloo) {
    const int seeds = 4;
    double ratio = 0;
    for (int seed = 0; seed < seeds; seed++) {
        ratio += flow(10, 24, 60, 0.8, seed) / (sqrt(9.81 / 0.02) * pow(10 - 1.4, 1.5)) / seeds;
    }
    report("C is %.3f of sqrt(g / d)", ratio);
    NEAR(ratio, 1, 3 * 0.08 / sqrt(seeds));
    double shallow = flow(12, 40, 70, 1.5, 0);
    double deep = flow(12, 40, 150, 1.5, 0);
    report("%.0f grains a second from 70 deep, and %.0f from 150", shallow, deep);
    NEAR(deep / shallow, 1, 0.15);
    check_exponent();
}
