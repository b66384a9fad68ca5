// Light, liquids, textures and cameras, in pictures.
#include "tests/support/pixels.h"

#include <stdlib.h>

// A lattice of `across` by `across` by `deep` particles, whose front is at z = 0.
static void add_slab(float x, int across, int deep, float radius) {
    uint32_t count = (uint32_t)(across * across * deep);
    float(*places)[3] = test_alloc(count, sizeof *places);
    for (int i = 0; i < (int)count; i++) {
        const int site[3] = {i % across, i / across % across, i / across / across};
        places[i][0] = x + radius * (float)(2 * site[0] + 1 - across);
        places[i][1] = radius * (float)(2 * site[1] + 1 - across);
        places[i][2] = -radius * (float)(2 * site[2] + 1);
    }
    add_particles(count, places, NULL, radius);
}

static int range_in_row(picture seen, int row, int first, int end, int channel) {
    int low = 255;
    int high = 0;
    for (int x = first; x < end; x++) {
        low = seen[row][x][channel] < low ? seen[row][x][channel] : low;
        high = seen[row][x][channel] > high ? seen[row][x][channel] : high;
    }
    return high - low;
}

// The difference between a white and a black background is the light that gets through.
GPU_TEST(lighting, a_liquid_is_smooth_and_absorbs_by_beer_and_lambert) {
    open_scene(3);
    add_slab(-2.5F, 20, 5, 0.1F);
    add_slab(2.5F, 20, 10, 0.1F);
    view.orthographic = true;
    view.span = 5;
    silt_style style = plain(SILT_DRAW_QUADS, 0.6F, 0.8F, 0.9F);
    REQUIRE(range_in_row(draw(&style), 50, 35, 65, 2) > 60);
    style.draw = SILT_DRAW_SURFACE;
    style.clarity = 1;
    picture dark = draw(&style);
    view.background[0] = view.background[1] = view.background[2] = 0.8F;
    picture light = draw(&style);
    REQUIRE(range_in_row(light, 50, 35, 65, 2) <= 4);
    for (int k = 0; k < 6; k++) {
        int channel = k % 3;
        int metres = 1 + k / 3;
        int x = 100 * metres - 50;
        double through =
            to_linear(light[50][x][channel] / 255.0) - to_linear(dark[50][x][channel] / 255.0);
        NEAR(through / to_linear(0.8), pow(to_linear(style.color[channel]), metres), 0.04);
    }
}

// A ball of liquid is a lens: the edge of a dark half-plane behind it moves.
TEST(lighting, a_liquid_refracts_and_is_hidden_by_what_is_nearer) {
    open_scene(3);
    load_scene("domain: {min: [-9, -9, -9], max: [9, 9, 9]}\ncolliders:\n"
               "- {shape: box, size: [9, 9, 1], position: [5, 0, -3], color: '#000000'}\n"
               "- {shape: sphere, radius: 0.2, position: [0, 0.6, 2], color: '#ff0000'}\n"
               "groups: {a: {solver: vfx, radius: 0.06, sources: [{fill: sphere, radius: 1.5}], "
               "style: {draw: surface, color: '#ffffff', clarity: 9}}}");
    view.background[0] = view.background[1] = view.background[2] = 1;
    picture seen = draw(NULL);
    REQUIRE(seen[95][109][1] < 40 && seen[95][104][1] == 255);
    REQUIRE(seen[50][109][1] > 200 && seen[50][145][1] < 40);
    REQUIRE(seen[30][100][0] > 100 && seen[30][100][1] < 60);
}

