// What the cloth's generators make of users' keys and meshes.
#include "cloth_shapes.h"

#define ROOM "domain: {min: [-3, -3, -3], max: [3, 3, 3]}\n"

static bool try_source(const char *world, const char *source) {
    return try_scene(
        test_format("%sgroups: {a: {solver: cloth, radius: 0.05, sources: [%s]}}", world, source));
}

TEST(cloth, a_sheet_s_size_may_be_written_in_several_ways) {
    static const struct {
        const char *keys;
        double extent[3];
    } sheets[] = {{"size: 0.5", {0.5, 0, 0.5}},
                  {"size: [0.5, 0.3]", {0.5, 0, 0.3}},
                  {"size: [0.5, 0, 0.3], rotation: [90, 90, 0]", {0, 0.3, 0.5}},
                  {"size: [0.5, 0.3, 0]", {0.5, 0.3, 0}}};
    for (size_t k = 0; k < SILT_COUNT(sheets); k++) {
        OK(try_source(ROOM,
                      test_format("{generate: sheet, position: [1, 1, 1], %s}", sheets[k].keys)));
        REQUIRE(stats().count == (k == 0 ? 36 : 24));
        for (size_t axis = 0; axis < 3; axis++) {
            NEAR(stats().max_position[axis], 1 + sheets[k].extent[axis] / 2, 1e-6);
        }
    }
    OK(try_source("dimensions: 2\n",
                  "{generate: sheet, position: [0.5, 0.5], size: 0.4, rotation: 90}"));
    NEAR(stats().max_position[1], 0.7, 1e-6);
}

TEST(cloth, sources_that_make_no_sense_are_refused) {
    static const char *const cases[][2] = {
        {"{generate: sheet, size: [1, 1, 1]}", "two positive lengths"},
        {"{generate: sheet, size: [1, -1]}", "two positive lengths"},
        {"{generate: sheet, size: [1, 0.001]}", "smaller `radius`"},
        {"{generate: sheet, size: 1e8}", "particles"},
        {"{generate: sheet, position: [2.6, 0, 0]}", "x = 3.1, and the walls are at -3 and 3"},
        {"{generate: rope}", "`from` and `to`"},
        {"{generate: rope, to: [1, 0, 0], length: 0.5}", "too short"},
        {"{generate: mesh, model: bumpy_ball, triangles: 20, scale: 0}", "larger `scale`"},
        {"{generate: mesh, model: bumpy_ball, triangles: 20, scale: 1e7}", "particles"}};
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        REQUIRE(!try_source(ROOM, cases[k][0]));
        CONTAINS(fx.error.message, cases[k][1]);
    }
}

// A square of side 1 hangs by its top edge, however its mesh is flawed.
static void check_hangs(const char *obj, double area) {
    load_scene(test_format(ROOM "groups: {a: {solver: cloth, radius: 0.1, params: {damping: 10}, "
                                "sources: [{generate: mesh, file: '%s'}], "
                                "pins: [{min: [-1, 0, -1], max: [2, 0, 1]}]}}",
                           write_scratch("flawed.obj", obj)));
    NEAR(stats().mass, 0.2 * area, 0.002);
    step(20, 0.05);
    CHECK(stats().min_position[1] > -1.05 && stats().substeps < 100, "%g m in %u steps:\n%s",
          stats().min_position[1], stats().substeps, obj);
}

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 -1 0\nv 0 -1 0\n"
#define WAIST "v 0 -0.5 0\nv 1 -0.5 0\n"

