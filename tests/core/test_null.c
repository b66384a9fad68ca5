// Every public function, given NULL for each handle, name, descriptor and result in turn.
#include "tests/support/command.h"

#include <glob.h>

static int pointers_seen, pointer_nulled;
static char tried[16384];

static bool is_nulled(void) {
    return ++pointers_seen == pointer_nulled;
}

static int note_call(const char *call) {
    snprintf(tried + strlen(tried), sizeof tried - strlen(tried), "%s", call);
    int pointers = 0;
    for (; (call = strstr(call, "P(")); call++) {
        pointers++;
    }
    return pointers;
}

#define P(pointer) (is_nulled() ? NULL : (pointer))
#define EACH_NULL(text, check)                                                                     \
    for (pointer_nulled = note_call(text); pointer_nulled > 0; pointer_nulled--) {                 \
        pointers_seen = fx.error.code = 0;                                                         \
        CHECK(check, "%s, with pointer %d NULL: %s", text, pointer_nulled, fx.error.message);      \
    }
#define FAILS(call) EACH_NULL(#call, !(call) && fx.error.code == SILT_ERROR_INPUT)
#define GIVES(value, call) EACH_NULL(#call, (call) == (value))
#define PASSES(call) EACH_NULL(#call, ((call), true))

static silt_error *const e = &fx.error;

static void try_solvers(void) {
    const silt_solver *solver = silt_group_solver(fx.group);
    const silt_param *param = silt_solver_param(solver, 0);
    char word[SILT_NAME_MAX + 1];
    FAILS(silt_registry_create(P(((const char *[]){P(".")})), 1, e));
    PASSES(silt_registry_destroy(P(fx.registry)));
    PASSES(silt_registry_watch(P(fx.registry)));
    GIVES(NULL, silt_registry_name(P(fx.registry), 0));
    FAILS(silt_registry_find(P(fx.registry), P("sph"), e));
    FAILS(silt_registry_load(P(fx.registry), P("a.so"), e));
    FAILS(silt_registry_add(P(fx.registry), P(&(silt_solver_desc){0}), e));
    FAILS(silt_registry_extend(P(fx.registry), P(solver), P(&(silt_field){.name = "a"}), 1, e));
    FAILS(silt_solver_check_new_field(P(solver), P("a"), e));
    GIVES(NULL, silt_solver_name(P(solver)));
    GIVES(NULL, silt_solver_summary(P(solver)));
    GIVES(NULL, silt_solver_path(P(solver)));
    GIVES(NULL, silt_solver_generates(P(solver)));
    GIVES(false, silt_solver_couples(P(solver)));
    GIVES(false, silt_solver_follows(P(solver)));
    GIVES(false, silt_solver_draws(P(solver), 3));
    GIVES(NULL, silt_solver_generator(P(solver), 0));
    GIVES(false, silt_solver_needs_compute(P(solver)));
    GIVES(NULL, silt_solver_param(P(solver), 0));
    GIVES(NULL, silt_solver_field(P(solver), 0));
    GIVES(NULL, silt_solver_scalar(P(solver), 0));
    GIVES(NULL, silt_solver_source(P(solver), 0));
    GIVES(NULL, silt_solver_figure(P(solver), 0));
    FAILS(silt_solver_check_quantity(P(solver), P("x"), e));
    FAILS(silt_param_check(P(param), P(param->value), e));
    GIVES(false, silt_param_choice(P(param), 0, P(word)));
}

