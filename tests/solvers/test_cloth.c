// Cloth and rope against theory.
#include "cloth_shapes.h"

static const double g = 9.81, area_density = 0.2;

#define ROOM "domain: {min: [-3, -3, -3], max: [3, 3, 3]}\n"
#define PLANE "dimensions: 2\ndomain: {min: [-3, -3], max: [3, 3]}\n"
#define NO_AIR "air_density: 0, damping: 0"

static void run_for(double seconds) {
    step((int)round(seconds * 20), 0.05);
}

// The mean of a coordinate over a run of particles, and over a swing or so.
static double settled(uint32_t first, uint32_t count, uint32_t stride, size_t axis) {
    double sum = 0;
    for (int frame = 0; frame < 20; frame++) {
        run_for(0.05);
        particles now = read_particles();
        for (uint32_t k = 0; k < count; k++) {
            sum += now.x[first + k * stride][axis];
        }
    }
    return sum / (20.0 * count);
}

static void check_catenary(const char *scene, double length) {
    load_scene(scene);
    run_for(validating() ? 10 : 4);
    double low = 0.01;
    double high = 10;
    for (int halving = 0; halving < 60; halving++) { // the span is 1
        double a = (low + high) / 2;
        *(2 * a * sinh(0.5 / a) > length ? &low : &high) = a;
    }
    double sag = low * (cosh(0.5 / low) - 1);
    particles rope = read_particles();
    double worst = 0;
    for (uint32_t i = 0; i < rope.count; i++) {
        double along = rope.x[i][0] / low;
        double off = fabs(rope.x[i][1] - low * (cosh(along) - 1) + sag) / cosh(along);
        worst = off <= worst ? worst : off;
    }
    report("a rope %g times its span is within %.2f%% of the catenary's sag", length,
           100 * worst / sag);
    NEAR(worst / sag, 0, 0.01);
}

VALIDATION_TEST(physics, a_cloth_rope_hangs_in_a_catenary) {
    static const double lengths[] = {1.1, 1.3, 2};
    for (size_t k = 0; k < SILT_COUNT(lengths); k++) {
        check_catenary(
            test_format(ROOM "groups: {a: {solver: cloth, radius: 0.02, sources: [{generate: rope, "
                             "from: [-0.5, 0, 0], to: [0.5, 0, 0], length: %g}], pins: ["
                             "{min: [-0.5, 0, 0], max: [-0.5, 0, 0]}, "
                             "{min: [0.5, 0, 0], max: [0.5, 0, 0]}]}}",
                        lengths[k]),
            lengths[k]);
    }
    check_catenary(PLANE "groups: {a: {solver: cloth, radius: 0.02, sources: [{generate: rope, "
                         "from: [-0.5, 0], to: [0.5, 0], length: 1.3}], pins: ["
                         "{min: [-0.5, 0], max: [-0.5, 0]}, {min: [0.5, 0], max: [0.5, 0]}]}}",
                   1.3);
}

// Of a sheet 0.2 m wide, hung by its top edge.
static double hanging_strain(double length, double radius, const char *params) {
    load_scene(test_format(ROOM "groups: {a: {solver: cloth, radius: %g, params: {%s}, sources: ["
                                "{generate: sheet, size: [0.2, %g], position: [0, %g, 0], "
                                "rotation: [90, 0, 0]}], "
                                "pins: [{min: [-1, 0, -1], max: [1, 0, 1]}]}}",
                           radius, params, length, -length / 2));
    run_for(validating() ? 4 : 0);
    return -settled(0, (uint32_t)round(0.1 / radius) + 1, 1, 1) / length - 1;
}

GPU_TEST(physics, a_hanging_cloth_stretches_by_one_part_in_a_hundred) {
    double strain = hanging_strain(1, 0.05, "");
    report("a sheet 1 m long stretches by %.2f%%", 100 * strain);
    NEAR(strain, 0.01, 0.001);
}

VALIDATION_TEST(physics, a_cloth_s_stretch_is_as_given_at_any_radius) {
    NEAR(hanging_strain(2.5, 0.025, ""), 0.01, 0.001);
    for (int halvings = 0; halvings < 2; halvings++) {
        NEAR(hanging_strain(1, 0.025 / (1 + halvings), "stretch_stiffness: 20"),
             area_density * g / (2 * 20), 0.001);
    }
}

// The tip of the heavy elastica, B theta'' = -w (L - s) cos theta, over L. By shooting.
static double elastica_droop(double load) {
    double low = 0;
    double high = load;
    double droop = 0;
    for (int halving = 0; halving < 40; halving++) {
        double curvature = (low + high) / 2;
        double angle = droop = 0;
        for (int k = 0; k < 4000 && angle < M_PI / 2; k++) {
            angle += curvature / 4000;
            curvature -= load * (1 - (k + 0.5) / 4000) * cos(angle) / 4000;
            droop += sin(angle) / 4000;
        }
        *(curvature > 0 ? &high : &low) = (low + high) / 2;
    }
    return droop;
}

