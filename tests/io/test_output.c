// Transparent pictures, sheets, videos and particle files, read back as other programs would.
#include "tests/support/command.h"
#include "tests/support/pixels.h"

#include <stb/stb_image.h>
#include <stdlib.h>

GPU_TEST(output, a_transparent_picture_over_any_colour_is_the_picture_on_that_colour) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_scene(dimensions);
        const char *fill =
            dimensions == 2
                ? "{fill: box, count: 60, particle_radius: [0.002, 0.1]}"
                : "{fill: sphere, radius: 2.5, count: 60, particle_radius: [0.01, 0.4]}";
        load_scene(test_format(
            "dimensions: %d\ndomain: %s\ngroups:\n  a: {solver: vfx, style: {color: id}, sources: "
            "[%s]}\n"
            "  b: {solver: vfx, style: {color: '#ffffff', opacity: 0.4}, sources: [%s]}",
            dimensions, dimensions == 2 ? "{max: [2, 1]}" : "{min: [-3, -3, -3], max: [3, 3, 3]}",
            fill, fill));
        view.supersample = dimensions - 1;
        view.transparent = true;
        const uint8_t(*layer)[4] = (const uint8_t(*)[4])draw(NULL);
        view.transparent = false;
        static const uint8_t colors[][3] = {{255, 255, 255}, {0, 0, 0}, {20, 200, 110}};
        int partial = 0;
        for (size_t c = 0; c < SILT_COUNT(colors); c++) {
            for (int k = 0; k < 3; k++) {
                view.background[k] = (float)colors[c][k] / 255;
            }
            const uint8_t(*whole)[4] = (const uint8_t(*)[4])draw(NULL);
            for (int i = 0; i < 3 * PIXELS; i++) {
                int at = i / 3;
                double alpha = layer[at][3] / 255.0;
                NEAR(alpha * layer[at][i % 3] + (1 - alpha) * colors[c][i % 3], whole[at][i % 3],
                     2);
                partial += alpha > 0 && alpha < 1;
            }
        }
        REQUIRE(partial > 5000);
    }
}

GPU_TEST(output, a_holdout_is_unseen_and_hides_what_is_behind_it) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_scene(dimensions);
        write_scratch("p.csv", dimensions == 2 ? "x,y,radius\n1,0.5,0.3\n"
                                               : "x,y,z,radius\n0,0,-1,1.5\n0.7,0.7,2,0.1\n");
        load_scene(test_format(
            "dimensions: %d\n%s\ngroups: {a: {solver: vfx, sources: [{file: p.csv}]}}", dimensions,
            dimensions == 2 ? "domain: {max: [2, 1]}\ncolliders: [{shape: box, position: [1.5, "
                              "0.5], holdout: true}]"
                            : "domain: {min: [-9, -9, -9], max: [9, 9, 9]}\ncolliders: [{shape: "
                              "box, size: [4, 4, 0.2], position: [2, 0, 1], holdout: true}]"));
        view.transparent = true;
        picture seen = draw(NULL);
        REQUIRE(seen[50][95][3] == 255 && seen[50][105][3] == 0 && seen[50][160][3] == 0);
        REQUIRE(dimensions == 2 || seen[27][123][3] == 255);
    }
}

// A red disc that crosses the picture at 10 pixels a frame.
static void write_scene(void) {
    write_scratch(
        "s.yaml",
        "dimensions: 2\ngravity: [0, 0]\nsize: [101, 101]\nfps: 10\nframes: 6\nbackground: "
        "'#204080'\n"
        "groups: {a: {solver: vfx, radius: 0.05, style: {color: '#ff0000'}, sources: [{fill: box, "
        "min: [0.1, 0.7], max: [0.2, 0.8], velocity: [1, 0]}]}}");
}

static const uint8_t *load_png(const char *name, int width, int height, int channels) {
    int found[3] = {0};
    uint8_t *pixels = stbi_load(scratch_path(name), &found[0], &found[1], &found[2], 4);
    CHECK(pixels && found[0] == width && found[1] == height && found[2] == channels,
          "%s is %d x %d x %d", name, found[0], found[1], found[2]);
    size_t size = (size_t)width * (size_t)height * 4;
    uint8_t *kept = memcpy(test_alloc(size, 1), pixels, size);
    stbi_image_free(pixels);
    return kept;
}

