// Scene files and their sources.
#include "tests/support/harness.h"

#define GROUP "groups: {a: {solver: elastic, sources: [{fill: box, count: 1}]}}\n"

static const char *with_source(const char *source) {
    return test_format("groups:\n  a:\n    solver: elastic\n    sources:\n      - %s\n", source);
}

static const char *with_key(const char *key) {
    return test_format("groups:\n  a:\n    solver: elastic\n    %s\n", key);
}

TEST(scenes, mistakes_are_named_with_file_line_and_key) {
    const char *const cases[][2] = {
        {GROUP "gravty: [0, 0, 0]", "scene.yaml:2: gravty: unknown key; did you mean 'gravity'?"},
        {GROUP "fps: 30\nfps: 60", "scene.yaml:3: fps: this key is already on line 2"},
        {GROUP "fps: fast", "fps: expected a number from 1e-06 to 1000000000, not 'fast'"},
        {GROUP "gravity: [0, .nan, 0]", "gravity.1: expected a finite number"},
        {GROUP "gravity: [0, -9.81]", "expected a list of 3 numbers, not a list of 2"},
        {GROUP "dimensions: 4", "a whole number from 2 to 3"},
        {GROUP "domain: {max: [1, 0, 1]}", "domain: the domain must be finite with min below max"},
        {GROUP "domain: {walls: soft}", "one of closed, open, periodic"},
        {GROUP "domain: {walls: [open, open]}", "a list of 3"},
        {GROUP "background: #102030", "in quotes"},
        {GROUP "size: [0, 5]", "size.0"},
        {GROUP "camera: {position: [0.5, 0.5, 0.5]}", "position and target must differ"},
        {GROUP "fps: [1,\n", "not valid YAML"},
        {GROUP "---\n" GROUP, "second YAML document"},
        {"", "nothing here"},
        {"- a", "expected a scene"},
        {"fps: 30", "needs `groups`"},
        {"groups: {a: {radius: 1}}", "groups.a: a group needs a `solver`"},
        {"groups: {a: {solver: ./mine.so}}", "--allow-plugin"},
        {with_key("radius: -1"), "scene.yaml:4: groups.a.radius: expected a positive number"},
        {with_key("radius: [2, 1]"), "the smaller first"},
        {with_key("params: {restitution: 2}"), "restitution: expected a number from 0 to 1"},
        {with_key("params: {restitusion: 1}"), "did you mean 'restitution'?"},
        {with_key("params: {substeps: 1.5}"), "whole number"},
        {with_key("params: {moves_on: true}"), "unknown key"},
        {with_key("style: {color: heat}"), "no field 'heat'"},
        {with_key("style: {color: push}"), "no field 'push'"},
        {with_key("sources: {fill: box}"), "expected a list"},
        {with_source("{fil: box}"), "did you mean 'fill'?"},
        {with_source("{count: 5}"), "needs `fill`, `file`, `emit` or `generate`"},
        {with_source("{fill: sphere}"), "needs a `radius`"},
        {with_source("{fill: box, max: [0.01, 1, 1]}"), "no particle of radius 0.01 fits"},
        {with_source("{file: missing.csv}"), "scene.yaml:5: groups.a.sources.0: cannot read"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(cases[i][0]), SILT_ERROR_INPUT, cases[i][1]);
    }
    REFUSED(try_scene(with_source("{fill: box, particle_radius: 1e-7}")), SILT_ERROR_LIMIT,
            "the limit is 134217728");
}

