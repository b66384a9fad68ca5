// The styles of effects, in pictures.
#include "tests/support/pixels.h"

// A scene in the view of open_scene.
static void open_effect(int dimensions, const char *source, const char *style) {
    open_scene(dimensions);
    load_scene(test_format("dimensions: %d\n%s\n"
                           "groups: {a: {solver: vfx, sources: [%s], style: {%s}}}",
                           dimensions,
                           dimensions == 2 ? "gravity: [0, 0]\ndomain: {max: [2, 1]}"
                                           : "gravity: [0, 0, 0]\n"
                                             "domain: {min: [-9, -9, -9], max: [9, 9, 9]}",
                           source, style));
}

// How many pixels of a row, from `first` up to `end`, have any red.
static int lit(picture seen, int row, int first, int end) {
    int count = 0;
    for (int x = first; x < end; x++) {
        count += seen[row][x][0] > 0;
    }
    return count;
}

// Light is unshaded, so the middle of a sprite is its colour times its opacity.
GPU_TEST(styles, colour_size_and_opacity_follow_the_share_of_life) {
    write_scratch("p.csv", "x,y,radius,age,lifetime\n0.255,0.505,0.1,0,2\n0.755,0.505,0.1,1,4\n"
                           "1.255,0.505,0.1,1.5,2\n1.755,0.505,0.1,9,0\n");
    open_effect(2, "{file: p.csv}",
                "blend: additive, opacity: 0.8, over_life: {color: [[1, 0, 0], [1, 1, 0], "
                "[1, 0, 1]], size: [1, 2], opacity: [1, 0]}");
    static const double lives[] = {0, 0.25, 0.75, 0};
    static const double colors[][3] = {{1, 0, 0}, {1, 0.5, 0}, {1, 0.5, 0.5}, {1, 0, 0}};
    picture seen = draw(NULL);
    for (int i = 0; i < 4; i++) {
        for (int channel = 0; channel < 3; channel++) {
            NEAR(seen[49][25 + 50 * i][channel],
                 255 * to_srgb(to_linear(colors[i][channel]) * 0.8 * (1 - lives[i])), 2);
        }
        NEAR(lit(seen, 49, 50 * i, 50 * i + 50), 20 * (1 + lives[i]), 2);
    }
}

TEST(styles, light_adds_up_and_paint_covers) {
    open_scene(2);
    add_particles(3, (const float[3][3]){{0.505F, 0.505F}, {1.505F, 0.505F}, {1.505F, 0.505F}},
                  NULL, 0.2F);
    view.background[2] = 0.8F;
    silt_style style = plain(SILT_DRAW_POINTS, 0.4F, 0, 0);
    style.blend = SILT_BLEND_ADDITIVE;
    picture seen = draw(&style);
    NEAR(seen[49][50][0], 102, 1);
    NEAR(seen[49][150][0], 255 * to_srgb(2 * to_linear(0.4)), 2);
    REQUIRE(seen[49][150][2] == 204 && seen[49][150][3] == 255);
    style = plain(SILT_DRAW_QUADS, 0, 0, 0);
    style.opacity = 0.5F;
    seen = draw(&style);
    NEAR(seen[49][50][2] - seen[49][50][0], 102, 2); // less the white highlight
    NEAR(seen[49][150][2] - seen[49][150][0], 51, 2);
}

GPU_TEST(styles, a_streak_trails_behind_and_never_starts_before_birth) {
    static const char *const sources[] = {
        "{emit: point, position: [0.2, 0.505], velocity: [1, 0], bursts: [{count: 1}], "
        "particle_radius: 0.02}",
        "{emit: point, position: [-4, 0.025, 0], velocity: [5, 0, 0], bursts: [{count: 1}], "
        "particle_radius: 0.1, lifetime: 9}"};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_effect(dimensions, sources[dimensions - 2], "blend: additive, stretch: 0.5");
        step(1, 0.2); // 100 pixels a second, from pixel 20
        picture seen = draw(NULL);
        REQUIRE(lit(seen, 49, 0, 17) == 0 && lit(seen, 49, 21, 41) == 20);
        step(1, 1);
        seen = draw(NULL);
        REQUIRE(lit(seen, 49, 0, 87) == 0 && lit(seen, 49, 91, 141) == 50);
        REQUIRE(lit(seen, 49, 143, WIDTH) == 0 && lit(seen, 45, 0, WIDTH) == 0);
        REQUIRE(to_linear(seen[49][135][0] / 255.0) > 2 * to_linear(seen[49][95][0] / 255.0));
    }
}

