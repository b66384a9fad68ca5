// The shapes of liquids, what they are made of, and what is seen in and through them.
#include "tests/support/pixels.h"

#include <stdlib.h>

// A group of water from x to x + 3 and between two depths, with these further keys of its style.
static const char *slab(const char *name, double x, double back, double front, const char *style) {
    return test_format("  %s: {solver: vfx, radius: 0.1, style: {draw: surface, %s}, sources: "
                       "[{fill: box, min: [%g, -1.6, %g], max: [%g, 1.6, %g]}]}\n",
                       name, style, x, back, x + 3, front);
}

// Of a channel, over 20 by 20 pixels, which is five of a slab's particles.
static double mean_at(linear_picture seen, int x, int channel) {
    double sum = 0;
    for (int k = 0; k < 400; k++) {
        sum += seen[40 + k / 20][x - 10 + k % 20][channel];
    }
    return sum / 400;
}

static silt_style milk(void) {
    silt_style style = plain(SILT_DRAW_SURFACE, 1, 1, 1);
    style.clarity = 0.001F;
    return style;
}

// The sheet's and the stream's particles are so far apart that balls of 1.5 radii would leave gaps.
SLOW_TEST(liquid_pictures, sheets_and_streams_are_whole_and_a_drop_is_a_streak) {
    load_flat_on("groups: {a: {solver: vfx}}");
    for (int i = 0; i < 144 + 14; i++) {
        int row = i / 12;
        float jitter = (float)test_random(-0.015, 0.015);
        const float in_sheet[3] = {-4.5F + 0.24F * (float)(i % 12) + jitter,
                                   -1.3F + 0.24F * (float)row - jitter, jitter};
        const float in_stream[3] = {0, -2 + 0.31F * (float)(i - 144), 0};
        add_particles(1, i < 144 ? in_sheet : in_stream, NULL, 0.1F);
    }
    add_particles(1, (const float[]){3, 0, 0}, (const float[]){0, -60, 0}, 0.1F);
    view.transparent = true;
    silt_style style = milk();
    linear_picture seen = draw_light(&style);
    for (int k = 0; k < 44 * 44; k++) {
        REQUIRE(seen[28 + k / 44][14 + k % 44][3] > 0.95);
    }
    for (int y = 14; y < 86; y++) {
        NEAR(seen[y][99][3] + seen[y][100][3], 2, 0.8);
        REQUIRE(seen[y][104][3] == 0);
    }
    double length = 0;
    double width = 0;
    for (int k = -10; k < 10; k++) {
        length += seen[50 + k][160][3] > 0.2;
        width += seen[50][160 + k][3] > 0.2;
    }
    CHECK(width >= 1 && width < 4 && length > 3 * width, "it is %g by %g pixels", width, length);
}

SLOW_TEST(liquid_pictures, milk_is_white_and_its_outline_is_round) {
    load_flat_on("groups: {a: {solver: vfx, radius: 0.1, sources: [{fill: sphere, radius: 2}]}}");
    view.transparent = true;
    silt_style style = milk();
    linear_picture seen = draw_light(&style);
    double radius = 20 * cbrt(stats().count * 0.008 * 3 / (4 * M_PI)); // of its volume, in pixels
    NEAR(sqrt(total_light(seen, 3) / M_PI), radius, 1.5);
    for (int k = 0; k < 360; k++) { // within 0.6 pitches, which is as round as the fill is
        double x = cos(k * M_PI / 180);
        double y = sin(k * M_PI / 180);
        REQUIRE(seen[(int)(50 + (radius - 2.5) * y)][(int)(100 + (radius - 2.5) * x)][3] > 0.7);
        REQUIRE(seen[(int)(50 + (radius + 2.5) * y)][(int)(100 + (radius + 2.5) * x)][3] == 0);
    }
    for (int channel = 0; channel < 3; channel++) {
        REQUIRE(to_srgb(mean_at(seen, 100, channel)) > 0.87);
    }
}

// Under an even sky and against black, a clear slab shows just what it reflects.
SLOW_TEST(liquid_pictures, it_reflects_by_fresnel_scatters_by_beer_and_glows) {
    load_flat_on(test_format("groups:\n%s", slab("a", -1.5, -1, 0, "clarity: 1")));
    set_even_sky(1);
    view.transparent = true;
    silt_style style = plain(SILT_DRAW_SURFACE, 1, 1, 1);
    style.clarity = 1;
    static const float indices[] = {1, 1.333F, 2.4F};
    for (size_t k = 0; k < SILT_COUNT(indices); k++) {
        style.ior = indices[k];
        double of_a_face = pow((style.ior - 1) / (style.ior + 1), 2);
        double reflectance = 2 * of_a_face / (1 + of_a_face);
        linear_picture seen = draw_light(&style);
        NEAR(mean_at(seen, 100, 1), reflectance, 0.003);
        NEAR(mean_at(seen, 100, 3), reflectance, 0.003); // so clear water is translucent
    }
    style.ior = 1;
    style.scattering = 0.7F;
    linear_picture cloudy = draw_light(&style);
    NEAR(mean_at(cloudy, 100, 3), 1 - exp(-0.7), 0.03);
    REQUIRE(mean_at(cloudy, 100, 1) > 0.45);

    set_even_sky(0);
    style = plain(SILT_DRAW_SURFACE, 1, 0.5F, 0.2F);
    style.clarity = 0.01F;
    style.glow = 4;
    linear_picture molten = draw_light(&style);
    NEAR(mean_at(molten, 100, 0), 4 * 0.98, 0.05);
    NEAR(mean_at(molten, 100, 1), 4 * 0.98 * to_linear(0.5), 0.05);
}

