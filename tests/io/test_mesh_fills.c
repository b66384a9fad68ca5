// `fill: mesh`, on meshes whose inside is known.
#include "tests/support/harness.h"

#include <stdlib.h>

static bool try_fill(const char *keys, double radius) {
    return try_scene(test_format("dimensions: %d\ngroups: {a: {solver: vfx, radius: %g, sources: "
                                 "[{fill: mesh, %s}]}}",
                                 strstr(keys, "points") ? 2 : 3, radius, keys));
}

#define ELL "points: [[0, 0], [0.6, 0], [0.6, 0.2], [0.2, 0.2], [0.2, 0.4], [0, 0.4]], "

TEST(meshes, a_polygon_is_filled_as_it_is_placed) {
    for (int counted = 0; counted < 2; counted++) {
        OK(try_fill(test_format(ELL "position: [0.9, 0.1], rotation: 90, scale: [1, 2], velocity: "
                                    "[1, 2]%s",
                                counted ? ", count: 123" : ""),
                    0.01));
        particles p = read_particles();
        REQUIRE(p.count == (counted ? 123 : 800));
        for (uint32_t i = 0; i < p.count; i++) {
            double x = p.x[i][1] - 0.1;
            double y = (0.9 - p.x[i][0]) / 2;
            REQUIRE(x > 0 && y > 0 && ((x < 0.6 && y < 0.2) || (x < 0.2 && y < 0.4)));
            REQUIRE(p.v[i][0] == 1 && p.v[i][1] == 2 && p.x[i][2] == 0);
        }
    }
    REFUSED(try_fill(ELL "scale: 0.01", 0.01), SILT_ERROR_INPUT, "no particle");
    REFUSED(try_fill(ELL "scale: 1e6", 0.01), SILT_ERROR_LIMIT, "larger radius");
    REFUSED(try_fill(ELL "scale: 0", 0.01), SILT_ERROR_INPUT, "min below max");
}

TEST(meshes, a_filled_ball_has_its_volume_however_it_is_turned) {
    OK(try_fill("model: bumpy_ball, position: [0.5, 0.5, 0.5], scale: 0.4", 0.01));
    uint32_t count = stats().count;
    NEAR(count * pow(0.02, 3), 4 * M_PI / 3 * pow(0.4, 3), 0.04);
    OK(try_fill("model: bumpy_ball, position: [0.5, 0.5, 0.5], scale: -0.4, rotation: [20, 30, 40]",
                0.01));
    NEAR(stats().count, count, 0.003 * count);
    OK(try_fill("model: bumpy_ball, position: [0.5, 0.5, 0.5], scale: 0.4, count: 5000", 0.001));
    REQUIRE(stats().count == 5000);
}

#ifdef SILT_HAVE_ASSIMP

// One letter for each face, from low x to high z: `o` faces out, `i` in, `2` both ways, and `-` is
// missing. Each face has vertices of its own, which are off by up to `noise`.
static const char *cuboid(const double low[3], const double high[3], const char *faces,
                          double noise) {
    const char *text = "";
    for (int face = 0; face < 6; face++) {
        for (int k = 0; k < 4; k++) {
            int axis = face / 2;
            int around = face % 2 ? k : (4 - k) % 4;
            bool upper[3];
            upper[axis] = face % 2;
            upper[(axis + 1) % 3] = around == 1 || around == 2;
            upper[(axis + 2) % 3] = around >= 2;
            text = test_format("%sv", text);
            for (int a = 0; a < 3; a++) {
                text = test_format("%s %.9g", text,
                                   (upper[a] ? high : low)[a] + test_random(-noise, noise));
            }
            text = test_format("%s\n", text);
        }
        text =
            test_format("%s%s%s", text, strchr("o2", faces[face]) ? "f -4 -3 -2\nf -4 -2 -1\n" : "",
                        strchr("i2", faces[face]) ? "f -2 -3 -4\nf -1 -2 -4\n" : "");
    }
    return text;
}

static const char *cube(double low, double high, const char *faces) {
    return cuboid((double[]){low, low, low}, (double[]){high, high, high}, faces, 0);
}

static bool try_parts(const char *a, const char *b, const char *keys) {
    const char *path = write_scratch("mesh.obj", test_format("%s%s", a, b));
    return try_fill(test_format("file: '%s', scale: 0.1%s", path, keys), 0.05);
}

static uint32_t count_in(const char *a, const char *b) {
    OK(try_parts(a, b, ""));
    return stats().count;
}

TEST(meshes, a_filled_cube_is_the_same_as_a_box) {
    load_scene("groups: {a: {solver: vfx, radius: 0.05, sources: [{fill: box, min: [0.1, 0.1, "
               "0.1], max: [0.6, 0.6, 0.6]}]}}");
    float box[125][3];
    memcpy(box, read_particles().x, sizeof box);
    REQUIRE(count_in(cube(1, 6, "oooooo"), "") == 125);
    particles p = read_particles();
    for (size_t i = 0; i < 375; i++) {
        NEAR(p.x[i / 3][i % 3], box[i / 3][i % 3], 1e-6);
    }
}