GPU_TEST(lighting, metaballs_merge_and_take_each_phases_colour) {
    open_scene(2);
    load_scene("dimensions: 2\ndomain: {max: [2, 1]}\ngroups: {a: {solver: sph, radius: 0.05, "
               "style: {draw: surface, color: '#0000ff'}, sources: [{fill: box, min: [0.2, 0.2], "
               "max: [1, 0.8], color: '#ff0000'}, {fill: box, min: [1, 0.2], max: [1.8, 0.8]}]}}");
    picture seen = draw(NULL);
    for (int x = 22; x < 178; x++) { // between two rows of particles
        REQUIRE(seen[50][x][0] + seen[50][x][2] > 200 && seen[12][x][0] + seen[12][x][2] == 0);
    }
    REQUIRE(seen[50][60][0] > 200 && seen[50][60][2] < 30);
    REQUIRE(seen[50][140][2] > 200 && seen[50][140][0] < 30);
}

// From above, with the sun at 45 degrees, the shadow of a ball 2 m up lies 2 m to its side.
GPU_TEST(lighting, a_shadow_falls_where_the_sun_puts_it) {
    open_scene(3);
    load_scene("domain: {min: [-5, 0, -5], max: [5, 5, 5]}\ngroups: {a: {solver: vfx}}");
    view.floor = view.orthographic = true;
    view.span = 5;
    memcpy(view.position, (float[]){0, 9, 0.001F}, sizeof view.position);
    memcpy(view.light, (float[]){-1, 1, 0}, sizeof view.light);
    add_particles(1, (const float[]){0, 2, 0}, NULL, 0.5F);
    picture shaded = draw(NULL);
    view.shadows = false;
    picture bare = draw(NULL);
    double deepest = 0;
    double sums[2] = {0};
    for (int x = 112; x < WIDTH; x++) { // past the ball itself
        double lost = 1 - to_linear(shaded[50][x][1] / 255.0) / to_linear(bare[50][x][1] / 255.0);
        deepest = fmax(deepest, lost);
        sums[0] += lost;
        sums[1] += lost * (x + 0.5);
    }
    REQUIRE(deepest > 0.4 && shaded[50][60][1] == bare[50][60][1]);
    NEAR(sums[0] / deepest, 20 * sqrt(2), 2);
    NEAR(sums[1] / sums[0], 140, 3);
}

GPU_TEST(lighting, clear_sprites_are_in_order_whatever_their_ids_and_groups) {
    for (int groups = 1; groups <= 2; groups++) {
        open_scene(3);
        write_scratch("p.csv", groups == 1 ? "x,y,z,vx\n-2,0,1,0\n-3,0,-1,1\n2,0,1,1\n3,0,-1,0\n"
                                           : "x,y,z,vx\n-2,0,1,0\n3,0,-1,0\n");
        write_scratch("q.csv", "x,y,z,vx\n-3,0,-1,1\n2,0,1,1\n");
        const char *group = "solver: vfx, radius: 0.5, style: {opacity: 0.75, color: speed, "
                            "range: [0, 1], colormap: ['#ff0000', '#0000ff']}";
        load_scene(test_format("domain: {min: [-9, -9, -9], max: [9, 9, 9]}\ngroups:\n"
                               "  a: {%s, sources: [{file: p.csv}]}\n  b: {%s, sources: [%s]}",
                               group, group, groups == 2 ? "{file: q.csv}" : ""));
        picture seen = draw(NULL);
        NEAR(to_linear(seen[50][50][0] / 255.0) / to_linear(seen[50][50][2] / 255.0), 4, 0.6);
        NEAR(to_linear(seen[50][150][2] / 255.0) / to_linear(seen[50][150][0] / 255.0), 4, 0.6);
    }
}

GPU_TEST(lighting, a_texture_is_upright_tinted_and_cut_by_its_alpha) {
    uint8_t texture[16][16][4];
    for (int i = 0; i < 256; i++) {
        static const uint8_t quarters[4][4] = {
            {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 255, 0}};
        memcpy(texture[i / 16][i % 16], quarters[i / 128 * 2 + i % 16 / 8], 4);
    }
    open_scene(2);
    add_particles(1, (const float[]){1, 0.5F, 0}, NULL, 0.4F);
    silt_style style = plain(SILT_DRAW_POINTS, 1, 0.5F, 1);
    style.texture = texture[0][0];
    style.texture_width = style.texture_height = 16;
    picture seen = draw(&style);
    REQUIRE(seen[12][62][0] == 255 && seen[12][62][1] == 0 && seen[8][62][0] == 0);
    NEAR(seen[30][120][1], 128, 1);
    REQUIRE(seen[70][80][2] == 255 && seen[70][120][0] == 0);
}