VALIDATION_TEST(liquid_pictures, roughness_spreads_the_highlight) {
    load_flat_on("groups: {a: {solver: vfx, radius: 0.1, sources: [{fill: sphere, radius: 2}]}}");
    silt_style style = plain(SILT_DRAW_SURFACE, 0, 0, 0);
    style.clarity = 0.01F;
    double peaks[2] = {0};
    for (int k = 0; k < 2; k++) {
        style.roughness = 0.5F * (float)k;
        linear_picture seen = draw_light(&style);
        for (int i = 0; i < 30 * 30; i++) {
            peaks[k] = fmax(peaks[k], seen[20 + i / 30][75 + i % 30][1]);
        }
    }
    REQUIRE(peaks[0] > 1 && peaks[1] < peaks[0] / 5);
}

// Three sparks: beside a slab 2 m thick, halfway into it, and behind it.
SLOW_TEST(liquid_pictures, sparks_show_inside_and_behind_it_dimmed_by_what_is_in_front) {
    write_scratch("p.csv", "x,y,z\n-3,0,-1\n-0.7,0,-1\n0.7,0,-3\n");
    load_flat_on(
        test_format("groups:\n  sparks: {solver: vfx, radius: 0.4, style: {blend: additive, "
                    "color: '#ffffff'}, sources: [{file: p.csv}]}\n%s",
                    slab("a", -1.5, -2, 0, "color: '#99ffff', clarity: 2")));
    set_even_sky(0);
    linear_picture seen = draw_light(NULL);
    double beside = mean_at(seen, 40, 0);
    REQUIRE(beside > 0.1);
    NEAR(mean_at(seen, 86, 0) / beside, pow(to_linear(0.6), 0.3), 0.05); // from its own front
    NEAR(mean_at(seen, 114, 0) / beside, 0.96 * to_linear(0.6), 0.03);
    NEAR(mean_at(seen, 114, 1) / beside, 0.96, 0.03);
}

SLOW_TEST(liquid_pictures, one_liquid_shows_through_another_whichever_comes_first) {
    const char *groups[] = {slab("front", -2, -1, 0, "color: '#99ffff', clarity: 1"),
                            slab("back", -1, -3, -2, "color: '#ffffff', clarity: 0.01")};
    for (int k = 0; k < 2; k++) {
        load_flat_on(test_format("groups:\n%s%s", groups[k], groups[1 - k]));
        set_even_sky(1);
        linear_picture seen = draw_light(NULL);
        NEAR(mean_at(seen, 100, 0) / mean_at(seen, 130, 0), to_linear(0.6), 0.07);
        NEAR(mean_at(seen, 100, 1) / mean_at(seen, 130, 1), 1, 0.07);
    }
}

// The sun is at 45 degrees, so the shadow on the wall is 3 m to the side, of light that has come
// through 1.41 times the slab's thickness.
SLOW_TEST(liquid_pictures, its_shadow_takes_its_colour_and_a_lens_gathers_light) {
    const char *wall = "colliders: [{shape: box, size: [30, 9, 1], position: [0, 0, -3.8]}]\n";
    const char *water =
        "%sgroups: {a: {solver: vfx, radius: 0.05, sources: [%s], style: {draw: surface, %s}}}";
    load_flat_on(test_format(water, wall,
                             "{fill: box, min: [-3.5, -1.5, -0.6], max: [-0.5, 1.5, 0]}",
                             "color: '#99ffff', clarity: 0.85"));
    memcpy(view.light, (float[]){-1, 0, 1}, sizeof view.light);
    view.shadows = true;
    linear_picture seen = draw_light(NULL);
    const double sun = 0.7 * M_SQRT1_2;
    const double sky = 0.34;
    double through[2];
    for (int channel = 0; channel < 2; channel++) {
        double share = mean_at(seen, 120, channel) / mean_at(seen, 185, channel);
        through[channel] = (share * (sun + sky) - sky) / sun;
    }
    NEAR(through[0] / through[1], to_linear(0.6), 0.05);
    NEAR(through[1], 0.9, 0.1); // some is reflected

    load_flat_on(test_format(water, wall, "{fill: sphere, position: [-2, 0, -0.3], radius: 0.8}",
                             "color: '#ffffff', clarity: 9"));
    memcpy(view.light, (float[]){-1, 0, 1}, sizeof view.light);
    view.shadows = true;
    seen = draw_light(NULL);
    REQUIRE(seen[50][120][1] > 1.1 * seen[50][185][1] &&
            seen[36][120][1] < 0.97 * seen[50][185][1]);
}