static void try_worlds(void) {
    silt_device_desc device = silt_device_defaults();
    silt_world_desc world = silt_world_defaults();
    size_t size = 0;
    FAILS(silt_device_create(P(&device), e));
    PASSES(silt_device_destroy(P(fx.device)));
    GIVES(NULL, silt_device_get_info(P(fx.device)));
    FAILS(silt_device_finish(P(fx.device), e));
    PASSES(silt_device_begin_profile(P(fx.device)));
    FAILS(silt_device_end_profile(P(fx.device), e));
    FAILS(silt_device_profile_copy(P(fx.device), e));
    GIVES(NULL, silt_device_pass(P(fx.device), 0));
    FAILS(silt_device_check_room(P(fx.device), P(silt_group_solver(fx.group)), 3, 1, e));
    FAILS(silt_world_check(P(&world), e));
    FAILS(silt_world_create(P(fx.device), P(&world), e));
    PASSES(silt_world_destroy(P(fx.world)));
    FAILS(silt_world_step(P(fx.world), 1, e));
    PASSES(silt_world_watch_progress(P(fx.world), NULL, NULL));
    GIVES(true, silt_world_is_ready(P(fx.world)));
    FAILS(silt_world_reload(P(fx.world), P(&size), e));
    GIVES(0, silt_world_time(P(fx.world)));
    GIVES(0, silt_world_frame(P(fx.world)));
    GIVES(NULL, silt_world_get_desc(P(fx.world)));
    GIVES(NULL, silt_world_group(P(fx.world), 0));
    FAILS(silt_world_set_period(P(fx.world), 0, 0, e));
    FAILS(silt_world_repeats_from(P(fx.world), P(&(double){0}), e));
    FAILS(silt_world_save(P(fx.world), P(&size), e));
    PASSES(silt_free(P(NULL)));
    FAILS(silt_world_restore(P(fx.world), P("state"), 5, NULL, NULL, e));
    FAILS(silt_world_check_renderer(P(fx.world), e));
    FAILS(silt_world_animate(P(fx.world), P("gravity"), NULL, e));
    FAILS(silt_world_set_preroll(P(fx.world), 1, e));
    FAILS(silt_world_run_preroll(P(fx.world), 1, e));
}

static void try_groups(void) {
    const silt_solver *solver = silt_group_solver(fx.group);
    silt_group *group = fx.group;
    double value[3] = {0};
    float x[3] = {1, 1, 1};
    FAILS(silt_group_create(P(fx.world), P("b"), P(solver), e));
    GIVES(NULL, silt_group_name(P(group)));
    FAILS(silt_group_compile(P(group), e));
    FAILS(silt_group_animate(P(group), P("style.color"), NULL, e));
    GIVES(false, silt_group_is_animated(P(group), P("style.color")));
    GIVES(NULL, silt_group_solver(P(group)));
    FAILS(silt_group_set_solver(P(group), P(solver), e));
    GIVES(false, silt_group_has_field(P(group), P("id")));
    FAILS(silt_group_set_param(P(group), P("restitution"), P(value), e));
    FAILS(silt_group_get_param(P(group), P("restitution"), P(value), e));
    FAILS(
        silt_group_add(P(group), 1, ((silt_values[]){{P("position"), P(x)}, {"radius", x}}), 2, e));
    FAILS(silt_group_fill(P(group), 1, P(&(silt_values){0}), 1, e));
    FAILS(silt_group_fill_mesh(P(group), 1, P(&(silt_values){0}), 1, NULL, NULL, e));
    FAILS(silt_group_set_values(P(group), 0, P(&(silt_values){0}), 1, e));
    FAILS(silt_group_generate(P(group), 1, 0, e));
    FAILS(silt_group_generate_with(P(group), P("trees"), NULL, 1, 0, e));
    FAILS(silt_group_remove(P(group), P(&(uint32_t){0}), 1, e));
    FAILS(silt_group_stats(P(group), e));
    FAILS(silt_group_reduce(P(group), P("x"), P(&(silt_spread){0}), e));
    FAILS(silt_group_figure(P(group), P(&(silt_figure){0}), P(value), e));
    FAILS(silt_group_watch_hits(P(group), 0, e));
    PASSES(silt_group_watch_energy(P(group), true));
    FAILS(silt_group_get_array(P(group), P("id"), e));
    FAILS(silt_group_set_touch(P(group), P(group), true, e));
    FAILS(silt_group_pin(P(group), P(&(silt_pin_desc){0}), e));
    FAILS(silt_group_set_touch_as(P(group), P(group), NULL, e));
    FAILS(silt_group_follow(P(group), NULL, e));

    silt_snapshot *snapshot = (silt_snapshot *)read_particles().snapshot;
    FAILS(silt_snapshot_create(P(group), e));
    FAILS(silt_surface_create(P(group), e));
    FAILS(silt_snapshot_begin(P(group), "id", e));
    GIVES(true, silt_snapshot_is_ready(P(snapshot)));
    FAILS(silt_snapshot_finish(P(snapshot), e));
    PASSES(silt_snapshot_destroy(P(snapshot)));
    GIVES(0, silt_snapshot_count(P(snapshot)));
    GIVES(NULL, silt_snapshot_field(P(snapshot), P("id")));
    GIVES(NULL, silt_snapshot_hit(P(snapshot), 0));
}