TEST(scenes, overrides_reach_any_key) {
    const char *overrides[] = {"fps=24", "domain.walls=[open, closed, periodic]",
                               "groups.b.sources.0.count=7", "groups.b.radius=0.02"};
    silt_scene_desc desc = silt_scene_defaults();
    desc.path =
        write_scratch("s.json", "{\"groups\": {\"a\": &g {\"solver\": \"ELASTIC\", "
                                "\"sources\": [{\"fill\": \"Box\", \"count\": 3}]}, b: *g}}");
    desc.overrides = overrides;
    desc.override_count = SILT_COUNT(overrides);
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    OK(scene);
    const silt_scene_info *info = silt_scene_get_info(scene);
    REQUIRE(info->fps == 24 && info->world->walls[2] == SILT_WALL_PERIODIC);
    fx.world = silt_scene_create_world(scene, test_device(), &fx.error);
    silt_scene_destroy(scene);
    fx.group = silt_world_group(fx.world, 0);
    REQUIRE(stats().count == 3 && stats().max_radius == 0.01F);
    fx.group = silt_world_group(fx.world, 1);
    REQUIRE(stats().count == 7 && stats().max_radius == 0.02F);

    const char *const mistakes[][2] = {{"fps", "KEY=VALUE"},
                                       {"groups..a=1", "KEY=VALUE"},
                                       {"fps=", "nothing here"},
                                       {"fpz=1", "command line: fpz: unknown key"},
                                       {"groups.a.sources.1.count=1", "a list of 1"},
                                       {"groups.a.solver.x=1", "inside a single value"}};
    desc.override_count = 1;
    for (size_t i = 0; i < SILT_COUNT(mistakes); i++) {
        desc.overrides = mistakes[i];
        REFUSED(silt_scene_load(&desc, fx.registry, &fx.error), SILT_ERROR_INPUT, mistakes[i][1]);
    }
}

TEST(scenes, a_fill_is_a_lattice_of_touching_particles) {
    load_scene(
        with_source("{fill: box, min: [0.1, 0, 0], max: [0.3, 0.1, 0.07], velocity: [1, 2, 3]}"));
    particles p = read_particles();
    REQUIRE(p.count == 10 * 5 * 3 && fx.warnings[0] == '\0');
    for (uint32_t i = 0; i < p.count; i++) {
        uint32_t cell[3] = {i % 10, i / 10 % 5, i / 50};
        for (int axis = 0; axis < 3; axis++) {
            NEAR(p.x[i][axis], (axis ? 0.01 : 0.11) + 0.02 * cell[axis], 1e-6);
            NEAR(p.v[i][axis], axis + 1, 0);
        }
        NEAR(p.mass[i], 1000 * 4 * M_PI / 3 * 1e-6, 1e-9);
    }
}

TEST(scenes, a_counted_fill_is_exact_apart_and_seeded) {
    const char *source = with_source("{fill: sphere, radius: 0.3, count: 1234, mass: 2, "
                                     "particle_radius: [0.005, 0.015], velocity_spread: 2}");
    load_scene(source);
    particles p = read_particles();
    REQUIRE(p.count == 1234);
    for (uint32_t i = 0; i < p.count; i++) {
        NEAR(hypot(hypot(p.x[i][0] - 0.5, p.x[i][1] - 0.5), p.x[i][2] - 0.5), 0,
             0.30001 - p.radius[i]);
        NEAR(p.radius[i], 0.01, 0.005);
    }
    silt_spread overlap;
    OK(silt_group_reduce(fx.group, "overlap", &overlap, &fx.error));
    NEAR(overlap.max, 0, 0);
    NEAR(stats().kinetic_energy / 1234, 3 * 2 * 2, 1); // 3/2 m sigma^2

    load_scene(source);
    REQUIRE(read_particles().x[99][0] == p.x[99][0]);
    load_scene(test_format("seed: 1\n%s", source));
    REQUIRE(read_particles().x[99][0] != p.x[99][0]);
}

TEST(scenes, what_starts_outside_is_warned_of_and_meets_the_walls) {
    write_scratch("p.csv", "x,y,z\n-5,0.5,0.5\n0.5,2.25,0.5\n0.5,0.5,7\n");
    load_scene(
        test_format("domain: {walls: [closed, periodic, open]}\n%s", with_source("{file: p.csv}")));
    CONTAINS(fx.warnings, "3 of its 3 particles start outside");
    particles p = read_particles();
    REQUIRE(p.count == 2 && p.x[0][0] == 0.01F && p.x[1][1] == 0.25F);
}