TEST(meshes, flawed_meshes_are_filled_as_they_were_meant) {
    const char *whole = cube(1, 6, "oooooo");
    REQUIRE(count_in(cube(1, 6, "iiiiii"), "") == 125);
    REQUIRE(count_in(cube(1, 6, "iooioi"), "") == 125);
    REQUIRE(count_in(cube(1, 6, "222222"), "") == 125);
    REQUIRE(count_in(whole, whole) == 125);
    REQUIRE(count_in(cuboid((double[]){1, 1, 1}, (double[]){6, 6, 6}, "oooooo", 1e-5), "") == 125);
    REQUIRE(count_in(whole, "v 2 2 2\nv 3 3 3\nv 4 4 4\nf -1 -2 -3\nf -1 -1 -2\n") == 125);

    // The lid is in two halves, which meet the sides in T-junctions.
    const char *halves =
        test_format("%s%s", cuboid((double[]){1, 1, 1}, (double[]){6, 3.5, 6}, "-o----", 0),
                    cuboid((double[]){1, 3.5, 1}, (double[]){6, 6, 6}, "-o----", 0));
    REQUIRE(count_in(cube(1, 6, "o-oooo"), halves) == 125);
}

TEST(meshes, shells_are_united_unless_one_is_within_another) {
    const char *whole = cube(1, 6, "oooooo");
    REQUIRE(count_in(whole, cube(2, 5, "iiiiii")) == 125 - 27);
    REQUIRE(count_in(whole, cube(2, 5, "oooooo")) == 125 - 27);
    REQUIRE(count_in(whole, test_format("%s%s", cube(2, 5, "iiiiii"), cube(3, 4, "oooooo"))) == 99);
    REQUIRE(count_in(whole, cube(4, 9, "oooooo")) == 250 - 8);
    REQUIRE(count_in(whole, cube(4, 9, "iiiiii")) == 250 - 8);
    REQUIRE(count_in(whole, cuboid((double[]){6, 6, 1}, (double[]){8, 8, 6}, "oooooo", 0)) == 145);
    REQUIRE(count_in(whole, cuboid((double[]){6, 1, 1}, (double[]){8, 6, 6}, "oooooo", 0)) == 175);
    REQUIRE(count_in(whole, cuboid((double[]){6, 1, 1}, (double[]){8, 6, 6}, "-ooooo", 0)) == 175);
}

TEST(meshes, an_open_mesh_is_refused_with_where_it_is_open) {
    const char *const lidless[] = {"ooo-oo", "222-22"};
    for (size_t i = 0; i < SILT_COUNT(lidless); i++) {
        REFUSED(try_parts(cube(1, 7, lidless[i]), "", ", count: 9"), SILT_ERROR_INPUT, ": 4 edges");
        CONTAINS(fx.error.message, "from [1, 7, 1] to [");
    }
}

TEST(meshes, exported_files_are_filled_or_refused) {
    static const struct {
        const char *file;
        double scale, volume; // by another reader, of the union of its shells; 0 if it is open
    } meshes[] = {{"spot.obj", 0.3, 0.71826},
                  {"rabbit_wings3d.obj", 0.08, 6.539},
                  {"wallhole_rhino.obj", 0.02, 1066.67},
                  {"negative_indices.obj", 0.2, 8},
                  {"joined_tetrahedra.obj", 0.3, 0.86603},
                  {"box_opened_hole_blender.obj", 0.15, 0.32254},
                  {"torus_solidheader.STL", 0.25, 4.9175},
                  {"multibody_ascii.stl", 0.4, 0.0074232},
                  {"platonic_shelf_be.ply", 0.06, 9.7611},
                  {"platonic_shelf_ascii.ply", 0.06, 9.7611},
                  {"cornell_missing_mtl.obj", 0.0004, 0},
                  {"concave_polygon_lightwave.obj", 0.1, 0},
                  {"suzanne_blender.ply", 0.1, 0}};
    if (!read_whole_file("../shared/meshes/MANIFEST.csv", NULL)) {
        fixture_close();
        cr_skip_test("there is no ../shared/meshes");
    }
    char *folder = realpath("../shared/meshes", test_alloc(4096, 1));
    for (size_t i = 0; i < SILT_COUNT(meshes); i++) {
        double pitch = cbrt(fmax(meshes[i].volume, 1e-3) / 50000) * meshes[i].scale;
        bool filled = try_fill(test_format("file: '%s/%s', scale: %g, position: [0.5, 0.5, 0.5], "
                                           "rotation: [10, 20, 30]",
                                           folder, meshes[i].file, meshes[i].scale),
                               pitch / 2);
        report("%s: %s", meshes[i].file,
               filled ? test_format("%u of 50000", stats().count) : fx.error.message);
        CHECK(meshes[i].volume > 0 ? filled && fabs(stats().count / 50000.0 - 1) < 0.01
                                   : !filled && strstr(fx.error.message, "is open"),
              "%s", meshes[i].file);
    }
}
#endif
