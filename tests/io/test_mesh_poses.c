// Animated meshes from files: skins, morph targets and numbered sequences.
#include "tests/support/harness.h"

#include <stdio.h>

// The arm's corners at a time, as arm.fbx describes them.
static void require_arm_at(const silt_mesh *mesh, uint32_t pose, double time) {
    double c = cos(time * M_PI / 2), s = sin(time * M_PI / 2);
    const double expected[] = {0, 0, 2 * time, 1 + c, s, 0, 1 - s / 2, (1 + c) / 2, 0};
    float corners[9];
    REQUIRE(silt_mesh_get_info(mesh)->vertex_count == 3);
    REQUIRE(silt_mesh_get_vertices(mesh, pose, corners));
    for (int k = 0; k < 9; k++) {
        CHECK(fabs(corners[k] - expected[k]) < 1e-5, "at %g s, number %d is %g and not %g", time, k,
              corners[k], expected[k]);
    }
}

static void require_arm(const char *path) {
    for (int loop = 0; loop < 2; loop++) {
        silt_mesh *mesh = silt_mesh_load_animation(path, loop ? "0" : "bend", 2.5, loop, &fx.error);
        OK(mesh);
        REQUIRE(silt_mesh_get_info(mesh)->pose_count == (loop ? 3 : 4));
        NEAR(silt_mesh_get_info(mesh)->duration, 1, 1e-6);
        for (uint32_t pose = 0; pose < silt_mesh_get_info(mesh)->pose_count; pose++) {
            require_arm_at(mesh, pose, pose / 3.0);
        }
        silt_mesh_destroy(mesh);
    }
    REFUSED(silt_mesh_load_animation(path, "wave", 24, false, &fx.error), SILT_ERROR_INPUT,
            "no animation 'wave'; it has 'bend'");
    REFUSED(silt_mesh_load_animation(path, "bend", 1e9, false, &fx.error), SILT_ERROR_LIMIT,
            "give a lower `fps`");
}

TEST(poses, gltf_is_skinned_and_morphed) {
    require_arm("tests/io/arm.gltf");
}

TEST(poses, a_skin_without_its_matrices_is_refused) {
    char *text = read_whole_file("tests/io/arm.gltf", NULL);
    *strstr(text, "inverseBindMatrices") = '_';
    REFUSED(silt_mesh_load(write_scratch("bare.gltf", text), &fx.error), SILT_ERROR_INPUT,
            "a skin has no inverseBindMatrices");
}

TEST(poses, fbx_is_skinned_and_morphed) {
    require_arm("tests/io/arm.fbx");
}

static const char *write_pose(int number, const char *more) {
    return write_scratch(test_format("walk_%04d.obj", number),
                         test_format("v 0 0.%d 0\nv 1 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3\nf 2 4 3\n%s",
                                     number % 10, more));
}

static bool try_walk(const char *keys) {
    return try_scene(test_format("groups: {a: {solver: vfx, sources: []}}\n"
                                 "colliders: [{shape: mesh, file: walk_%%04d.obj, %s}]",
                                 keys));
}

static const silt_mesh *walk(void) {
    return silt_collider_get_desc(silt_world_collider(fx.world, 0))->mesh;
}

TEST(poses, a_sequence_is_read_in_order_and_a_broken_one_names_its_file) {
    REFUSED(try_walk("fps: 10"), SILT_ERROR_INPUT, "walk_0000.obj");
    for (int number = 1001; number <= 1004; number++) {
        write_pose(number, "");
    }
    OK(try_walk("fps: 20/2"));
    REQUIRE(silt_mesh_get_info(walk())->vertex_count == 4);
    NEAR(silt_mesh_get_info(walk())->duration, 0.3, 1e-12);
    float corners[12];
    REQUIRE(silt_mesh_get_vertices(walk(), 2, corners) && corners[1] == 0.3F);
    OK(try_walk("fps: 10, first: 1003, loop: true"));
    NEAR(silt_mesh_get_info(walk())->duration, 0.2, 1e-12);

    const char *far = write_pose(1500, "");
    REFUSED(try_walk("fps: 10"), SILT_ERROR_INPUT, "walk_1005.obj is missing");
    REQUIRE(remove(far) == 0);
    write_pose(1003, "v 2 2 2\n");
    REFUSED(try_walk("fps: 10"), SILT_ERROR_INPUT, "walk_1003.obj has 5 vertices");
    write_pose(1003, "f 1 2 4\n");
    REFUSED(try_walk("fps: 10"), SILT_ERROR_INPUT, "walk_1003.obj has 3 triangles");
    write_pose(1003, "f 1 2");
    REFUSED(try_walk("fps: 10"), SILT_ERROR_INPUT, "walk_1003.obj: the file is truncated");
    REFUSED(try_walk("animation: walk"), SILT_ERROR_INPUT, "not a sequence");
}