TEST(output, a_sheet_holds_the_frames_row_by_row_and_pngs_say_that_they_are_srgb) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "out", "--transparent");
    SILT(0, "record", "s.yaml", "-o", "out", "--transparent", "--sheet", "3x2");
    const uint8_t(*sheet)[303][4] =
        (const uint8_t(*)[303][4])load_png("out/sheet.png", 303, 202, 4);
    for (int k = 0; k < 6; k++) {
        const uint8_t(*frame)[4] =
            (const uint8_t(*)[4])load_png(test_format("out/frame_%04d.png", k), 101, 101, 4);
        int padded = 0;
        for (int i = 0; i < 101 * 101; i++) {
            const uint8_t *cell = sheet[k / 3 * 101 + i / 101][k % 3 * 101 + i % 101];
            REQUIRE(frame[i][3] ? memcmp(cell, frame[i], 4) == 0 : cell[3] == 0);
            padded += cell[3] == 0 && cell[0] > 0;
        }
        REQUIRE(padded > 30 && frame[25 * 101 + 15 + 10 * k][3] == 255);
    }
    REQUIRE(memcmp(text_of("out/sheet.png") + 37, "sRGB", 4) == 0);
    RUN(0, "ffmpeg", "-v", "error", "-err_detect", "crccheck+explode", "-i", "out/sheet.png", "-f",
        "null", "-");
    SILT(2, "record", "s.yaml", "-o", "out", "--sheet", "3x2");
    SILT(2, "record", "s.yaml", "-o", "a.png", "--sheet", "3x2", "--frames", "7");
    CONTAINS(output, "7 frames do not fit");
    SILT(2, "record", "s.yaml", "-o", "a.png", "--sheet", "200x2");
    SILT(0, "record", "s.yaml", "-o", "a.png", "--sheet", "2x1");
    load_png("a.png", 202, 101, 3);
}

TEST(output, videos_go_through_ffmpeg_under_any_name) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "disc.png", "--frames", "5:5");
    static const char *const names[] = {"-y $(touch x); http:a%d.mp4", "b.GIF", "c.mov"};
    for (int k = 0; k < 3; k++) {
        SILT(0, "record", "s.yaml", test_format("--output=%s", names[k]),
             k == 2 ? "--transparent" : "--quiet");
        RUN(0, "ffmpeg", "-v", "error", "-i", test_format("file:%s", names[k]), "-pix_fmt", "rgba",
            "-y", "%d.png");
        int side = k ? 101 : 102;
        const uint8_t(*last)[4] = (const uint8_t(*)[4])load_png("6.png", side, side, 4);
        REQUIRE(!exists("7.png") && !exists("x") && last[25 * side + 65][0] > 150);
        for (int channel = 0; channel < 3 && k < 2; channel++) {
            NEAR(last[80 * side + 20][channel], 32 << channel, 4);
        }
        NEAR(last[25 * side + 65][1], load_png("disc.png", 101, 101, 3)[4 * (25 * 101 + 65) + 1],
             6);
        REQUIRE(last[80 * side + 20][3] == (k == 2 ? 0 : 255));
    }
    SILT(2, "record", "s.yaml", "-o", "b.GIF");
    SILT(2, "record", "s.yaml", "-o", "d.mp4", "--transparent");
    CONTAINS(output, "cannot be transparent");
    RUN(0, "ln", "-s", "/dev/full", "full.gif");
    SILT(1, "record", "s.yaml", "-o", "full.gif", "--force");
    CONTAINS(output, "could not write full.gif");
    RUN(1, "env", "PATH=/nowhere", build_path("silt"), "record", "s.yaml", "-o", "d.mp4");
    CONTAINS(output, "needs ffmpeg, which is not on the PATH");
    RUN(0, "ls", "-A");
    REQUIRE(!exists("d.mp4") && !strstr(output, ".part"));
}