GPU_TEST(lighting, an_orthographic_size_ignores_depth_and_supersampling_softens_edges) {
    for (int k = 0; k < 2; k++) {
        open_scene(3);
        add_particles(1, (const float[]){0.013F, 0.01F, k ? -12 : 0}, NULL, 1);
        view.orthographic = view.transparent = true;
        view.span = 5;
        view.supersample = k ? 4 : 1;
        picture seen = draw(NULL);
        double area = 0;
        int partial = 0;
        for (int i = 0; i < PIXELS; i++) {
            uint8_t alpha = seen[i / WIDTH][i % WIDTH][3];
            area += alpha / 255.0;
            partial += alpha > 0 && alpha < 255;
        }
        NEAR(area, M_PI * 400, k ? 2 : 12);
        REQUIRE(k ? partial > 100 : partial == 0);
    }
}

// The compute backend draws small spheres with passes of its own, and the other with the
// rasteriser.
TEST(lighting, small_spheres_look_the_same_either_way) {
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        const uint8_t *seen[2];
        for (int k = 0; k < 2; k++) {
            use_backend(k ? SILT_BACKEND_FRAGMENT : SILT_BACKEND_COMPUTE);
            open_scene(3);
            load_scene("domain: {min: [-7, -2, -2], max: [7, 3, 1]}\ncolliders: [{shape: box, "
                       "size: [2, 2, 2]}]\n"
                       "groups: {a: {solver: vfx, radius: [0.01, 0.15], style: {color: id}, "
                       "sources: [{fill: box, count: 5000}]}}");
            view.floor = true;
            view.orthographic = orthographic;
            view.span = 5;
            silt_device_begin_profile(fx.device);
            seen[k] = (const uint8_t *)draw(NULL);
            OK(silt_device_end_profile(fx.device, &fx.error));
            REQUIRE(was_profiled("draw particles' pixels") == (k == 0));
            REQUIRE(was_profiled("cull particles") == (k == 0));
        }
        int different = 0;
        for (int i = 0; i < 4 * PIXELS; i++) {
            different += abs(seen[0][i] - seen[1][i]) > 2;
        }
        report("%d values differ", different);
        REQUIRE(different < PIXELS / 200);
    }
}

TEST(lighting, the_camera_passes_through_its_keyframes_without_overshooting) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.path =
        write_scratch("s.yaml", "groups: {a: {solver: vfx}}\ncamera: {keyframes: [{time: 1, "
                                "position: [0, 0, 5]}, {time: 2, position: [4, 0, 5]}, "
                                "{time: 5, position: [4.1, 0, 5], fov: 50}]}");
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    OK(scene);
    float before = 0;
    for (int tenth = 0; tenth <= 60; tenth++) {
        float x = silt_scene_view_at(scene, tenth / 10.0)->position[0];
        REQUIRE(x >= before && x <= 4.1F && (tenth > 10 || x == 0) && (tenth != 20 || x == 4));
        before = x;
    }
    NEAR(silt_scene_view_at(scene, 3.5)->fov, 42.5, 0.01);
    silt_scene_destroy(scene);
}