static void try_scenery(void) {
    silt_collider_desc shape = silt_collider_defaults();
    silt_emitter_desc source = silt_emitter_defaults();
    silt_force_desc drag = silt_force_defaults();
    silt_mesh_desc faces = silt_mesh_defaults();
    silt_collider *collider = silt_collider_add(fx.world, &shape, e);
    silt_emitter *emitter = silt_emitter_add(fx.group, &source, e);
    silt_force *force = silt_force_add(fx.world, &drag, e);
    float x[6] = {0};
    FAILS(silt_collider_add(P(fx.world), P(&shape), e));
    FAILS(silt_collider_set(P(collider), P(&shape), e));
    FAILS(silt_collider_animate(P(collider), P("position"), NULL, e));
    FAILS(silt_collider_restart(P(collider), P(&shape.motion), e));
    FAILS(silt_collider_move(P(collider), P(x), P(x), e));
    FAILS(silt_collider_deform(P(collider), P(x), 2, e));
    PASSES(silt_collider_remove(P(collider)));
    GIVES(NULL, silt_collider_get_desc(P(collider)));
    GIVES(NULL, silt_collider_get_state(P(collider)));
    GIVES(NULL, silt_world_collider(P(fx.world), 0));
    GIVES(NULL, silt_world_pick_collider(P(fx.world), P(&(silt_ray){0}), P(x)));
    FAILS(silt_world_pick_particle(P(fx.world), P(&(silt_ray){0}), P(x), e));
    FAILS(silt_emitter_add(P(fx.group), P(&source), e));
    FAILS(silt_emitter_max_rate(P(&source), P(silt_group_solver(fx.group)),
                                P(silt_world_get_desc(fx.world)), e) >= 0);
    FAILS(silt_emitter_set(P(emitter), P(&source), e));
    FAILS(silt_emitter_animate(P(emitter), P("position"), NULL, e));
    FAILS(silt_emitter_deform(P(emitter), P(x), 2, e));
    FAILS(silt_emitter_move(P(emitter), P(x), P(x), e));
    PASSES(silt_emitter_remove(P(emitter)));
    GIVES(NULL, silt_emitter_get_desc(P(emitter)));
    GIVES(0, silt_emitter_id(P(emitter)));
    GIVES(NULL, silt_group_emitter(P(fx.group), 0));
    FAILS(silt_force_add(P(fx.world), P(&drag), e));
    FAILS(silt_force_set(P(force), P(&drag), e));
    FAILS(silt_force_animate(P(force), P("position"), NULL, e));
    PASSES(silt_force_remove(P(force)));
    GIVES(NULL, silt_force_get_desc(P(force)));
    GIVES(NULL, silt_world_force(P(fx.world), 0));
    FAILS(silt_mesh_create(P(&faces), e));
    FAILS(silt_mesh_create_polygon(P(x), 3, e));
    PASSES(silt_mesh_destroy(P(NULL)));
    GIVES(NULL, silt_mesh_get_info(P(NULL)));
    FAILS(silt_mesh_create_animated(P(NULL), P(NULL), e));
    GIVES(false, silt_mesh_get_vertices(P(NULL), 0, P(NULL)));
    FAILS(silt_mesh_set_texture(P(NULL), P((uint8_t[4]){0}), 1, 1, e));
    FAILS(silt_mesh_get_colors(P(NULL), P((float[3]){0}), 1, P(&(uint32_t){0}), e));
    GIVES(false, silt_mesh_get_corners(P(NULL), P(NULL)));
}

static void try_probes(void) {
    silt_probe_desc box = silt_probe_defaults();
    box.kind = SILT_PROBE_BOX;
    silt_probe *probe = silt_probe_add(fx.world, &box, e);
    double values[SILT_PROBE_VALUES];
    OK(probe);
    FAILS(silt_probe_add(P(fx.world), P(&box), e));
    FAILS(silt_probe_read(P(probe), P(values), e));
    PASSES(silt_probe_remove(P(probe)));
    GIVES(NULL, silt_world_probe(P(fx.world), 0));
    GIVES(NULL, silt_probe_get_desc(P(probe)));
    GIVES(NULL, silt_probe_value_name(P(probe), 0));
}

