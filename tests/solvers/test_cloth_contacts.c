// Cloth passes through neither colliders nor itself.
#include "cloth_shapes.h"
#include "tests/support/command.h"

#define ROOM "domain: {min: [-2, 0, -2], max: [2, 3, 2]}\n"

TEST(physics, cloths_that_are_thrown_together_stop_each_other) {
    for (int speed = 2; speed <= (validating() ? 32 : 2); speed *= 4) {
        load_scene(test_format(
            "domain: {min: [-3, -3, -3], max: [3, 3, 3]}\ngravity: [0, 0, 0]\n"
            "groups: {a: {solver: cloth, radius: 0.02, params: {air_density: 0, damping: 0}, "
            "sources: [{generate: sheet, size: 0.4, position: [0, 0.1, 0], velocity: [0, -%d, 0]}, "
            "{generate: sheet, size: 0.4, position: [0.02, -0.1, 0.02], rotation: [0, 0, 10], "
            "velocity: [0, %d, 0]}]}}",
            speed, speed));
        for (int frame = 0; frame < 10; frame++) {
            step(1, 0.04 / speed);
            triangles both = sheet_triangles(11, 11, 2);
            CHECK(count_crossings(both, both) == 0, "at %d m/s, in frame %d", speed, frame);
        }
        particles end = read_particles();
        REQUIRE(end.x[60][1] > end.x[121 + 60][1]);
        NEAR(stats().momentum[1] / (stats().mass * speed), 0, 1e-3);
    }
}

static void check_untangled(triangles sheet, int frame) {
    size_t crossings = count_crossings(sheet, sheet);
    CHECK(crossings == 0, "%zu edges cross the cloth in frame %d", crossings, frame);
}

VALIDATION_TEST(physics, a_cloth_on_a_spinning_ball_stays_out_of_it_and_of_itself) {
    load_scene(ROOM "colliders: {ball: {shape: sphere, radius: 0.25, position: [0, 0.25, 0], "
                    "spin: [0, 360, 0], friction: 1}}\ngroups: {a: {solver: cloth, radius: 0.015, "
                    "sources: [{generate: sheet, size: 1.2, position: [0, 0.8, 0]}]}}");
    double twist = 0;
    for (int frame = 0; frame < 120; frame++) {
        step(1, 1.0 / 30);
        check_untangled(sheet_triangles(41, 41, 1), frame);
        particles now = read_particles();
        for (uint32_t i = 0; i < now.count; i++) {
            REQUIRE(hypot(hypot(now.x[i][0], now.x[i][1] - 0.25), now.x[i][2]) > 0.25 + 0.015);
            twist += now.x[i][2] * now.v[i][0] - now.x[i][0] * now.v[i][2];
        }
    }
    REQUIRE(twist > 0);
}

VALIDATION_TEST(physics, a_cloth_that_falls_on_its_edge_folds_into_a_heap) {
    load_scene(ROOM "groups: {a: {solver: cloth, radius: 0.01, sources: [{generate: sheet, "
                    "size: [0.4, 1.6], position: [0, 1.8, 0], rotation: [88, 0, 3]}]}}");
    for (int frame = 0; frame < 75; frame++) {
        step(1, 1.0 / 30);
        check_untangled(sheet_triangles(21, 81, 1), frame);
    }
    report("the heap is %g m high, and its fastest particle moves at %g m/s",
           stats().max_position[1], stats().max_speed);
    REQUIRE(stats().max_position[1] < 0.4 &&
            sqrt(2 * stats().kinetic_energy / stats().mass) < 0.05);
}

