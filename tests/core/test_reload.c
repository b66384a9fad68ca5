// Changing a running group's solver, reloading it, and `silt check`.
#include "tests/solvers/liquid_experiments.h"
#include "tests/support/command.h"

#include <stdlib.h>

#include "tally.glsl.h"

static void switch_to(const char *name) {
    OK(silt_group_set_solver(fx.group, silt_registry_find(fx.registry, name, &fx.error),
                             &fx.error));
}

static bool same_motion(particles a, particles b) {
    return a.count == b.count && memcmp(a.id, b.id, a.count * sizeof *a.id) == 0 &&
           memcmp((const char *)a.x, (const char *)b.x, a.count * sizeof *a.x) == 0 &&
           memcmp((const char *)a.v, (const char *)b.v, a.count * sizeof *a.v) == 0;
}

BACKEND_TEST(reload, a_splash_goes_on_from_sph_to_dfsph_to_pbd) {
    open_tank("sph", 0.6, 0.01, "", "viscosity: 0.02",
              "{fill: box, max: [0.2, 0.3], color: '#102030'}, {emit: point, position: [0.5, 0.9], "
              "rate: 20, color: '#405060'}");
    silt_style style = silt_style_defaults();
    style.color_by = "pressure";
    OK(silt_group_set_style(fx.group, &style, &fx.error));
    silt_stats_file *file = silt_stats_file_create(fx.world, scratch_path("s.csv"), 0, &fx.error);
    static const char *const solvers[] = {"dfsph", "pbd", "verlet", "sph"};
    for (uint32_t k = 0; k < SILT_COUNT(solvers); k++) {
        run_for(0.15);
        particles before = read_particles();
        REQUIRE(before.count == 150 + 3 * (k + 1) && stats().max_speed > 0.5 &&
                stats().max_speed < 6);
        double value[3];
        if (k == 1) {
            const uint32_t *colors = silt_snapshot_field(before.snapshot, "color");
            REQUIRE(colors[0] == 0x01102030 && colors[before.count - 1] == 0x01405060);
            OK(silt_group_get_param(fx.group, "viscosity", value, &fx.error));
            NEAR(value[0], 0.02, 0);
        }
        switch_to(solvers[k]);
        REQUIRE(same_motion(before, read_particles()));
        REQUIRE(strcmp(silt_group_get_style(fx.group)->color_by, k ? "speed" : "pressure") == 0);
        OK(silt_stats_file_add(file, k, &fx.error));
    }
    silt_stats_file_destroy(file);
    CONTAINS(text_of("s.csv"), ",,\n2,");
}

static void restart_on(const char *solver, const char *yaml) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = write_scratch("restart.yaml", yaml);
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    OK(scene && try_scene_file(desc.path));
    step(1, 0.001);
    switch_to(solver);
    set_param("friction", 0.25);
    for (int restarts = 0; restarts < 2; restarts++) {
        silt_world *world = silt_scene_restart_world(scene, fx.world, fx.device, &fx.error);
        OK(world);
        silt_world_destroy(fx.world);
        fx.world = world;
        fx.group = silt_world_group(world, 0);
    }
    silt_scene_destroy(scene);
    double friction[3];
    OK(silt_group_get_param(fx.group, "friction", friction, &fx.error));
    REQUIRE(strcmp(silt_solver_name(silt_group_solver(fx.group)), solver) == 0 &&
            friction[0] == 0.25 && stats().count > 0);
    step(2, 0.01);
}

TEST(reload, a_restart_keeps_the_new_solver_as_if_the_scene_named_it) {
    const char *start = "dimensions: 2\ngroups: {a: {solver: ";
    restart_on("pbd", test_format(
                          "%ssph, style: {color: pressure}, sources: [{fill: box, max: [0.2, 0.1], "
                          "pressure: 1}, {emit: point, rate: 200, pressure: 1}]}}",
                          start));
    OK(silt_checkpoint_write(fx.world, scratch_path("restarted"), &fx.error));
    load_scene(
        test_format("%spbd, params: {friction: 0.25}, sources: [{fill: box, max: [0.2, 0.1]}, "
                    "{emit: point, rate: 200}]}}",
                    start));
    step(2, 0.01);
    OK(silt_checkpoint_write(fx.world, scratch_path("named"), &fx.error));
    REQUIRE(same_files("restarted", "named"));
    restart_on("pbd", test_format("%sverlet, sources: [{generate: trees, depth: 2, height: 0.3, "
                                  "position: [0.3, 0]}]}}",
                                  start));
}