static void try_drawing(void) {
    silt_style style = silt_style_defaults();
    silt_view seen = silt_view_defaults();
    silt_canvas *canvas = silt_canvas_create(fx.device, 1, 1, e);
    silt_debug *debug = silt_debug_create(fx.device, e);
    uint8_t pixel[4];
    FAILS(silt_group_set_style(P(fx.group), P(&style), e));
    GIVES(NULL, silt_group_get_style(P(fx.group)));
    FAILS(silt_group_get_legend(P(fx.group), P(&style.gradient), P(style.range), e));
    FAILS(silt_view_fit(P(&seen), P(fx.world), e));
    FAILS(silt_view_check(P(&seen), 3, e));
    FAILS(silt_world_draw(P(fx.world), P(&seen), 0, e));
    FAILS(silt_world_draw_layers(P(fx.world), P(&seen),
                                 P(&(silt_layers){.size = sizeof(silt_layers)}), e));
    FAILS(silt_world_set_environment(P(fx.world), NULL, 0, 0, e));
    FAILS(silt_canvas_create(P(fx.device), 1, 1, e));
    FAILS(silt_canvas_draw(P(canvas), P(fx.world), P(&seen), e));
    FAILS(silt_canvas_take(P(canvas), P(pixel), e));
    PASSES(silt_canvas_destroy(P(canvas)));
    FAILS(silt_debug_create(P(fx.device), e));
    FAILS(silt_debug_draw(P(debug), P(fx.world), P(&seen), 0, 0, 0, e));
    PASSES(silt_debug_destroy(P(debug)));
    silt_canvas_destroy(canvas);
    silt_debug_destroy(debug);
}

