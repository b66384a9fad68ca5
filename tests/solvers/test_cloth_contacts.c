// Cloth passes through neither colliders nor itself.
#include "cloth_crossings.h"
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
    REQUIRE(stats().max_position[1] < 0.4 && stats().max_speed < 0.2);
}

// A mesh's own triangles, at a scale.
static triangles read_obj(const char *path, float scale) {
    char *text = read_whole_file(path, &(size_t){0});
    float(*points)[3] = test_alloc(strlen(text), sizeof *points);
    uint32_t(*faces)[3] = test_alloc(strlen(text), sizeof *faces);
    size_t point_count = 0;
    size_t count = 0;
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
        char *at = line + 1;
        for (size_t k = 0; k < 3 && strncmp(line, "v ", 2) == 0; k++) {
            points[point_count][k] = scale * strtof(at, &at);
            point_count += k == 2;
        }
        for (size_t k = 0; line[0] == 'f' && (at = strchr(at, ' ')); k++) {
            memcpy(faces[count + 1], faces[count], sizeof *faces);
            faces[count][k < 2 ? k : 2] = (uint32_t)strtoul(at, &at, 10) - 1;
            if (k >= 2) {
                faces[count + 1][1] = faces[count][2];
                count++;
            }
        }
    }
    return (triangles){(const float(*)[3])points, (const uint32_t(*)[3])faces, count};
}

VALIDATION_TEST(physics, a_cloth_on_an_anvil_stays_out_of_it_and_of_itself) {
    const char *path = getenv("CLOTH_MESH") ? getenv("CLOTH_MESH") : repository_path("examples/anvil.obj");
    float scale = getenv("CLOTH_SCALE") ? strtof(getenv("CLOTH_SCALE"), NULL) : 1;
    load_scene(test_format("domain: {min: [-2, -0.5, -2], max: [2, 3, 2]}\ncolliders: {anvil: {shape: mesh, file: '%s', scale: %g}}\n"
                                "groups: {a: {solver: cloth, radius: 0.015, sources: [{generate: "
                                "sheet, size: 1.2, position: [0, 1, 0]}]}}",
                           path, (double)scale));
    triangles anvil = read_obj(path, scale);
    REQUIRE(anvil.count > 100);
    for (int frame = 0; frame < 75; frame++) {
        step(1, 1.0 / 30);
        triangles sheet = sheet_triangles(41, 41, 1);
        check_untangled(sheet, frame);
        size_t crossings = count_crossings(sheet, anvil) + count_crossings(anvil, sheet);
        CHECK(crossings == 0, "%zu edges cross the anvil in frame %d", crossings, frame);
    }
    report("top %g", stats().max_position[1]);
    REQUIRE(stats().max_position[1] > 0.2);
}

VALIDATION_TEST(physics, a_cloth_holds_up_a_heavy_ball_with_its_weight) {
    load_scene(ROOM "colliders: {ball: {shape: sphere, radius: 0.1, position: [0, 1.3, 0], mass: 2}}"
                    "\ngroups: {a: {solver: cloth, radius: 0.02, params: {stretch_stiffness: 500}, "
                    "sources: [{generate: sheet, size: 0.8, position: [0, 1, 0]}], "
                    "pins: [{min: [-0.4, 0, -1], max: [-0.4, 2, 1]}, "
                    "{min: [0.4, 0, -1], max: [0.4, 2, 1]}]}}");
    step(120, 1.0 / 30);
    double impulse = 0;
    for (int frame = 0; frame < 60; frame++) {
        step(1, 1.0 / 30);
        impulse += silt_collider_get_state(silt_world_collider(fx.world, 0))->impulse[1];
    }
    NEAR(impulse / 2, 2 * 9.81, 1);
    NEAR(silt_collider_get_state(silt_world_collider(fx.world, 0))->position[1], 1, 0.1);
}
