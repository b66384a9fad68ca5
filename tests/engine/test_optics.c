// Exposure, bloom, environments, motion blur, soft sprites and smoke, against closed forms.
#include "tests/support/pixels.h"

#include <stdlib.h>

static silt_style spark(float glow) {
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    style.blend = SILT_BLEND_ADDITIVE;
    style.glow = glow;
    return style;
}

static void load_one(const float place[3], const float *velocity, float radius) {
    load_flat_on("groups: {a: {solver: vfx}}");
    add_particles(1, place, velocity, radius);
}

SLOW_TEST(optics, exposure_doubles_by_the_stop_and_tone_maps_follow_their_curves) {
    load_flat_on("groups: {a: {solver: vfx}}");
    view.background[0] = view.background[1] = view.background[2] = (float)to_srgb(0.18);
    for (int stops = -2; stops <= 4; stops += 2) {
        double light = 0.18 * exp2(stops);
        double x = 0.723 * light;
        const double expected[] = {fmin(light, 1),
                                   x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14),
                                   light / (1 + light)};
        view.exposure = (float)stops;
        for (view.tonemap = 0; view.tonemap <= SILT_TONEMAP_REINHARD; view.tonemap++) {
            NEAR(draw(NULL)[50][100][1], 255 * to_srgb(expected[view.tonemap]), 1.1);
        }
        view.tonemap = SILT_TONEMAP_FILMIC;
        NEAR(draw_light(NULL)[50][100][1] / light, 1, 1e-3);
    }
    view.exposure = 0;
    NEAR(to_linear(draw(NULL)[50][100][1] / 255.0), 0.18, 0.002);
}

SLOW_TEST(optics, bloom_adds_its_share_of_what_glows_round_it) {
    load_one((const float[]){0, 0, 0}, NULL, 0.2F);
    silt_style style = spark(9);
    linear_picture bare = draw_light(&style);
    NEAR(total_light(bare, 1), 10 * M_PI * 16 / 3, 2);
    view.bloom = 0.6F;
    linear_picture seen = draw_light(NULL);
    NEAR(total_light(seen, 1) / total_light(bare, 1), 1.6, 0.03);
    for (int x = 105; x < 115; x++) {
        REQUIRE(bare[50][x][1] == 0 && seen[50][x][1] > seen[50][x + 1][1]);
    }
    style = plain(SILT_DRAW_QUADS, 0.5F, 0.5F, 0.5F); // which is too dim
    REQUIRE(draw_light(&style)[50][107][1] == 0);
}

// Red all over, green above the horizon, and a small blue sun 45 degrees to the right of +z.
static void set_three_skies(void) {
    enum { ACROSS = 128, DOWN = 64 };
    float(*sky)[ACROSS][3] = test_alloc(DOWN, sizeof *sky);
    const double texel = pow(2 * M_PI / ACROSS, 2);
    for (int i = 0; i < ACROSS * DOWN; i++) {
        int x = i % ACROSS;
        int y = i / ACROSS;
        sky[y][x][0] = 0.5F;
        sky[y][x][1] = y < DOWN / 2 ? 1 : 0;
        bool in_sun = (x == 111 || x == 112) && (y == 31 || y == 32);
        sky[y][x][2] = in_sun ? (float)(2 * M_PI / (4 * texel)) : 0;
    }
    OK(silt_world_set_environment(fx.world, sky[0][0], ACROSS, DOWN, &fx.error));
}

SLOW_TEST(optics, an_environment_lights_a_ball_as_its_integral_says) {
    load_one((const float[]){0, 0, 0}, NULL, 2);
    set_three_skies();
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    for (int turned = 0; turned < 2; turned++) {
        view.environment_rotation = turned ? -90 : 0;
        view.environment_exposure = (float)turned;
        linear_picture seen = draw_light(&style);
        for (int k = 0; k < 4; k++) { // away from the sun's highlight
            int x = 100 + (k & 1 ? 20 : -21);
            int y = 50 + (k & 2 ? 20 : -21);
            double n[3] = {(x + 0.5 - 100) / 40, (50 - y - 0.5) / 40};
            n[2] = sqrt(1 - n[0] * n[0] - n[1] * n[1]);
            double gain = exp2(turned);
            NEAR(seen[y][x][0] / gain, 0.5, 0.01);
            NEAR(seen[y][x][1] / gain, (1 + n[1]) / 2, 0.04);
            NEAR(seen[y][x][2] / gain, 2 * ((turned ? -n[0] : n[0]) + n[2]) * M_SQRT1_2, 0.1);
        }
        NEAR(seen[5][5][0], turned ? 1 : 0.5, 1e-3); // behind it
    }
    view.transparent = true;
    REQUIRE(draw_light(NULL)[5][5][3] == 0);
    OK(silt_world_set_environment(fx.world, NULL, 0, 0, &fx.error));
    linear_picture usual = draw_light(NULL);
    NEAR(usual[50][100][0], usual[50][100][2], 1e-3);
}