TEST(reload, a_compute_only_solver_is_refused_by_the_fragment_backend) {
    use_backend(SILT_BACKEND_FRAGMENT);
    REFUSED(try_scene("groups: {a: {solver: nbody}}"), SILT_ERROR_UNSUPPORTED,
            "nbody solver needs the compute backend and OpenGL 4.3");
    load_scene("groups: {a: {solver: vfx, sources: [{fill: box, count: 9}]}}");
    const silt_solver *nbody = silt_registry_find(fx.registry, "nbody", &fx.error);
    REFUSED(silt_group_set_solver(fx.group, nbody, &fx.error), SILT_ERROR_UNSUPPORTED,
            "OpenGL 4.3");
    step(1, 0.01);
    REQUIRE(stats().count == 9 && stats().max_speed > 0.09);
}

TEST(reload, atomics_count_in_the_tally_unless_the_pass_would_be_split) {
    static const silt_field fields[] = {{"votes", .type = SILT_UINT}, {"a", .type = SILT_VECTOR},
                                        {"b", .type = SILT_VECTOR},   {"c", .type = SILT_VECTOR},
                                        {"d", .type = SILT_VECTOR},   {"e", .type = SILT_VECTOR},
                                        {"f", .type = SILT_VECTOR}};
    silt_kernel kernels[] = {{.name = "vote", &tally_glsl, "id", "tally"},
                             {.name = "look", &tally_glsl, "tally", "votes"}};
    silt_solver_desc desc = {SILT_SOLVER_HEADER, .name = "poll", .fields = SILT_TABLE(fields),
                             .kernels = SILT_TABLE(kernels)};
    REFUSED(silt_registry_add(fx.registry, &desc, &fx.error), SILT_ERROR_SOLVER,
            "SILT_SOLVER_COMPUTE_ONLY");
    desc.flags = SILT_SOLVER_COMPUTE_ONLY;
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    silt_world_desc world = silt_world_defaults();
    make_world(&world, &desc);
    add_particles(3000, test_alloc(3000, 12), NULL, 0.01F);
    step(2, 1);
    const uint32_t *votes = silt_snapshot_field(read_particles().snapshot, "votes");
    REQUIRE(votes[0] == 1498500 && votes[2] == 1500500 && votes[3] == 0);

    kernels[0].writes = "tally position velocity a b c d e f";
    const silt_solver *wide = silt_registry_add(fx.registry, &desc, &fx.error);
    REFUSED(silt_group_create(fx.world, "b", wide, &fx.error), SILT_ERROR_LIMIT,
            "'vote' has too many outputs");
}

static void open_template(void) {
    load_scene("dimensions: 2\ngroups: {a: &a {solver: template, params: {drag: 2}, sources: "
               "[{fill: box, count: 400, speed: 1}]}, b: *a}");
}

SLOW_TEST(reload, edits_take_effect_with_the_state_kept_and_mistakes_do_not) {
    watch_template();
    open_template();
    step(8, 0.01);
    particles unbroken = read_particles();
    open_template();
    step(4, 0.01);
    REQUIRE(reload() == 0);
    edit_scratch("mine/template.glsl", "set_contacts(touching);",
                 "set_contacts(contacts(i) + 1); /* is meant not to compile */");
    REQUIRE(reload() == -1);
    CONTAINS(fx.error.message, "template.glsl:24");
    CONTAINS(fx.error.message, "add contacts to .reads");
    REQUIRE(reload() == 0);
    step(2, 0.01);
    edit_scratch("mine/template.glsl",
                 "set_contacts(contacts(i) + 1); /* is meant not to compile */",
                 "set_contacts(77);");
    REQUIRE(reload() == 2);
    step(2, 0.01);
    REQUIRE(same_motion(unbroken, read_particles()) && mean_of("contacts") == 77);

    write_scratch("mine/template.so", "half written");
    REQUIRE(reload() == -1);
    edit_scratch("mine/template.c", "{.name = \"contacts\"",
                 "{.name = \"heat\"}, {.name = \"contacts\"");
    edit_scratch("mine/template.c", "{1e5}", "{2e5}");
    build_template();
    REQUIRE(reload() == 2);
    REQUIRE(same_motion(unbroken, read_particles()) && mean_of("contacts") == 77 &&
            mean_of("heat") == 0);
    double values[2][3];
    OK(silt_group_get_param(fx.group, "drag", values[0], &fx.error) &&
       silt_group_get_param(fx.group, "stiffness", values[1], &fx.error));
    REQUIRE(values[0][0] == 2 && values[1][0] == 2e5);
    open_template(); // a new world has the newest build
    REQUIRE(mean_of("heat") == 0);
}