TEST(output, a_frame_rate_reaches_a_video_whole_and_its_colours_are_tagged) {
    write_scene();
    static const char *const cases[][3] = {{"a.mp4", "--fps=30000/1001", "30000/1001"},
                                           {"b.mov", "--set=fps=24000 / 1001", "24000/1001"},
                                           {"c.mp4", "--fps=29.97", "2997/100"},
                                           {"d.mov", "--fps=0.5", "1/2"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        SILT(0, "record", "s.yaml", "-o", cases[i][0], cases[i][1]);
        RUN(0, "ffprobe", "-v", "error", "-show_streams", cases[i][0]);
        CONTAINS(output, test_format("r_frame_rate=%s\n", cases[i][2]));
        CONTAINS(output, "nb_frames=6\n");
        CONTAINS(output, "color_transfer=iec61966-2-1\n");
    }
    edit_scratch("s.yaml", "fps: 10", "fps: 30000/1001");
    SILT(0, "run", "s.yaml", "--stats", "s.csv");
    CONTAINS(text_of("s.csv"), "\n3,0.1001,");
    static const char *const refused[] = {"1/0", "1/", "/2", "-1/-2", "1/2/3", "0/5", "a/b"};
    for (size_t i = 0; i < SILT_COUNT(refused); i++) {
        SILT(2, "run", "s.yaml", test_format("--fps=%s", refused[i]));
        CONTAINS(output, "a fraction such as 30000/1001");
    }
}

TEST(output, a_gif_warns_of_a_rate_that_it_cannot_keep) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "a.gif", "--fps", "60");
    CONTAINS(output, "will play too slowly");
    CONTAINS(output, "--fps 50\n");
    SILT(0, "record", "s.yaml", "-o", "b.gif", "--fps", "30");
    CONTAINS(output, "will play unevenly");
    CONTAINS(output, "--fps 100/3\n");
    SILT(0, "record", "s.yaml", "-o", "c.gif", "--fps", "100/3", "--quiet");
    CHECK(output[0] == '\0', "%s", output);
}

// Debian's meshio is for Debian's Python.
#define READ_BACK(...)                                                                             \
    RUN(0, "/usr/bin/python3", repository_path("tests/io/read_back.py"), __VA_ARGS__)

TEST(output, ply_and_vtk_hold_what_the_csv_does) {
    load_scene("groups:\n  \"w\\nend_header\": {solver: sph, sources: [{fill: box, count: 40, "
               "color: '#123456'}]}\n"
               "  stars: {solver: nbody, sources: [{fill: box, count: 7}, {emit: point, rate: 500, "
               "lifetime: 1}]}");
    step(1, 0.01);
    static const char *const names[] = {"p.csv", "p.ply", "p.VTK"};
    for (size_t i = 0; i < SILT_COUNT(names); i++) {
        OK(silt_export(fx.world, scratch_path(names[i]), &fx.error));
    }
    READ_BACK("p.csv", "p.ply", "p.VTK");
}

TEST(output, a_ball_of_particles_has_a_closed_surface_of_its_volume) {
    load_scene(
        "domain: {min: [-1, -1, -1]}\ngroups:\n  b: {solver: vfx, sources: [{fill: box, count: "
        "99}]}\n"
        "  a: {solver: vfx, style: {draw: surface}, sources: [{fill: sphere, radius: 0.16}]}");
    fx.group = silt_world_group(fx.world, 1);
    add_particles(2, (const float[2][3]){{0.5F, 0.5F, 0.5F}, {-0.7F, 0.123F, 0.9F}}, NULL, 0.01F);
    OK(silt_export(fx.world, scratch_path("a.obj"), &fx.error));
    READ_BACK("a.obj");
    double ratio = strtod(output, NULL) / (stats().count * pow(0.02, 3));
    report("%.3f of the particles' volume", ratio);
    NEAR(ratio, 1, 0.1);
    CONTAINS(text_of("a.obj"), "v -0.69"); // a lone drop
    REFUSED(silt_export_check("a.obj", 2, &fx.error), SILT_ERROR_INPUT, "needs a 3D scene");
}