TEST(styles, light_is_hidden_by_solids_of_any_group_and_hides_nothing) {
    open_scene(3);
    load_scene("domain: {min: [-9, -9, -9], max: [9, 9, 9]}\ngroups:\n"
               "  glow: {solver: vfx, style: {blend: additive, color: [0, 0, 1]}}\n"
               "  rock: {solver: vfx, style: {color: [1, 0, 0]}}");
    add_particles(2, (const float[2][3]){{-0.7F, 0, -2}, {0.3F, 0, 2}}, NULL, 0.2F);
    fx.group = silt_world_group(fx.world, 1);
    add_particles(1, (const float[3]){0}, NULL, 1);
    picture seen = draw(NULL);
    REQUIRE(seen[50][90][0] > 60 && seen[50][90][2] < 100);
    REQUIRE(seen[50][110][0] > 60 && seen[50][110][2] > 240);
}

TEST(styles, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"blend: screen", "one of normal, additive"},
        {"opacity: 2", "opacity: expected a number from 0 to 1"},
        {"stretch: -1", "stretch: expected a number of at least 0"},
        {"over_life: {size: []}", "a list of 1 to 16"},
        {"over_life: {opacity: [1, 1.5]}", "opacity.1: expected a number from 0 to 1"},
        {"over_life: {colour: []}", "did you mean 'color'?"},
        {"over_life: {color: [red]}", "color.0: expected"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(test_format("groups: {a: {solver: vfx, style: {%s}}}", cases[i][0])),
                SILT_ERROR_INPUT, cases[i][1]);
    }
    load_scene("groups: {a: {solver: vfx}}");
    silt_style style = silt_style_defaults();
    style.color_over_life.count = SILT_MAX_STOPS + 1;
    REFUSED(silt_group_set_style(fx.group, &style, &fx.error), SILT_ERROR_INPUT, "16 stops");
}

// Neither solver keeps a colour of its own.
TEST(styles, any_particle_can_be_given_a_colour_that_lasts) {
    open_effect(
        2, "{emit: point, position: [0.505, 0.505], particle_radius: 0.1, bursts: [{count: 1}]}",
        "blend: additive, color: [0, 0, 1]");
    step(1, 0.01);
    REQUIRE(draw(NULL)[49][50][2] == 255 && !silt_group_has_field(fx.group, "color"));
    silt_emitter *emitter = silt_group_emitter(fx.group, 0);
    silt_emitter_desc desc = *silt_emitter_get_desc(emitter);
    desc.motion.position[0] = 1.505F;
    desc.values = &(silt_values){"color", &(uint32_t){0x01ff0000}};
    desc.value_count = 1;
    OK(silt_emitter_add(fx.group, &desc, &fx.error));
    step(1, 0.01);
    saved_world state = save_world();
    restore_world(state);
    OK(silt_group_set_solver(fx.group, silt_registry_find(fx.registry, "elastic", NULL),
                             &fx.error));
    picture seen = draw(NULL);
    REQUIRE(seen[49][50][0] == 0 && seen[49][50][2] == 255);
    REQUIRE(seen[49][150][0] == 255 && seen[49][150][2] == 0);
}

// The paint in a column of pixels is the width there times the opacity, over the cosine of the
// slope.
SLOW_TEST(styles, a_trail_follows_the_path_and_tapers_to_its_end) {
    write_scratch("p.csv", "x,y,vx,vy,radius\n0.2,0.2,2,3,0.06\n");
    open_scene(2);
    load_scene("dimensions: 2\ndomain: {max: [2, 1]}\ngroups: {a: {solver: vfx, sources: [{file: "
               "p.csv}], style: {color: [1, 0, 0], trail: 0.5}}}");
    step(60, 0.01);
    picture seen = draw(NULL);
    for (int x = 25; x < 130; x += 5) {
        double t = ((x + 0.5) / 100 - 0.2) / 2;
        double share = (0.6 - t) / 0.5;
        double sum = 0;
        double moment = 0;
        for (int row = 0; row < HEIGHT; row++) {
            sum += seen[row][x][0] / 255.0;
            moment += seen[row][x][0] / 255.0 * (HEIGHT - row - 0.5);
        }
        double slope = (3 - 9.81 * t) / 2;
        NEAR(sum, share < 1 ? 12 * (1 - share) * (1 - share * share) * hypot(1, slope) : 0, 0.6);
        NEAR(share < 0.9 ? moment / sum - 100 * (0.2 + (3 - 4.905 * t) * t) : 0, 0, 1);
    }
}