// A strip is clamped where x is 0 or less, and sticks out by `length`.
static void check_droop(const char *world, const char *source, double radius, double length,
                        double stiffness) {
    bool flat = strstr(world, "dimensions");
    load_scene(test_format("%sgroups: {a: {solver: cloth, radius: %g, params: {bending_stiffness: "
                           "%g}, sources: [%s], pins: [{min: [-1, -1%s], max: [0, 1%s]}]}}",
                           world, radius, stiffness, source, flat ? "" : ", -1",
                           flat ? "" : ", 1"));
    particles start = read_particles();
    uint32_t tip = 0;
    for (uint32_t i = 0; i < start.count; i++) {
        tip = start.x[i][0] - fabsf(start.x[i][2]) > start.x[tip][0] - fabsf(start.x[tip][2]) ? i
                                                                                              : tip;
    }
    run_for(validating() ? 3 : 0.5);
    double droop = -settled(tip, 1, 1, 1) / length;
    double expected = elastica_droop(area_density * g * pow(length, 3) / stiffness);
    report("a strip of %.0f links droops by %.4f of its length, and the elastica by %.4f",
           length / (2 * radius), droop, expected);
    NEAR(droop / expected, 1, 0.1);
}

#define STRIP "{generate: sheet, size: [0.24, 0.08], position: [0.08, 0, 0]}"

TEST(physics, a_cloth_strip_droops_as_the_heavy_elastica) {
    check_droop(ROOM, STRIP, 0.02, 0.2, 0.005);
}

VALIDATION_TEST(physics, a_cloth_strip_droops_alike_at_any_radius_and_stiffness) {
    check_droop(ROOM, STRIP, 0.01, 0.2, 0.005);
    check_droop(ROOM, STRIP, 0.005, 0.2, 0.005);
    check_droop(ROOM, STRIP, 0.01, 0.2, 0.03);
    check_droop(ROOM, STRIP, 0.01, 0.2, 0.0005);
    check_droop(ROOM, "{generate: sheet, size: [0.024, 0.012], position: [0.008, 0, 0]}", 0.001,
                0.02, 1e-5);
    check_droop(PLANE, "{generate: sheet, size: 0.24, position: [0.08, 0]}", 0.01, 0.2, 0.005);
    const char *path = write_scratch("strip.obj", "v -0.04 0 0.04\nv 0 0 0.04\nv 0.2 0 0.04\n"
                                                  "v -0.04 0 -0.04\nv 0 0 -0.04\nv 0.2 0 -0.04\n"
                                                  "f 1 2 5 4\nf 2 3 6 5\n");
    check_droop(ROOM, test_format("{generate: mesh, file: '%s'}", path), 0.008, 0.2, 0.005);
}

// Gravity along its pinned edge shears a narrow sheet, which is held at its other edge too.
VALIDATION_TEST(physics, a_cloth_shears_as_its_stiffness_says) {
    load_scene(ROOM "groups: {a: {solver: cloth, radius: 0.01, params: {shear_stiffness: 10, "
                    "stretch_stiffness: 100}, sources: [{generate: sheet, size: [0.2, 1], "
                    "rotation: [90, 0, 0]}], pins: [{min: [-0.1, -1, -1], max: [-0.1, 1, 1]}, "
                    "{min: [0.1, -1, -1], max: [0.1, 1, 1]}]}}");
    run_for(3);
    double expected = area_density * g * 0.2 * 0.2 / (8 * 10);
    NEAR(-settled(25 * 11 + 5, 1, 1, 1) / expected, 1, 0.05);
}

// Its threads close up until they are all but parallel, and each then stiffens the other.
VALIDATION_TEST(physics, a_cloth_with_no_shear_stiffness_comes_to_rest) {
    load_scene(ROOM "groups: {a: {solver: cloth, radius: 0.025, params: {shear_stiffness: 1e-6, "
                    "damping: 5, self_collision: false}, sources: [{generate: sheet, "
                    "size: [1, 1, 0]}], pins: [{min: [-1, -1, -1], max: [-0.5, 1, 1]}]}}");
    run_for(4);
    REQUIRE(stats().max_speed < 0.2);
    NEAR(stats().min_position[1], -1.5, 0.05);
}