TEST(cloth, flawed_meshes_hang_as_sound_ones_do) {
    check_hangs(SQUARE "f 1 2 3\nf 1 3 4\n", 1);
    // One triangle is turned over, one comes twice, one names a point twice, and a point is unused.
    check_hangs(SQUARE "v 2 2 2\nf 1 2 3\nf 1 4 3\nf 3 2 1\nf 1 1 2\n", 1);
    // A triangle has no area.
    check_hangs(SQUARE "v 0.5 -0.5 0\nf 1 2 5\nf 2 3 5\nf 1 5 3\nf 1 3 4\n", 1);
    // The halves are joined by slivers, and then by a seam that does not quite meet.
    check_hangs(SQUARE WAIST "v 0 -0.50001 0\nv 1 -0.50001 0\nf 1 2 6 5\nf 5 6 8 7\nf 7 8 3 4\n",
                1);
    check_hangs(SQUARE WAIST "v 0 -0.501 0\nv 1 -0.501 0\nf 1 2 6 5\nf 7 8 3 4\n", 1);
    // Three faces meet at an edge.
    check_hangs(SQUARE WAIST "v 0 -0.5 0.3\nv 1 -0.5 0.3\nf 1 2 6 5\nf 5 6 3 4\nf 5 6 8 7\n", 1.3);
}

// Triangles between random points of a coarse grid have every flaw at once.
VALIDATION_TEST(physics, any_soup_of_triangles_makes_a_cloth_that_stays_calm) {
    for (int round = 0; round < 30; round++) {
        const char *obj = "";
        for (int p = 0; p < 12; p++) {
            obj = test_format("%sv %g %g %g\n", obj, 0.3 * floor(test_random(0, 3)),
                              0.3 * floor(test_random(0, 3)) + (p % 4 ? 0 : test_random(0, 0.02)),
                              0.3 * floor(test_random(0, 2)));
        }
        for (int f = 0; f < 15; f++) {
            obj = test_format("%sf %d %d %d\n", obj, (int)test_random(1, 13),
                              (int)test_random(1, 13), (int)test_random(1, 13));
        }
        OK(try_source(ROOM, test_format("{generate: mesh, file: '%s', position: [0, -2.8, 0]}",
                                        write_scratch("soup.obj", obj))));
        double energy = stats().potential_energy;
        step(10, 0.05);
        CHECK(stats().potential_energy + stats().kinetic_energy < energy && stats().max_speed < 5 &&
                  stats().substeps < 500,
              "%g m/s in %u steps:\n%s", stats().max_speed, stats().substeps, obj);
    }
}

static const char *write_ball(bool inside_out) {
    enum { RINGS = 16, ROUND = 32 };
    FILE *obj = fopen(scratch_path("ball.obj"), "w");
    REQUIRE(obj);
    for (int p = 0; p < (RINGS + 1) * ROUND; p++) {
        int ring = p / ROUND;
        double across = ring % RINGS ? 0.3 * sin(M_PI * ring / RINGS) : 0;
        fprintf(obj, "v %.6f %.6f %.6f\n", across * cos(2 * M_PI * p / ROUND),
                0.3 * cos(M_PI * ring / RINGS), across * sin(2 * M_PI * p / ROUND));
    }
    for (int p = 0; p < RINGS * ROUND; p++) {
        int next = p - p % ROUND + (p + 1) % ROUND;
        int a = 1 + (inside_out ? next : p);
        int b = 1 + (inside_out ? p : next);
        fprintf(obj, "f %d %d %d %d\n", a, b, b + ROUND, a + ROUND);
    }
    REQUIRE(fclose(obj) == 0);
    return scratch_path("ball.obj");
}

// A sphere's tension is p R / 2, and so its strain s has E s = p R (1 + s)^2 / 2.
VALIDATION_TEST(physics, pressure_swells_a_closed_cloth_whichever_way_it_is_wound_until_it_tears) {
    double rest = 0;
    for (int inside_out = 0; inside_out < 2; inside_out++) {
        load_scene(test_format(ROOM
                               "gravity: [0, 0, 0]\ngroups: {a: {solver: cloth, radius: 0.025, "
                               "params: {pressure: 20, stretch_stiffness: 100, damping: 30, "
                               "shear_stiffness: 50}, sources: [{generate: mesh, file: '%s'}]}}",
                               write_ball(inside_out)));
        rest = mean_radius();
        step(10, 0.05);
        double strain = mean_radius() / rest - 1;
        NEAR(100 * strain / (20 * 0.3 * (1 + strain) * (1 + strain) / 2), 1, 0.05);
    }
    OK(silt_group_remove(fx.group, &(uint32_t){100}, 1, &fx.error));
    step(30, 0.05);
    NEAR(mean_radius(), rest, 0.002);
}
