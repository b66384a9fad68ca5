// The scene keys of liquids, light and compositing.
#include "tests/support/command.h"

#define GROUP "groups: {a: {solver: elastic}}\n"
#define STYLED(style) "groups: {a: {solver: elastic, style: " style "}}\n"

static silt_scene *scene;

static const silt_view *view_at(const char *keys, double time) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = write_scratch("scene.yaml", test_format(GROUP "%s", keys));
    silt_scene_destroy(scene);
    OK(scene = silt_scene_load(&desc, fx.registry, &fx.error));
    return silt_scene_view_at(scene, time);
}

TEST(picture_keys, reach_the_view) {
    const silt_view *view = view_at("", 0);
    REQUIRE(view->exposure == 0 && view->tonemap == SILT_TONEMAP_NONE && view->bloom == 0 &&
            view->shutter == 0 && view->fps == 60 && !view->floor);
    view = view_at("fps: 24\nexposure: -1.5\ntonemap: ACES\nbloom: true\nshutter: 0.25", 0);
    REQUIRE(view->exposure == -1.5F && view->tonemap == SILT_TONEMAP_FILMIC &&
            view->bloom == 0.5F && view->shutter == 0.25F && view->fps == 24);
    view = view_at("tonemap: reinhard\nbloom: 1\nshutter: {open: 1, samples: 8}", 0);
    REQUIRE(view->tonemap == SILT_TONEMAP_REINHARD && view->bloom == 1 && view->shutter == 1 &&
            view->shutter_samples == 8);
    view = view_at("tonemap: true\nbloom: off\nfloor: {color: [1, 0, 0], shadow_catcher: yes}", 0);
    REQUIRE(view->tonemap == SILT_TONEMAP_FILMIC && view->bloom == 0 && view->floor &&
            view->floor_color[1] == 0 && view->floor_catches_shadows);
    view = view_at("exposure: {keyframes: [{time: 0, value: -2}, {time: 2, value: 2}]}\n"
                   "bloom: {keyframes: [{time: 0, value: 0}, {time: 2, value: 1}]}\n"
                   "floor: {color: {keyframes: [{time: 0, value: [0, 0, 0]}, "
                   "{time: 2, value: [1, 1, 1]}]}}",
                   0.5);
    REQUIRE(view->exposure == -1 && view->bloom == 0.25F && view->floor_color[2] == 0.25F);
}

TEST(picture_keys, the_cameras_rates_are_those_of_its_path_and_zero_at_a_cut) {
    const char *path =
        "camera: {ease: %s, loop: true, keyframes: [{time: 0, position: [0, 0, 5], "
        "fov: 30}, {time: 2, position: [4, 0, 5], target: [0.5, 1.5, 0.5], fov: 50}]}";
    for (int k = 0; k < 9; k++) { // which passes the loop's leap
        const silt_view *view = view_at(test_format(path, "linear"), k * 0.5);
        NEAR(view->position_rate[0], 2, 1e-5);
        NEAR(view->target_rate[1], 0.5, 1e-5);
        NEAR(view->fov_rate, 10, 1e-5);
        double t = k % 4 / 4.0;
        NEAR(view_at(test_format(path, "smooth"), k * 0.5)->position_rate[0], 12 * t * (1 - t),
             1e-4);
        NEAR(view_at(test_format(path, "step"), k * 0.5)->position_rate[0], 0, 0);
    }
    const char *cut = "dimensions: 2\nfps: 10\ncamera: {ease: linear, keyframes: [{time: 0, span: "
                      "1}, {time: 1, span: 2}, {time: 1.1, span: 9}, {time: 2.1, span: 6}]}";
    NEAR(view_at(cut, 1)->span_rate, 1, 1e-5);
    NEAR(view_at(cut, 1.1)->span_rate, -3, 1e-5);
    NEAR(view_at(cut, 3)->span_rate, 0, 0);
}

TEST(picture_keys, foam_is_white_and_a_styles_numbers_take_keyframes) {
    load_scene(STYLED("{draw: foam, glow: {keyframes: [{time: 0, value: 1}, {time: 1, value: 3}]}, "
                      "ior: {keyframes: [{time: 0, value: 1}, {time: 1, value: 2}]}}"));
    step(1, 0.5);
    const silt_style *style = silt_group_get_style(fx.group);
    REQUIRE(style->draw == SILT_DRAW_FOAM && style->color[2] == 1);
    REQUIRE(style->glow == 2 && style->ior == 1.5F);
}

TEST(picture_keys, reach_styles_and_colliders) {
    load_scene(STYLED("{draw: surface, roughness: 0.3, ior: 1.5, scattering: 4, glow: 2, soft: "
                      "true, lit: true}") "colliders: [{shape: box, glass: true}, {shape: box, "
                                          "glass: true, color: [1, 0, 0], shadow_catcher: true}]");
    const silt_style *style = silt_group_get_style(fx.group);
    REQUIRE(style->roughness == 0.3F && style->ior == 1.5F && style->scattering == 4 &&
            style->glow == 2 && style->soft == 1 && style->lit);
    const silt_collider_desc *clear = silt_collider_get_desc(silt_world_collider(fx.world, 0));
    const silt_collider_desc *red = silt_collider_get_desc(silt_world_collider(fx.world, 1));
    REQUIRE(clear->glass && clear->color[1] == 1 && !clear->shadow_catcher);
    REQUIRE(red->glass && red->color[1] == 0 && red->shadow_catcher);
}