TEST(scenes, slips_that_are_hard_to_see_are_pointed_out) {
    const char *const cases[][2] = {
        {"groups:\n\ta: {solver: elastic}", "line 2 is indented with a tab"},
        {"groups: {a: {solver: elastic, style: {color: #ff0000}}}",
         "line 1 has a colour that needs quotes"},
        {GROUP "fps:\xC2\xA0"
               "30",
         "line 2 has a non-breaking space"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(cases[i][0]), SILT_ERROR_INPUT, cases[i][1]);
    }
}

TEST(scenes, a_mesh_in_other_units_or_far_away_is_warned_of) {
    static const char *const cases[][3] = {
        {"v 0 0 0\nv 900 0 0\nv 0 900 0\n", "", "if its file is not in metres"},
        {"v 50 0 0\nv 51 0 0\nv 50 1 0\n", "", "wholly outside the domain"},
        {"v 0 0 0\nv 900 0 0\nv 0 900 0\n", ", scale: 0.001", NULL},
        {"v 50 0 0\nv 51 0 0\nv 50 1 0\n", ", position: [-50, 0, 0]", NULL},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        write_scratch("m.obj", test_format("%sf 1 2 3\n", cases[i][0]));
        if (!try_scene(
                test_format(GROUP "colliders: [{shape: mesh, file: m.obj%s}]", cases[i][1]))) {
            CONTAINS(fx.error.message, "Assimp");
            continue;
        }
        CHECK(cases[i][2] ? strstr(fx.warnings, cases[i][2]) != NULL : !fx.warnings[0], "%zu: %s",
              i, fx.warnings);
    }
}

static bool write_input(void *user, const char *path, silt_error *error) {
    (void)error;
    *(int *)user += 1;
    write_scratch(strrchr(path, '/') + 1, "x,y,z\n0.25,0.5,0.75\n");
    return true;
}

static silt_mesh *make_triangle(void *user, const char *path, silt_error *error) {
    (void)user;
    CONTAINS(path, "ramp");
    silt_mesh_desc desc = silt_mesh_defaults();
    desc.vertex_count = 3;
    desc.positions = (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0};
    desc.face_count = 1;
    desc.indices = (const uint32_t[]){0, 1, 2};
    return silt_mesh_create(&desc, error);
}

static const silt_solver *find_by_nickname(void *user, const char *name, silt_error *error) {
    (void)user;
    return silt_registry_find(fx.registry, strcmp(name, "sparks") == 0 ? "vfx" : "absent", error);
}

TEST(scenes, a_program_may_supply_the_files_meshes_and_solvers) {
    int inputs = 0;
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = write_scratch("s.yaml", "groups: {a: {solver: sparks, sources: [{file: p.csv}]}}\n"
                                        "colliders: [{shape: mesh, file: ramp}]");
    desc.user = &inputs;
    desc.on_input = write_input;
    desc.load_mesh = make_triangle;
    desc.find_solver = find_by_nickname;
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    OK(scene);
    OK(fx.world = silt_scene_create_world(scene, test_device(), &fx.error));
    silt_scene_destroy(scene);
    fx.group = silt_world_group(fx.world, 0);
    REQUIRE(inputs == 2 && strcmp(silt_solver_name(silt_group_solver(fx.group)), "vfx") == 0);
    NEAR(read_particles().x[0][2], 0.75, 0);
    NEAR(silt_mesh_get_info(silt_collider_get_desc(silt_world_collider(fx.world, 0))->mesh)->area,
         0.5, 1e-6);

    desc.path = write_scratch("s.yaml", GROUP);
    REFUSED(silt_scene_load(&desc, fx.registry, &fx.error), SILT_ERROR_SOLVER, "absent");
}