// The angle of the long axis of all that is lit.
static double lie_of(picture seen, double *area) {
    double sums[6] = {0};
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const int terms[6] = {1, x, y, x * x, y * y, x * y};
            for (int k = 0; k < 6 && seen[y][x][0]; k++) {
                sums[k] += terms[k];
            }
        }
    }
    *area = sums[0];
    return 0.5 * atan2(2 * (sums[5] - sums[1] * sums[2] / *area),
                       sums[3] - sums[4] - (sums[1] * sums[1] - sums[2] * sums[2]) / *area);
}

TEST(styles, a_mesh_tumbles_at_its_rate_unless_the_particle_is_too_slow) {
    for (int slow = 0; slow < 2; slow++) {
        write_scratch("p.csv", test_format("x,y,vx,radius\n0.6,0.5,%g,0.25\n", slow ? 0.1 : 1));
        open_effect(2, "{file: p.csv}",
                    "tumble: 60, mesh: {points: [[0, 0], [24, 0], [24, 7], [0, 7]]}");
        double area = 0;
        double before = lie_of(draw(NULL), &area);
        step(5, 0.1);
        double turn = remainder(lie_of(draw(NULL), &area) - before, M_PI);
        NEAR(fabs(turn), slow ? 0.2 : M_PI / 6, 0.02);
        NEAR(area, 48 * 14, 12);
    }
}

// The octahedron's outline is a square, with its corners on the particle's.
VALIDATION_TEST(styles, a_mesh_stands_in_for_each_sphere) {
    write_scratch("p.csv", "x,y,z,radius\n0,0,0,1\n");
    write_scratch("m.obj",
                  "v 9 0 0\nv 0 9 0\nv 0 0 9\nv -9 0 0\nv 0 -9 0\nv 0 0 -9\nf 1 2 3\nf 2 4 3\n"
                  "f 4 5 3\nf 5 1 3\nf 2 1 6\nf 4 2 6\nf 5 4 6\nf 1 5 6\n");
    open_effect(3, "{file: p.csv}", "tumble: 0, mesh: {file: m.obj}");
    double area = 0;
    lie_of(draw(NULL), &area);
    NEAR(area, 2 * 20 * 20, 42); // its edges run through the middles of pixels
}

TEST(styles, a_flipbook_plays_over_a_life_or_at_its_own_rate) {
    write_scratch("p.csv", "x,y,radius,age,lifetime\n0.255,0.505,0.1,0.1,3\n0.755,0.505,0.1,1.1,3\n"
                           "1.255,0.505,0.1,2.9,3\n1.755,0.505,0.1,4.2,0\n");
    open_effect(2, "{file: p.csv}", "");
    silt_style style = plain(SILT_DRAW_QUADS, 1, 1, 1);
    style.texture = (const uint8_t[]){50, 0, 0, 255, 100, 0, 0, 255, 150, 0, 0, 255, 9, 9, 9, 255};
    style.texture_width = style.texture_height = 2;
    style.flipbook_columns = style.flipbook_rows = 2;
    style.flipbook_frames = 3;
    for (int loops = 0; loops < 2; loops++) {
        static const int pages[2][4] = {{0, 1, 2, 0}, {0, 2, 2, 2}};
        style.flipbook_fps = 2 * (float)loops;
        picture seen = draw(&style);
        for (int i = 0; i < 4; i++) {
            NEAR(seen[49][25 + 50 * i][0], 50 * (1 + pages[loops][i]), 1);
            NEAR(seen[41][33 + 50 * i][0], 50 * (1 + pages[loops][i]), 1);
        }
    }
    style.flipbook_frames = 5;
    REFUSED(silt_group_set_style(fx.group, &style, &fx.error), SILT_ERROR_INPUT, "more frames");
}