// Blur along x over a length L adds L^2 / 12 to the variance, and keeps the sum.
static void check_blur(double pixels) {
    double moments[2][3] = {0};
    view.transparent = true;
    view.fps = 10;
    for (int k = 0; k < 2; k++) {
        view.shutter = 0.5F * (float)k;
        linear_picture seen = draw_light(NULL);
        for (int i = 0; i < 3 * PIXELS; i++) {
            int pixel = i / 3;
            moments[k][i % 3] +=
                seen[pixel / WIDTH][pixel % WIDTH][3] * pow(pixel % WIDTH + 0.5 - 100, i % 3);
        }
    }
    NEAR(moments[1][0] / moments[0][0], 1, 0.02);
    NEAR(moments[1][1] / moments[1][0], 0, 0.2);
    NEAR(sqrt(12 * (moments[1][2] / moments[1][0] - moments[0][2] / moments[0][0])), pixels, 0.6);
}

SLOW_TEST(optics, the_shutter_smears_particles_colliders_and_the_camera) {
    load_one((const float[]){0, 0, 0}, (const float[]){30, 0, 0}, 0.5F);
    check_blur(30);
    view.position_rate[0] = view.target_rate[0] = 10;
    check_blur(20);
    load_flat_on("colliders: [{shape: sphere, position: [-2, 0, 0], velocity: [20, 0, 0]}]\n"
                 "groups: {a: {solver: vfx}}");
    step(1, 0.1);
    check_blur(20);
}

SLOW_TEST(optics, a_soft_sprite_fades_into_a_wall) {
    write_scratch("p.csv", "x,y,z\n-3,0,2\n0,0,0\n3,0,-0.45\n");
    load_flat_on("colliders: [{shape: box, size: [30, 9, 1], position: [0, 0, -0.5], color: "
                 "'#000000', groups: []}]\n"
                 "groups: {a: {solver: vfx, radius: 0.5, sources: [{file: p.csv}]}}");
    set_even_sky(0);
    silt_style style = spark(0);
    linear_picture hard = draw_light(&style);
    style.soft = 1;
    linear_picture soft = draw_light(&style);
    REQUIRE(hard[50][160][1] > 0.9);
    NEAR(soft[50][40][1] / hard[50][40][1], 1, 0.001);
    NEAR(soft[50][100][1] / hard[50][100][1], 0.5, 0.01); // its front is half a diameter out
    NEAR(soft[50][160][1] / hard[50][160][1], 0, 0.01);
}

// An even bank of puffs, lit from the left. Each takes a third of its disc times its opacity, so
// the light falls off at a known rate.
SLOW_TEST(optics, smoke_shadows_itself_by_beer_and_lambert) {
    load_flat_on("groups: {a: {solver: vfx, radius: 0.25, style: {lit: true, color: '#ffffff', "
                 "opacity: 0.1}, sources: [{fill: box, min: [-3, -1, -1], max: [3, 1, 1], count: "
                 "1800}]}}");
    memcpy(view.light, (float[]){-1, 0, 0}, sizeof view.light);
    view.transparent = view.shadows = true;
    linear_picture seen = draw_light(NULL);
    const double rate = 1800 / 24.0 * M_PI * 0.25 * 0.25 / 3 * 0.1;
    for (int x = 60; x <= 140; x += 40) {
        double sums[2] = {0};
        for (int k = 0; k < 100; k++) {
            sums[0] += seen[45 + k / 10][x - 5 + k % 10][1];
            sums[1] += seen[45 + k / 10][x - 5 + k % 10][3];
        }
        double optical = rate * (x - 40) / 20;
        NEAR(sums[0] / sums[1], 0.7 * exp(-optical) + 0.4 * (0.3 + 0.7 * exp(-optical / 4)), 0.07);
    }
}