// The faces are made of the first number of each corner, in a fan.
static triangles read_obj(const char *path) {
    char *text = read_whole_file(path, &(size_t){0});
    float(*points)[3] = test_alloc(strlen(text), sizeof *points);
    uint32_t(*faces)[3] = test_alloc(strlen(text), sizeof *faces);
    size_t point_count = 0;
    size_t count = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        char *at = line + 1;
        for (size_t k = 0; k < 3 && strncmp(line, "v ", 2) == 0; k++) {
            points[point_count][k] = strtof(at, &at);
            point_count += k == 2;
        }
        for (size_t k = 0; line[0] == 'f' && (at = strchr(at, ' ')); k++) {
            faces[count][k < 2 ? k : 2] = (uint32_t)strtoul(++at, NULL, 10) - 1;
            if (k >= 2) {
                faces[count + 1][0] = faces[count][0];
                faces[count + 1][1] = faces[count][2];
                count++;
            }
        }
    }
    return (triangles){(const float(*)[3])points, (const uint32_t(*)[3])faces, count};
}

static void check_draped_on(const char *path, double top) {
    load_scene(test_format(ROOM
                           "colliders: [{shape: mesh, file: '%s'}]\ngroups: {a: {solver: cloth, "
                           "radius: 0.015, sources: [{generate: sheet, size: 1.2, "
                           "position: [0, %g, 0]}]}}",
                           path, top + 0.4));
    triangles mesh = read_obj(path);
    for (int frame = 0; frame < 60; frame++) {
        step(1, 1.0 / 30);
        triangles sheet = sheet_triangles(41, 41, 1);
        check_untangled(sheet, frame);
        size_t crossings = count_crossings(sheet, mesh) + count_crossings(mesh, sheet);
        CHECK(crossings == 0, "%zu edges cross the mesh in frame %d", crossings, frame);
    }
    NEAR(stats().max_position[1], top + 0.03, 0.03);
}

VALIDATION_TEST(physics, a_cloth_on_an_anvil_stays_out_of_it_and_of_itself) {
    check_draped_on(repository_path("examples/anvil.obj"), 0.41);
}

// Its point is under the middle of a square.
VALIDATION_TEST(physics, a_cloth_is_not_pierced_by_a_spike) {
    check_draped_on(write_scratch("spike.obj",
                                  "v 0.015 1.2 0.015\nv 0.2 0 0\nv -0.1 0 0.17\n"
                                  "v -0.1 0 -0.17\nf 1 3 2\nf 1 4 3\nf 1 2 4\nf 2 3 4\n"),
                    1.2);
}

VALIDATION_TEST(physics, a_cloth_ball_with_no_air_in_it_slumps_without_crossing_itself) {
    load_scene(ROOM "groups: {a: {solver: cloth, radius: 0.015, sources: [{generate: mesh, model: "
                    "bumpy_ball, triangles: 500, scale: 0.3, position: [0, 1, 0]}]}}");
    for (int frame = 0; frame < 20; frame++) {
        step(3, 1.0 / 30);
        OK(silt_export(fx.world, scratch_path("ball.obj"), &fx.error));
        triangles ball = read_obj(scratch_path("ball.obj"));
        REQUIRE(ball.count > 2000);
        check_untangled(ball, frame);
    }
    REQUIRE(stats().max_position[1] < 0.3);
}

// Each half of a strip that sags by d, at a strain s, bears the weight with E s d / (a (1 + s)).
VALIDATION_TEST(physics, a_cloth_sags_under_a_heavy_roller_as_statics_says) {
    load_scene("dimensions: 2\ndomain: {min: [-1, -1], max: [1, 1]}\ncolliders: [{shape: sphere, "
               "radius: 0.03, position: [0, 0.05], mass: 5}]\ngroups: {a: {solver: cloth, params: "
               "{stretch_stiffness: 2000, damping: 200}, sources: [{generate: sheet}], "
               "pins: [{min: [-0.5, 0], max: [-0.5, 0]}, {min: [0.5, 0], max: [0.5, 0]}]}}");
    step(120, 1.0 / 30);
    double sag = -stats().min_position[1];
    double side = hypot(0.5, sag);
    NEAR(2 * 2000 * (side / 0.5 - 1) * sag / side / (5.1 * 9.81), 1, 0.1);
}