// Four pixels by two, each with this red, green and blue, in 256ths.
static void write_sky(const char *name, const char rgb[3]) {
    const char *pixel = test_format("%.3s\x80", rgb);
    const char *row = test_format("%s%s%s%s", pixel, pixel, pixel, pixel);
    write_scratch(name,
                  test_format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n%s%s", row, row));
}

static uint64_t fingerprint_of(const char *keys, bool pictures) {
    uint64_t fingerprint = 0;
    view_at(keys, 0);
    OK(silt_scene_fingerprint(scene, pictures, &fingerprint, &fx.error));
    return fingerprint;
}

TEST(picture_keys, an_environment_is_an_input_that_counts_only_for_pictures) {
    write_sky("a.hdr", "\x80\x40\x20");
    write_sky("copy.hdr", "\x80\x40\x20");
    write_sky("b.hdr", "\x80\x40\x21");
    uint64_t first = fingerprint_of("environment: a.hdr", true);
    CONTAINS(silt_scene_input(scene, 1), "a.hdr");
    REQUIRE(first == fingerprint_of("environment: copy.hdr", true));
    REQUIRE(first != fingerprint_of("environment: b.hdr", true));
    REQUIRE(fingerprint_of("environment: b.hdr\nbloom: 1\nshutter: 1\nexposure: 1\ntonemap: on",
                           false) == fingerprint_of("", false));
    view_at("environment: none", 0);
    REQUIRE(!silt_scene_input(scene, 1));
}

TEST(picture_keys, an_environment_is_behind_the_picture_at_its_exposure) {
    write_sky("a.hdr", "\x80\x40\x20");
    const silt_view *view =
        view_at("size: [4, 4]\nenvironment: {file: a.hdr, exposure: {keyframes: [{time: 0, value: "
                "0}, {time: 2, value: 4}]}, rotation: {keyframes: [{time: 0, value: 0}, {time: 2, "
                "value: 360}]}}",
                1);
    REQUIRE(view->environment_rotation == 180 && !view->hide_environment);
    float color[16][4];
    OK(fx.world = silt_scene_create_world(scene, test_device(), &fx.error));
    OK(silt_world_draw_layers(fx.world, view, &(silt_layers){sizeof(silt_layers), .color = *color},
                              &fx.error));
    for (int channel = 0; channel < 3; channel++) {
        NEAR(color[0][channel], 2.0 / (1 << channel), 0.02);
    }
    REQUIRE(view_at("environment: {file: a.hdr, visible: false}", 0)->hide_environment);
}

TEST(picture_keys, a_tuned_view_is_saved_and_keeps_the_keyframes_of_the_rest) {
    silt_view view = *view_at("exposure: {keyframes: [{time: 0, value: 0}, {time: 2, value: 2}]}\n"
                              "bloom: {keyframes: [{time: 0, value: 0}, {time: 2, value: 1}]}",
                              1);
    view.exposure = -0.3F;
    view.tonemap = SILT_TONEMAP_REINHARD;
    OK(silt_scene_tune_view(scene, 1, &view, &fx.error));
    view.exposure = 31;
    REFUSED(silt_scene_tune_view(scene, 1, &view, &fx.error), SILT_ERROR_INPUT, "exposure");
    OK(silt_scene_save(scene, NULL, scratch_path("saved.yaml"), &fx.error));
    for (int saved = 0; saved < 2; saved++) {
        view = saved ? *view_at(strstr(text_of("saved.yaml"), "exposure"), 2)
                     : *silt_scene_view_at(scene, 2);
        REQUIRE(view.exposure == -0.3F && view.bloom == 1 && view.tonemap == SILT_TONEMAP_REINHARD);
    }
}

TEST(picture_keys, mistakes_are_named) {
    const char *const cases[][2] = {
        {GROUP "shutter: 180", "scene.yaml:2: shutter: expected a share of a frame, up to 4; for "
                               "180 degrees, write 0.5"},
        {GROUP "shutter: {open: 90}", "write 0.25"},
        {GROUP "shutter: -1", "from 0 to 4"},
        {GROUP "shutter: {samples: 257}", "from 1 to 256"},
        {GROUP "shutter: {keyframes: [{time: 0, value: 1}]}", "cannot be animated"},
        {GROUP "exposure: 31", "from -30 to 30"},
        {GROUP "tonemap: agx", "one of none, filmic, reinhard"},
        {GROUP "bloom: -1", "at least 0"},
        {GROUP "floor: {colour: [1, 1, 1]}", "did you mean 'color'?"},
        {GROUP "dimensions: 2\nenvironment: sky.hdr", "scene.yaml:3: environment: only a 3D scene"},
        {GROUP "environment: missing.hdr", "scene.yaml:2: environment: cannot read"},
        {GROUP "environment: scene.yaml", "scene.yaml:2: environment: "},
        {GROUP "environment: true", "such as sky.hdr"},
        {GROUP "environment: {rotation: 90}", "needs a `file`"},
        {GROUP "environment: {file: a.hdr, rotate: 90}", "did you mean 'rotation'?"},
        {STYLED("{ior: 0.5}"), "ior: expected a number from 1 to 100"},
        {STYLED("{roughness: 2}"), "from 0 to 1"},
        {STYLED("{soft: very}"), "not 'very'"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(cases[i][0]), SILT_ERROR_INPUT, cases[i][1]);
    }
}