TEST(physics, a_level_cloth_falls_at_its_terminal_speed) {
    load_scene(ROOM "groups: {a: {solver: cloth, radius: 0.05, params: {damping: 0}, sources: ["
                    "{generate: sheet, size: 0.3, position: [0, 2, 0]}]}}");
    run_for(1);
    NEAR(stats().mass, area_density * 0.09, 1e-7);
    NEAR(-stats().momentum[1] / stats().mass, sqrt(2 * area_density * g / (1.2 * 1.22)), 0.01);
}

VALIDATION_TEST(physics, wind_gives_a_cloth_its_lift_and_drag) {
    load_scene(
        ROOM
        "gravity: [0, 0, 0]\nforces: {w: {type: wind, velocity: [4, 0, 0], strength: 0}}"
        "\ngroups: {a: {solver: cloth, radius: 0.05, params: {damping: 0, lift: 2, flutter: 0, "
        "area_density: 100}, sources: [{generate: sheet, rotation: [0, 0, -30]}]}}");
    step(1, 0.01);
    double pressure = 0.5 * 1.2 * 16;
    NEAR(stats().momentum[0] / 0.01, pressure * (1.2 * 0.5 + 0.02), 0.02);
    NEAR(stats().momentum[1] / 0.01, pressure * 2 * 0.5 * sqrt(0.75), 0.02);
}

VALIDATION_TEST(physics, a_cloth_slides_by_coulomb_s_law) {
    for (int slides = 0; slides < 2; slides++) {
        double along = slides ? 6 : 3;
        load_scene(test_format(ROOM "gravity: [%g, -10, 0]\ngroups: {a: {solver: cloth, radius: "
                                    "0.05, params: {" NO_AIR "}, sources: [{generate: sheet, "
                                    "size: 0.3, position: [0, -2.95, 0]}]}}",
                               along));
        run_for(1);
        NEAR(stats().momentum[0] / stats().mass, fmax(along - 0.4 * 10, 0), 0.01);
    }
}

// A ring's tension is p R, and so its strain s has E s = p R (1 + s).
VALIDATION_TEST(physics, pressure_stretches_a_cloth_ring_by_laplace_s_law) {
    load_scene(PLANE
               "gravity: [0, 0]\ngroups: {a: {solver: cloth, radius: 0.025, params: {pressure: "
               "10, stretch_stiffness: 100}, sources: [{generate: mesh, points: [[0.4, 0.4], "
               "[0.4, -0.4], [-0.4, -0.4], [-0.4, 0.4]]}]}}");
    run_for(8);
    double rest = 3.2 / (2 * M_PI);
    NEAR(mean_radius() / rest - 1, 10 * rest / (100 - 10 * rest), 0.002);
}

static bool hanging_breaks(const char *source, const char *params) {
    load_scene(test_format(ROOM "groups: {a: {solver: cloth, radius: 0.025, params: {damping: 40, "
                                "%s}, sources: [%s], pins: [{min: [-1, 0, -1], max: [1, 0, 1]}]}}",
                           params, source));
    run_for(2);
    return stats().min_position[1] < -1.2;
}

// The top bears the whole weight. Damping brings it on without a jerk.
VALIDATION_TEST(physics, a_cloth_tears_past_its_strain_and_not_before) {
    const char *sheet =
        "{generate: sheet, size: [0.2, 1], position: [0, -0.5, 0], rotation: [90, 0, 0]}";
    const char *rope = "{generate: rope, from: [0, 0, 0], to: [0, -1, 0]}";
    REQUIRE(!hanging_breaks(sheet, "stretch_stiffness: 19.62, tear_strain: 0.115"));
    REQUIRE(hanging_breaks(sheet, "stretch_stiffness: 19.62, tear_strain: 0.09"));
    REQUIRE(!hanging_breaks(rope, "rope_stiffness: 9.81, tear_strain: 0.105"));
    REQUIRE(hanging_breaks(rope, "rope_stiffness: 9.81, tear_strain: 0.09"));
}

// Whole sheets have a kernel of their own, which a strain to tear at turns off.
VALIDATION_TEST(physics, a_cloth_moves_alike_by_either_kernel) {
    particles ends[2];
    for (int general = 0; general < 2; general++) {
        load_scene(test_format(ROOM
                               "groups: {a: {solver: cloth, radius: 0.03, params: {tear_strain: "
                               "%d}, sources: [{generate: sheet, size: [0.5, 0.33]}], "
                               "pins: [{min: [-1, 0, -1], max: [-0.2, 0, 0]}]}}",
                               general));
        run_for(0.2);
        ends[general] = read_particles();
    }
    for (size_t n = 0; n < 3 * (size_t)ends[0].count; n++) {
        NEAR(ends[0].x[n / 3][n % 3], ends[1].x[n / 3][n % 3], 1e-4);
    }
}