SLOW_TEST(optics, light_is_dimmed_by_another_groups_smoke_only_from_behind_it) {
    write_scratch("p.csv", "x,y,z\n-3,0,1\n0,0,-1\n3,0,-1\n");
    write_scratch("q.csv", "x,y,z\n-3,0,0\n0,0,0\n");
    load_flat_on("groups:\n  a: {solver: vfx, radius: 0.3, style: {blend: additive, color: "
                 "'#ff0000', glow: 99}, sources: [{file: p.csv}]}\n"
                 "  b: {solver: vfx, radius: 0.6, style: {opacity: 0.75, color: '#000000'}, "
                 "sources: [{file: q.csv}]}");
    linear_picture seen = draw_light(NULL);
    NEAR(seen[50][40][0] / seen[50][160][0], 1, 0.01);
    NEAR(seen[50][100][0] / seen[50][160][0], 0.25, 0.01);
}

static const char everything[] =
    "domain: {min: [-4, -2, -2], max: [4, 2, 2]}\n"
    "colliders: [{shape: sphere, position: [-3, -1, 1], radius: 0.7, glass: true}, {shape: box, "
    "position: [3, -1.5, 1], shadow_catcher: true}]\ngroups:\n"
    "  a: {solver: vfx, radius: 0.08, style: {draw: surface, color: x, roughness: 0.2}, sources: "
    "[{fill: sphere, position: [-1, 0, 0], radius: 1.2, velocity: [5, 0, 0]}]}\n"
    "  b: {solver: vfx, radius: 0.05, style: {draw: foam}, sources: [{fill: sphere, position: [-1, "
    "0.5, 0.5], radius: 1, count: 300}]}\n"
    "  c: {solver: vfx, radius: 0.3, style: {lit: true, soft: 1, opacity: 0.5}, sources: [{fill: "
    "sphere, position: [1, -1, 0], radius: 1, count: 60}]}";

// The compute backend's splats and pixel passes, against the rasteriser on ES 3.0's limits.
static const uint8_t *draw_everything(silt_backend backend) {
    use_backend(backend);
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    open_scene(3);
    load_scene(everything);
    set_three_skies();
    view.floor = true;
    view.bloom = view.shutter = 0.5F;
    view.shutter_samples = 2;
    view.tonemap = SILT_TONEMAP_FILMIC;
    silt_device_begin_profile(fx.device);
    const uint8_t *seen = (const uint8_t *)draw(NULL);
    OK(silt_device_end_profile(fx.device, &fx.error));
    REQUIRE(was_profiled("draw flecks") == (backend == SILT_BACKEND_COMPUTE));
    return seen;
}

TEST(optics, every_effect_at_once_is_the_same_on_either_backend) {
    const uint8_t *computed = draw_everything(SILT_BACKEND_COMPUTE);
    const uint8_t *rasterised = draw_everything(SILT_BACKEND_FRAGMENT);
    int different = 0;
    for (int i = 0; i < 4 * PIXELS; i++) {
        different += abs(computed[i] - rasterised[i]) > 2;
    }
    CHECK(different < PIXELS / 200, "%d values differ", different);
}

TEST(optics, an_effect_that_is_off_runs_no_pass) {
    load_one((const float[]){0, 0, 0}, (const float[]){30, 0, 0}, 0.5F);
    view.shadows = true;
    stats();
    silt_device_begin_profile(fx.device);
    draw(NULL);
    OK(silt_device_end_profile(fx.device, &fx.error));
    const silt_pass_time *pass = NULL;
    for (size_t i = 0; (pass = silt_device_pass(fx.device, i)); i++) {
        CHECK(strstr(pass->name, "particles") ||
                  strstr("clear images, draw lighting, draw output, read picture", pass->name),
              "'%s' ran", pass->name);
    }
    REQUIRE(was_profiled("draw lighting"));
}

TEST(optics, mistakes_are_named) {
    open_scene(3);
    const silt_view sound = view;
    view.exposure = NAN;
    REFUSED(silt_view_check(&view, 3, &fx.error), SILT_ERROR_INPUT, "exposure");
    view = sound;
    view.shutter = -1;
    REFUSED(silt_view_check(&view, 3, &fx.error), SILT_ERROR_INPUT, "shutter");
    silt_style style = silt_style_defaults();
    style.ior = 0.5F;
    REFUSED(silt_group_set_style(fx.group, &style, &fx.error), SILT_ERROR_INPUT, "refraction");
    const float texel[3] = {1, INFINITY, 1};
    REFUSED(silt_world_set_environment(fx.world, texel, 1, 1, &fx.error), SILT_ERROR_INPUT,
            "finite");
    REFUSED(silt_world_set_environment(fx.world, texel, 1 << 20, 1, &fx.error), SILT_ERROR_LIMIT,
            "16384");
    open_scene(2);
    REFUSED(silt_world_set_environment(fx.world, texel, 1, 1, &fx.error), SILT_ERROR_INPUT, "3D");
}
