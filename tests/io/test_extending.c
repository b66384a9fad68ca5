// Scenes from text, and worlds that are built up in parts.
#include "tests/support/harness.h"

#define SETTING "dimensions: 2\nseed: 7\n"
#define BALLS "solver: elastic, radius: [0.01, 0.02]"
#define LEFT "{fill: box, max: [0.5, 1], count: 30}"
#define RIGHT "{fill: box, min: [0.5, 0], count: 30, speed: 1}"

static silt_scene_desc from_text(const char *text) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.text = text;
    desc.allow_empty = true;
    return desc;
}

static silt_scene *begin(const char *text) {
    silt_scene_desc desc = from_text(text);
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    OK(scene);
    silt_world_destroy(fx.world);
    OK(fx.world = silt_scene_create_world(scene, test_device(), &fx.error));
    return scene;
}

static bool extend(silt_scene *scene, const char *text) {
    silt_scene_desc desc = from_text(text);
    bool extended = silt_scene_extend(scene, fx.world, &desc, fx.registry, &fx.error);
    fx.group = silt_world_group(fx.world, 0);
    return extended;
}

TEST(extending, parts_make_the_particles_of_the_whole) {
    load_scene(SETTING "groups: {a: {" BALLS ", sources: [" LEFT ", " RIGHT "]}}");
    particles whole = read_particles();
    for (int from_nothing = 0; from_nothing < 2; from_nothing++) {
        const char *first = "groups: {a: {" BALLS ", sources: [" LEFT "]}}";
        silt_scene *scene = begin(test_format(SETTING "%s", from_nothing ? "" : first));
        OK(!from_nothing || extend(scene, first));
        OK(extend(scene, "groups: {a: {sources: [" RIGHT "]}}"));
        particles parts = read_particles();
        REQUIRE(parts.count == 60 && whole.count == 60);
        REQUIRE(memcmp((const void *)parts.x, (const void *)whole.x, 60 * sizeof *parts.x) == 0);
        REQUIRE(memcmp((const void *)parts.v, (const void *)whole.v, 60 * sizeof *parts.v) == 0);
        silt_scene_destroy(scene);
    }
}

TEST(extending, scenery_may_name_the_groups_of_the_world_and_a_fault_adds_nothing) {
    silt_scene *scene = begin(SETTING "groups: {a: {" BALLS "}}");
    REFUSED(extend(scene, "colliders: [{shape: box}]\nforces: [{type: drag, groups: b}]"),
            SILT_ERROR_INPUT, "no group 'b'");
    REQUIRE(strncmp(fx.error.message, "forces.0.groups: ", 17) == 0);
    REFUSED(extend(scene, "fps: 3"), SILT_ERROR_INPUT, "fps: unknown key");
    REFUSED(extend(scene, "groups: {a: {solver: vfx}}"), SILT_ERROR_INPUT, "already a group");
    REQUIRE(!silt_world_collider(fx.world, 0) && !silt_world_force(fx.world, 0));

    OK(extend(scene, "forces: {air: {type: drag, strength: 3, groups: a}}"));
    const silt_force_desc *air = silt_force_get_desc(silt_world_force(fx.world, 0));
    REQUIRE(strcmp(air->name, "air") == 0 && strcmp(air->groups.names[0], "a") == 0);
    NEAR(air->strength, 3, 0);
    silt_scene_destroy(scene);
}

TEST(extending, text_with_a_path_is_named_by_it) {
    silt_scene_desc desc = from_text("fps: 30\nsede: 1");
    desc.path = "in/memory.yaml";
    REFUSED(silt_scene_load(&desc, fx.registry, &fx.error), SILT_ERROR_INPUT,
            "in/memory.yaml:2: sede: unknown key");
    desc.text = "fps: 30";
    desc.allow_empty = false;
    REFUSED(silt_scene_load(&desc, fx.registry, &fx.error), SILT_ERROR_INPUT, "needs `groups`");
}

BACKEND_TEST(extending, values_are_overwritten_in_order_of_id_or_not_at_all) {
    load_scene(SETTING "groups: {a: {" BALLS ", sources: [" LEFT "]}}");
    step(2, 0.01);
    OK(silt_group_remove(fx.group, (const uint32_t[]){3}, 1, &fx.error));
    particles before = read_particles();
    float velocities[29][3] = {0};
    for (int i = 0; i < 29; i++) {
        velocities[i][0] = (float)i;
    }
    const silt_values values = {"velocity", velocities};
    OK(silt_group_set_values(fx.group, 29, &values, 1, &fx.error));
    REFUSED(silt_group_set_values(fx.group, 28, &values, 1, &fx.error), SILT_ERROR_INPUT,
            "has 29 particles, not 28");
    REFUSED(silt_group_set_values(fx.group, 29, &(silt_values){"id", velocities}, 1, &fx.error),
            SILT_ERROR_INPUT, "never changes");
    velocities[5][1] = NAN;
    REFUSED(silt_group_set_values(fx.group, 29, &values, 1, &fx.error), SILT_ERROR_INPUT, "finite");
    particles after = read_particles();
    REQUIRE(after.count == 29);
    for (int i = 0; i < 29; i++) {
        REQUIRE(after.id[i] == before.id[i] && after.x[i][0] == before.x[i][0]);
        REQUIRE(after.v[i][0] == (float)i && after.v[i][1] == 0);
    }
}

TEST(extending, a_restarted_motion_counts_from_now) {
    load_scene(SETTING "groups: {a: {" BALLS "}}\ncolliders: [{shape: box, velocity: [1, 0]}]");
    step(2, 0.5);
    silt_collider *box = silt_world_collider(fx.world, 0);
    OK(silt_collider_restart(box, &(silt_motion){.position = {5}, .velocity = {-2}}, &fx.error));
    NEAR(silt_collider_get_state(box)->position[0], 5, 0);
    step(1, 0.5);
    NEAR(silt_collider_get_state(box)->position[0], 4, 1e-6);
}