TEST(lighting, the_backends_draw_the_same_picture) {
    picture seen[2];
    for (int k = 0; k < 2; k++) {
        use_backend(k ? SILT_BACKEND_FRAGMENT : SILT_BACKEND_COMPUTE);
        open_scene(3);
        load_scene("domain: {min: [-4, -2, -2], max: [4, 2, 2]}\n"
                   "colliders: [{shape: box, position: [0, -1.5, 1]}]\ngroups:\n"
                   "  a: {solver: elastic, radius: 0.1, style: {color: y}, sources: [{fill: "
                   "sphere, position: [-2, 0, 0], radius: 1}]}\n"
                   "  b: {solver: vfx, radius: 0.1, style: {draw: surface}, sources: [{fill: "
                   "sphere, radius: 1}]}\n"
                   "  c: {solver: vfx, radius: 0.2, style: {opacity: 0.5}, sources: [{fill: "
                   "sphere, position: [2, 0, 0], radius: 1, count: 60}]}");
        view.floor = true;
        seen[k] = draw(NULL);
    }
    int lit = 0;
    for (int i = 0; i < 4 * PIXELS; i++) {
        NEAR(((const uint8_t *)seen[0])[i], ((const uint8_t *)seen[1])[i], 1);
        lit += i % 4 == 0 && ((const uint8_t *)seen[0])[i] > 0;
    }
    REQUIRE(lit > PIXELS / 4);
}

// With the minimum limits, llvmpipe runs pixel passes as compute shaders, as a GPU does. The mesh
// and the sprites that fade need the rasteriser, so the depths go from one to the other and back.
TEST(lighting, pixel_passes_draw_the_same_as_compute_shaders) {
    static const char *const scenes[] = {
        "dimensions: 2\ndomain: {max: [2, 1]}\n"
        "colliders: [{shape: box, position: [0.2, 0.2], size: [0.3, 0.3]}, {shape: circle, "
        "position: [1, 0.8], radius: 0.15, holdout: true}]\n"
        "groups: {a: {solver: vfx, radius: 0.02, style: {draw: surface, color: x}, sources: "
        "[{fill: circle, position: [1, 0.5], radius: 0.4}]}}",
        "domain: {min: [-4, -2, -2], max: [4, 2, 2]}\n"
        "colliders: [{shape: box, position: [0, -1, 0.5]}, {shape: mesh, model: bumpy_ball, "
        "triangles: 200, position: [-2, -1, 0.5]}]\ngroups:\n"
        "  a: {solver: vfx, radius: 0.1, style: {color: y}, sources: [{fill: sphere, position: "
        "[-2, 0, 0], radius: 1}]}\n"
        "  b: {solver: vfx, radius: 0.1, style: {draw: surface, color: x}, sources: [{fill: "
        "sphere, "
        "radius: 1}]}\n"
        "  c: {solver: vfx, radius: 0.2, style: {opacity: 0.5}, sources: [{fill: sphere, position: "
        "[1.5, 0, 0], radius: 1, count: 60}]}"};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        const uint8_t *seen[2];
        for (int k = 0; k < 2; k++) {
            use_backend(k ? SILT_BACKEND_FRAGMENT : SILT_BACKEND_COMPUTE);
            fx.device_flags = k ? 0 : SILT_DEVICE_MINIMUM_LIMITS;
            open_scene(dimensions);
            load_scene(scenes[dimensions - 2]);
            view.floor = dimensions == 3;
            silt_device_begin_profile(fx.device);
            seen[k] = (const uint8_t *)draw(NULL);
            OK(silt_device_end_profile(fx.device, &fx.error));
            REQUIRE(was_profiled("clear images") == (k == 0));
            REQUIRE(was_profiled("draw particles' thickness") == (k == 0));
            REQUIRE(was_profiled("copy depths") == (k == 0 && dimensions == 3));
        }
        int different = 0;
        int lit = 0;
        for (int i = 0; i < 4 * PIXELS; i++) {
            different += abs(seen[0][i] - seen[1][i]) > 2;
            lit += i % 4 == 2 && seen[0][i] > 0;
        }
        CHECK(different < PIXELS / 200 && lit > PIXELS / 5,
              "%d values differ, and %d pixels are lit", different, lit);
    }
}