TEST(reload, a_group_that_has_broken_down_still_takes_the_cure) {
    watch_template();
    open_template();
    edit_scratch("mine/template.glsl", "set_velocity(v)", "set_velocity(v / world.time)");
    REQUIRE(reload() == 2);
    step(1, 0.001);
    REFUSED(silt_group_stats(fx.group, &fx.error), SILT_ERROR_UNSTABLE, "broke down");
    edit_scratch("mine/template.glsl", "v / world.time", "v");
    REQUIRE(reload() == 2);
    open_template();
    step(1, 0.001);
    REQUIRE(stats().count == 400);
}

TEST(reload, extra_fields_outlast_an_edit) {
    const char *scene = "dimensions: 2\ngroups: {a: {solver: template, fields: [tag], sources: "
                        "[{fill: box, count: 4, tag: 3}]}}";
    watch_template();
    load_scene(scene);
    edit_scratch("mine/template.glsl", "set_contacts(touching);", "set_contacts(77);");
    REQUIRE(reload() == 1);
    for (int fresh = 0; fresh < 2; fresh++) {
        step(1, 0.001);
        REQUIRE(mean_of("contacts") == 77 && mean_of("tag") == 3);
        load_scene(scene);
    }
}

TEST(reload, a_shared_object_that_is_cut_short_is_refused) {
    RUN(0, "sh", "-c", "head -c 6000 \"$0\" > cut.so", build_path("plugins/template.so"));
    REFUSED(silt_registry_load(fx.registry, scratch_path("cut.so"), &fx.error), SILT_ERROR_SOLVER,
            "the file is incomplete");
}

TEST(reload, check_passes_a_sound_plugin_and_names_each_fault) {
    skip_optimiser();
    SILT(0, "check", "nbody");
    CONTAINS(output, "not tried: the solver is compute-only");
    SILT(2, "check", build_path("lib/libsilt.so"));
    CONTAINS(output, "does not define silt_plugin");
    build_template();
    // Without its flight it compiles several times as fast.
    edit_scratch("mine/template.glsl", "fly(", "x += v * world.dt; // (");
    edit_scratch("mine/template.c", " colliders", "");
    build_template();
    SILT(0, "check", "mine/template.so");
    CONTAINS(output, "fragment, ES  3D  compiles, stays finite, repeats, and agrees");

    edit_scratch("mine/template.glsl", "    set_position(x);",
                 "#ifdef GL_ES\nfloat f = 1;\n#elif __VERSION__ < 430\n"
                 "x.x += DIMENSIONS == 2 ? 0.001 : 1.0 / world.time;\n#endif\nset_position(x);");
    build_template();
    SILT(1, "check", "mine/template.so");
    CONTAINS(output, "fragment      2D  FAILED: the targets disagree");
    CONTAINS(output, "fragment      3D  FAILED: group 'check' broke down in frame 1");
    CONTAINS(output, "fragment, ES  2D  FAILED: 'advance' does not compile:\n  template.glsl:23");

    edit_scratch("mine/template.c", "double vibration = 3 *",
                 "static int calls;\ndouble vibration = (3 + calls++ % 7) *");
    build_template();
    SILT(1, "check", "mine/template.so");
    CONTAINS(output, "compute       2D  FAILED: it does not repeat");
}

TEST(reload, an_index_past_the_tally_is_reported) {
    static const silt_param params[] = {{"to", SILT_INT, .min = -1e9, .max = 1e9}};
    static const silt_kernel kernels[] = {{.name = "stray", &tally_glsl, "id", "tally"}};
    silt_solver_desc desc = {SILT_SOLVER_HEADER, .name = "poll", .flags = SILT_SOLVER_COMPUTE_ONLY,
                             .params = SILT_TABLE(params), .kernels = SILT_TABLE(kernels)};
    silt_world_desc world = silt_world_defaults();
    make_world(&world, &desc);
    add_particles(10, test_alloc(10, 12), NULL, 0.01F);
    set_param("to", 1023);
    step(1, 1);
    static const int strays[] = {1024, 50000000, -1};
    for (size_t i = 0; i < SILT_COUNT(strays); i++) {
        set_param("to", strays[i]);
        REFUSED(silt_world_step(fx.world, 1, &fx.error), SILT_ERROR_SOLVER,
                test_format(
                    "'stray' uses tally[%d], but with 10 particles the tally goes from 0 to 1023",
                    strays[i]));
    }
}
