// `silt record --loop`, as a user runs it.
#include "tests/support/command.h"

#include <stb/stb_image.h>
#include <stdlib.h>

enum { SIDE = 48, BYTES = SIDE * SIDE * 4, FRAMES = 12 };

static void write_scene(void) {
    write_scratch("s.yaml",
                  "dimensions: 2\ngravity: [0, -1]\nsize: [48, 48]\nfps: 20\nframes: 12\n"
                  "domain: {min: [-1, -1], max: [1, 1], walls: open}\nbackground: '#000000'\n"
                  "groups: {a: {solver: vfx, radius: 0.05, style: {opacity: 0.6}, sources: "
                  "[{emit: point, rate: 61, speed: [0.3, 1], lifetime: [0.4, 0.8]}]}}\n"
                  "forces: [{type: turbulence, strength: 2, size: 0.3}]");
}

// A picture, or a cell of a sheet that is one wide.
static const uint8_t *load(const char *name, int cell) {
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load(scratch_path(name), &width, &height, NULL, 4);
    CHECK(pixels && width == SIDE && height > cell * SIDE, "%s is missing or too small", name);
    uint8_t *copy = memcpy(test_alloc(BYTES, 1), pixels + (size_t)cell * BYTES, BYTES);
    stbi_image_free(pixels);
    return copy;
}

static const uint8_t *frame_of(const char *folder, int frame) {
    return load(test_format("%s/frame_%04d.png", folder, frame), 0);
}

// Of the two as they look over black.
static void compare(const uint8_t *a, const uint8_t *b, double *sum, double *most) {
    *sum = *most = 0;
    for (int i = 0; i < BYTES; i++) {
        double apart = i % 4 == 3 ? 0 : abs(a[i] * a[i | 3] - b[i] * b[i | 3]) / 255.0;
        *sum += apart;
        *most = fmax(*most, apart);
    }
}

static double change(const uint8_t *a, const uint8_t *b) {
    double sum = 0;
    compare(a, b, &sum, &(double){0});
    return sum;
}

static void check_seam(const char *folder, int first) {
    double roughest = 0;
    for (int frame = first + 1; frame < first + FRAMES; frame++) {
        roughest = fmax(roughest, change(frame_of(folder, frame - 1), frame_of(folder, frame)));
    }
    double seam = change(frame_of(folder, first + FRAMES - 1), frame_of(folder, first));
    CHECK(seam > 0 && seam <= roughest, "the seam is %g, and the roughest step %g", seam, roughest);
}

TEST(loops, emitters_loop_exactly_and_resume_and_export) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "a", "--loop", "--frames", "6:17", "--export", "a/%d.csv");
    CONTAINS(output, "as an exact loop");
    REQUIRE(!strstr(output, "warning") && exists("a/6.csv") && exists("a/17.csv") &&
            !exists("a/18.csv"));
    check_seam("a", 6);

    // A world with that period, many periods on, has the same pictures.
    SILT(0, "record", "s.yaml", "-o", "b", "--loop", "--sheet", "1x12");
    SILT(0, "record", "s.yaml", "-o", "c", "--set", "period=0.6", "--frames", "72:83");
    for (int frame = 0; frame < FRAMES; frame++) {
        REQUIRE(change(load("b/sheet.png", frame), frame_of("c", 72 + frame)) == 0);
    }

    SILT(0, "run", "s.yaml", "--frames", "6", "--checkpoint", "at.silt");
    SILT(0, "record", "s.yaml", "-o", "d", "--loop", "--frames", "18", "--resume", "at.silt");
    REQUIRE(same_files("a/frame_0006.png", "d/frame_0006.png"));
    REQUIRE(same_files("a/frame_0017.png", "d/frame_0017.png"));
}

#define FOR_EVER "--set", "groups.a.sources.0={emit: point, rate: 61, speed: [0.3, 1]}"

TEST(loops, anything_else_is_cross_faded_and_says_so) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "a", "--loop", FOR_EVER, "--frames", "4:15", "--quiet");
    CONTAINS(output, "cross-faded, since it cannot be exact: an emitter of group 'a' gives");
    REQUIRE(!exists("a/frame_0003.png") && !exists("a/frame_0016.png"));
    check_seam("a", 4);

    // Outside the fade it is the plain scene, and its seam is one of that scene's steps.
    SILT(0, "record", "s.yaml", "-o", "plain", FOR_EVER, "--frames", "20");
    int fade = same_files("a/frame_0004.png", "plain/frame_0007.png") ? 3 : 4;
    REQUIRE(change(frame_of("a", 15), frame_of("plain", 3 + fade)) == 0);
    for (int frame = 4; frame < 16 - fade; frame++) {
        REQUIRE(change(frame_of("a", frame), frame_of("plain", frame + fade)) == 0);
    }

    SILT(0, "record", "s.yaml", "-o", "t.png", "--loop", FOR_EVER, "--frames", "4:15", "--sheet",
         "1x12", "--transparent");
    for (int cell = 0; cell < FRAMES; cell++) {
        double most = 0;
        compare(load("t.png", cell), frame_of("a", 4 + cell), &(double){0}, &most);
        NEAR(most, 0, 3); // two for transparency, as ever, and one for the blend
    }
    REQUIRE(load("t.png", 10)[3] == 0);

    SILT(0, "record", "s.yaml", "-o", "ids", "--loop", "--set",
         "groups.a.style={color: id, range: [0, 200]}");
    CONTAINS(output, "is not the same a period later");
    check_seam("ids", 0);
}

TEST(loops, what_cannot_go_with_a_loop_is_refused_by_name) {
    write_scene();
    SILT(2, "record", "s.yaml", "-o", "a", "--loop", "--stats", "s.csv");
    CONTAINS(output, "--loop cannot write --stats");
    SILT(2, "record", "s.yaml", "-o", "a", "--loop", "--checkpoint", "c.silt");
    CONTAINS(output, "--loop cannot write --checkpoint");
    SILT(2, "record", "s.yaml", "-o", "a", "--loop", "--frames", "3:3");
    CONTAINS(output, "at least two frames");
    SILT(2, "record", "s.yaml", "-o", "a", "--loop", "--export", "a/%d.csv", "--set",
         "camera={span: 2, keyframes: [{time: 0, target: [0, 0]}, {time: 1, target: [1, 0]}]}");
    CONTAINS(output, "--export cannot go with this --loop");
    CONTAINS(output, "the camera does not end where it began");
    REQUIRE(!exists("a"));
}