static void try_files(void) {
    silt_scene_desc desc = silt_scene_defaults();
    silt_clip_desc sheet = silt_clip_defaults();
    silt_view seen = silt_view_defaults();
    FAILS(silt_scene_load(P(&desc), P(fx.registry), e));
    FAILS(silt_clip_create(P(fx.device), P(&sheet), e));
    REFUSED(silt_scene_load(&desc, fx.registry, e), SILT_ERROR_INPUT, "`path`");
    REFUSED(silt_clip_create(fx.device, &sheet, e), SILT_ERROR_INPUT, "`path`");
    desc.path = write_scratch("s.yaml", "groups: {a: {solver: vfx}}");
    desc.override_count = 1;
    FAILS((desc.overrides = P(((const char *[]){P("fps=1")})),
           silt_scene_load(&desc, fx.registry, e)));
    desc.override_count = 0;
    sheet.path = scratch_path("s.png");
    sheet.columns = sheet.rows = 1;
    silt_scene *scene = silt_scene_load(&desc, fx.registry, e);
    silt_clip *clip = silt_clip_create(fx.device, &sheet, e);
    silt_recorder *recorder = silt_recorder_create(fx.device, 1, 1, e);
    OK(scene && clip && recorder);
    char path[SILT_PATH_MAX];
    int side = 0;
    PASSES(silt_scene_destroy(P(scene)));
    GIVES(NULL, silt_scene_get_info(P(scene)));
    GIVES(NULL, silt_scene_view_at(P(scene), 0));
    GIVES(NULL, silt_scene_input(P(scene), 0));
    FAILS(silt_scene_create_world(P(scene), P(fx.device), e));
    FAILS(silt_scene_create_world_to_restore(P(scene), P(fx.device), e));
    FAILS(silt_scene_extend(P(scene), P(fx.world), P(&desc), P(fx.registry), e));
    FAILS(silt_scene_tune(P(scene), P(fx.world), e));
    FAILS(silt_scene_restart_world(P(scene), P(fx.world), P(fx.device), e));
    FAILS(silt_scene_schema(P(fx.registry), NULL, NULL, e));
    FAILS(silt_scene_fingerprint(P(scene), true, P(&(uint64_t){0}), e));
    FAILS(silt_scene_tune_view(P(scene), 0, P(silt_scene_view_at(scene, 0)), e));
    FAILS(silt_scene_save(P(scene), NULL, P("a"), e));
    FAILS(silt_timeline_create(P(fx.world), 1, 0, e));
    PASSES(silt_timeline_destroy(P(NULL)));
    GIVES(NULL, silt_timeline_get_info(P(NULL)));
    FAILS(silt_timeline_step(P(NULL), e));
    PASSES(silt_timeline_edit(P(NULL)));
    GIVES(0, silt_timeline_nearest(P(NULL), 1));
    FAILS(silt_timeline_seek(P(NULL), 0, 0, e));
    FAILS(silt_mesh_load(P("a"), e));
    FAILS(silt_mesh_load_animation(P("a"), P("a"), 1, false, e));
    FAILS(silt_frame_path(P("%d"), 0, P(path), e));
    FAILS(silt_output_path(P("%d"), 0, P(path), e));
    FAILS(silt_claim_create(P("a"), 0, e));
    PASSES(silt_claim_destroy(P(NULL)));
    FAILS(silt_output_check(P("a"), e));
    FAILS(silt_export_check(P("a"), 3, e));
    FAILS(silt_export(P(fx.world), P("a"), e));
    GIVES(false, silt_is_usd(P("a")));
    FAILS(silt_usd_file_create(P("a.usda"), 1, e));
    silt_usd_file *usd = silt_usd_file_create(scratch_path("a.usda"), 1, e);
    FAILS(silt_usd_file_add(P(usd), P(fx.world), NULL, 0, e));
    FAILS(silt_usd_file_write(P(usd), NULL, e));
    PASSES(silt_usd_file_destroy(P(NULL)));
    silt_usd_file_destroy(usd);
    FAILS(silt_checkpoint_write(P(fx.world), P("a"), e));
    FAILS(silt_checkpoint_read(P(fx.world), P("a"), NULL, NULL, e));
    GIVES(false, silt_is_checkpoint(P("a")));
    FAILS(silt_stats_file_create(P(fx.world), P("a"), 0, e));
    FAILS(silt_stats_file_open(P(fx.world), P("a"), 0, 0, false, e));
    GIVES(0, silt_stats_file_last_kept(P(NULL)));
    FAILS(silt_stats_file_flush(P(NULL), e));
    FAILS(silt_stats_file_add(P(NULL), 0, e));
    PASSES(silt_stats_file_destroy(P(NULL)));
    GIVES(false, silt_is_stats_file(P("a")));
    FAILS(silt_hdr_image_load(P("a.hdr"), P(&(int){0}), P(&(int){0}), e));
    FAILS(silt_png_write(P("a"), P((uint8_t *)path), 1, 1, true, e));
    GIVES(false, silt_png_is_whole(P(repository_path("examples/logo.png")), P(&side), P(&side),
                                   P(&(bool){0})));
    FAILS(silt_recorder_create(P(fx.device), 1, 1, e));
    FAILS(silt_recorder_add(P(recorder), P(fx.world), P(&seen), P("a"), e));
    FAILS(silt_recorder_add_pixels(P(recorder), P((uint8_t *)path), true, P("a"), e));
    FAILS(silt_clip_add_pixels(P(clip), P((uint8_t *)path), e));
    silt_layers *room = silt_layers_create(1, 1, 0, e);
    note_call("silt_layers_create(), silt_exr_check()"); // which take nothing that could be NULL
    FAILS(silt_exr_write(P("a"), P(fx.world), P(&seen), P(room), e));
    GIVES(false, silt_exr_is_whole(P("tests/fuzz/seeds/sky.exr"), P(&side), P(&side), P(&(bool){0}),
                                   P(&(uint32_t){0})));
    FAILS(silt_recorder_create_exr(P(fx.device), 1, 1, 0, e));
    FAILS(silt_recorder_add_layers(P(recorder), P(fx.world), P(&seen), P(room), P("a"), e));
    silt_free(room);
    FAILS(silt_recorder_finish(P(recorder), e));
    PASSES(silt_recorder_destroy(P(recorder)));
    GIVES(false, silt_is_video(P("a.mp4")));
    FAILS(silt_clip_add(P(clip), P(fx.world), P(&seen), e));
    FAILS(silt_clip_finish(P(clip), e));
    PASSES(silt_clip_destroy(P(clip)));
    silt_recorder_destroy(recorder);
    silt_clip_destroy(clip);
    silt_scene_destroy(scene);
}

TEST(null, every_public_function_refuses_it_or_does_nothing) {
    load_scene("groups: {a: {solver: elastic, sources: [{fill: box, count: 3}]}}");
    try_solvers();
    try_worlds();
    try_groups();
    try_scenery();
    try_probes();
    try_drawing();
    try_files();
    step(1, 0.01);
    REQUIRE(stats().count == 3);

    glob_t headers;
    REQUIRE(glob(test_format("%s/*.h", repository_path("include/silt")), 0, NULL, &headers) == 0);
    for (size_t h = 0; h < headers.gl_pathc; h++) {
        for (const char *at = read_whole_file(headers.gl_pathv[h], NULL);
             (at = strstr(at, "\nSILT_API ")); at++) {
            const char *end = at + strcspn(at, "(;");
            const char *name = end;
            for (; !strchr(" *", name[-1]); name--) {
            }
            const char *call = test_format("%.*s(", (int)(end - name), name);
            CHECK(*end == ';' || strncmp(end, "(void)", 6) == 0 || strstr(tried, call),
                  "%s) was not tried", call);
        }
    }
    globfree(&headers);
}