SLOW_TEST(liquid_pictures, a_drink_shows_in_a_glass) {
    const char *drink = slab("a", -1.5, -1, 0, "color: '#ff2020', clarity: 0.01");
    double red[2];
    for (int k = 0; k < 2; k++) {
        load_flat_on(test_format("colliders: [{shape: box, size: [8, 4, 3], color: '#ffff80', "
                                 "groups: [], glass: %s}]\ngroups:\n%s",
                                 k ? "true" : "false", drink));
        set_even_sky(0.5F);
        view.transparent = true;
        linear_picture seen = draw_light(NULL);
        red[k] = mean_at(seen, 100, 0) / mean_at(seen, 100, 1);
        // Beside the drink, two faces each reflect 4%, and the colour is what both let through.
        NEAR(mean_at(seen, 40, 3), k ? 1 - 0.92 * 0.96 * (2 + to_linear(0.5)) / 3 : 1, 0.02);
    }
    REQUIRE(red[0] < 1.1 && red[1] > 8);
}

// From above, a closed box has two walls in the way, and a container only its bottom.
VALIDATION_TEST(liquid_pictures, a_glass_container_has_no_top) {
    load_flat_on("colliders: [{shape: box, size: [3, 3, 3], position: [-2, 0, 0], glass: true, "
                 "container: true}, {shape: box, size: [3, 3, 3], position: [2, 0, 0], rotation: "
                 "[90, 0, 0], glass: true, container: true}]\ngroups: {a: {solver: vfx}}");
    view.transparent = true;
    linear_picture seen = draw_light(NULL);
    NEAR(1 - mean_at(seen, 60, 3), pow(1 - mean_at(seen, 140, 3), 2), 0.002);
    REQUIRE(mean_at(seen, 140, 3) > 0.05);
}

// Three patches: on a slab's front, deep in it, and on it but in the shade of a box.
SLOW_TEST(liquid_pictures, foam_is_lit_on_the_surface_and_dimmed_beneath_it) {
    const char *patch = "{fill: box, count: 1500, min: [%g, %g, %g], max: [%g, %g, %g]}";
    load_flat_on(test_format(
        "colliders: [{shape: box, size: [1.4, 1.4, 0.1], position: [4, 0, 3], groups: []}]\n"
        "groups:\n  foam: {solver: vfx, radius: 0.04, style: {draw: foam}, sources: [%s, %s, "
        "%s]}\n%s",
        test_format(patch, -1.4, 0.6, -0.05, -0.4, 1.4, 0.05),
        test_format(patch, -1.4, -0.4, -1.5, -0.4, 0.4, -1.4),
        test_format(patch, 0.5, -0.4, -0.05, 1.4, 0.4, 0.05),
        slab("a", -1.5, -2, 0, "color: '#4080c0', clarity: 2")));
    memcpy(view.light, (float[]){1, 0, 1}, sizeof view.light);
    view.shadows = true;
    linear_picture seen = draw_light(NULL);
    const float *on_top = seen[30][82];
    const float *beneath = seen[50][82];
    const float *shaded = seen[50][119];
    const float *none = seen[72][82];
    REQUIRE(on_top[0] > 0.65 && fabsf(on_top[0] - on_top[2]) < 0.02);
    REQUIRE(shaded[0] < 0.7 * on_top[0] && shaded[0] > 0.3);
    REQUIRE(beneath[2] < 0.8 * on_top[2] && beneath[2] > none[2] + 0.1);
    REQUIRE(beneath[0] < 0.4 * beneath[2]);
}

SLOW_TEST(liquid_pictures, drawing_changes_nothing_in_the_simulation) {
    particles ends[2];
    for (int k = 0; k < 2; k++) {
        open_scene(3);
        load_scene("domain: {max: [0.2, 0.2, 0.2]}\ngroups: {a: {solver: pbd, radius: 0.01, style: "
                   "{draw: surface}, sources: [{fill: sphere, position: [0.1, 0.07, 0.1], radius: "
                   "0.06, velocity: [1, -1, 0]}]}}");
        view.fit = true;
        view.shadows = false;
        view.shutter = 1;
        view.shutter_samples = 2;
        for (int frame = 0; frame < 3; frame++) {
            step(1, 1 / 60.0);
            REQUIRE(!k || total_light(draw_light(NULL), 2) > 10);
        }
        particles end = read_particles();
        ends[k].count = end.count;
        ends[k].x = memcpy(test_alloc(end.count, sizeof *end.x), end.x, end.count * sizeof *end.x);
    }
    REQUIRE(ends[0].count == ends[1].count);
    for (uint32_t i = 0; i < 3 * ends[0].count; i++) {
        NEAR(ends[0].x[i / 3][i % 3], ends[1].x[i / 3][i % 3], 0);
    }
}
