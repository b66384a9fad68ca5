// Environments, from files that stb, FFmpeg and OpenEXR's C++ tools have written.
#include "tests/support/command.h"
#include "tests/support/pixels.h"

#include <stb/stb_image_write.h>

enum { ACROSS = 37, DOWN = 41, VALUES = ACROSS * DOWN * 3 };

// Smooth, different in each channel and at each corner, and far brighter than white.
static const float *sky(void) {
    float *values = test_alloc(VALUES, sizeof *values);
    for (int i = 0; i < VALUES; i++) {
        int x = i / 3 % ACROSS;
        int y = i / 3 / ACROSS;
        values[i] = (float)((1 + 0.3 * (i % 3)) * exp2(0.03 * x + 0.2 * y));
    }
    return values;
}

static float *try_load(const char *name, int size[2]) {
    return silt_hdr_image_load(scratch_path(name), &size[0], &size[1], &fx.error);
}

static void check_image(const char *name, int width, int height, const float *expected,
                        double tolerance) {
    int size[2];
    float *pixels = try_load(name, size);
    CHECK(pixels && size[0] == width && size[1] == height, "%s: %s", name, fx.error.message);
    for (int i = 0; i < width * height * 3; i++) {
        CHECK(fabsf(pixels[i] - expected[i]) <= tolerance * expected[i],
              "%s: value %d is %g, not %g", name, i, pixels[i], expected[i]);
    }
    silt_free(pixels);
}

static void check_cut_short(const char *name) {
    size_t size = 0;
    const char *file = read_whole_file(scratch_path(name), &size);
    for (size_t gone = 1; gone <= size; gone += 1 + gone / 8) {
        write_bytes("cut", file, size - gone);
        REFUSED(try_load("cut", (int[2]){0}), SILT_ERROR_INPUT, "cut is not a");
    }
}

// An image under 8 pixels wide has no run lengths. RGBE keeps 7 bits of the largest channel.
TEST(hdr_images, radiance_files_are_read_whole_or_refused) {
    for (int width = 3; width <= ACROSS; width += ACROSS - 3) {
        REQUIRE(stbi_write_hdr(scratch_path("sky.hdr"), width, DOWN, 3, sky()));
        check_image("sky.hdr", width, DOWN, sky(), 1.6 / 128);
        check_cut_short("sky.hdr");
    }
}

TEST(hdr_images, png_and_jpeg_are_taken_out_of_srgb) {
    uint8_t levels[256][4];
    float linear[256][3];
    for (int i = 0; i < 256 * 4; i++) {
        levels[i / 4][i % 4] = (uint8_t)(i / 4 + 70 * (i % 4));
    }
    for (int i = 0; i < 256 * 3; i++) {
        uint8_t level = levels[i / 3][i % 3];
        linear[i / 3][i % 3] = (float)to_linear(level / 255.0);
    }
    REQUIRE(stbi_write_png(scratch_path("sky.png"), 32, 8, 4, levels, 0));
    check_image("sky.png", 32, 8, (float *)linear, 1e-5);
    memset(levels, 128, sizeof levels);
    for (int i = 0; i < 256 * 3; i++) {
        linear[i / 3][i % 3] = 0.21586F;
    }
    REQUIRE(stbi_write_jpg(scratch_path("sky.jpg"), 32, 8, 4, levels, 100));
    check_image("sky.jpg", 32, 8, (float *)linear, 1e-4);
    check_cut_short("sky.jpg");
}

TEST(hdr_images, refusals_name_the_cause) {
    int size[2];
    REFUSED(try_load("none.hdr", size), SILT_ERROR_INPUT, "none.hdr");
    REFUSED(try_load("", size), SILT_ERROR_INPUT, "not a Radiance, EXR, PNG or JPEG");
    write_scratch("a.hdr", "<html>");
    REFUSED(try_load("a.hdr", size), SILT_ERROR_INPUT, "not a Radiance, EXR, PNG or JPEG");
    write_scratch("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 10000 +X 20000\n");
    REFUSED(try_load("a.hdr", size), SILT_ERROR_LIMIT, "20000 x 10000 pixels, and the limit");
    write_scratch("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 1 +X 1\nabcd");
    REFUSED(try_load("a.hdr", size), SILT_ERROR_INPUT, "rows from the top");
    write_scratch("a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 0 +X 1\nabcd");
    REFUSED(try_load("a.hdr", size), SILT_ERROR_INPUT, "not a whole Radiance");
}

#ifdef SILT_HAVE_OPENEXR
// FFmpeg's planes are G, B, R and A.
static void write_exr(const char *name, const float *rgb, int width, int height, bool alpha,
                      const char *format) {
    size_t count = (size_t)width * (size_t)height;
    float *planes = test_alloc(4 * count, sizeof *planes);
    for (size_t i = 0; i < 3 * count; i++) {
        planes[(i + 2) % 3 * count + i / 3] = rgb[i];
    }
    write_bytes("planes", planes, (alpha ? 4 : 3) * count * sizeof *planes);
    RUN(0, "ffmpeg", "-y", "-f", "rawvideo", "-pix_fmt", alpha ? "gbrapf32le" : "gbrpf32le", "-s",
        test_format("%dx%d", width, height), "-i", "planes", "-format", format, "-compression",
        alpha ? "zip16" : "none", name);
}

static void check_compressions(const char *name, double precision) {
    static const char *const kinds[] = {"none",  "rle", "zip",  "piz",
                                        "pxr24", "b44", "b44a", "dwaa"};
    for (size_t i = 0; i < SILT_COUNT(kinds); i++) {
        RUN(0, "exrmaketiled", i % 2 ? "-m" : "-o", "-t", "16", "12", "-z", kinds[i], name,
            "tiled.exr");
        check_image("tiled.exr", ACROSS, DOWN, sky(), i < 4 ? precision : i == 4 ? 1e-3 : 0.03);
    }
}

TEST(hdr_images, exr_files_are_read_in_every_layout_and_compression) {
    write_exr("float.exr", sky(), ACROSS, DOWN, false, "float");
    write_exr("half.exr", sky(), ACROSS, DOWN, true, "half");
    check_image("float.exr", ACROSS, DOWN, sky(), 0);
    check_image("half.exr", ACROSS, DOWN, sky(), 1e-3);
    check_compressions("float.exr", 0);
    check_compressions("half.exr", 1e-3);
    check_cut_short("float.exr");
    check_cut_short("half.exr");
    REFUSED(silt_hdr_image_load("tests/fuzz/seeds/no_rows.exr", &(int){0}, &(int){0}, &fx.error),
            SILT_ERROR_INPUT, "not a whole EXR");

    RUN(0, "exrenvmap", "-li", "-w", "8", "-f", "1", "1", "half.exr", "cube.exr");
    REFUSED(try_load("cube.exr", (int[2]){0}), SILT_ERROR_INPUT, "cube map");

    // What the display window has beyond the data is black.
    size_t size = 0;
    char *file = read_whole_file(scratch_path("half.exr"), &size);
    char *window =
        (char *)memmem(file, size, "displayWindow", 13) + sizeof "displayWindow\0box2i" + 4;
    memcpy(window, (int32_t[]){-1, DOWN - 1, 0, DOWN}, 16);
    write_bytes("moved.exr", file, size);
    float corner[12] = {0};
    memcpy(corner + 3, sky() + VALUES - (ptrdiff_t)3 * ACROSS, sizeof(float[3]));
    check_image("moved.exr", 2, 2, corner, 1e-3);
    memcpy(window, (int32_t[]){0, 0, SILT_MAX_ENVIRONMENT, 0}, 16);
    write_bytes("wide.exr", file, size);
    REFUSED(try_load("wide.exr", (int[2]){0}), SILT_ERROR_LIMIT, "16385 x 1 pixels");
}

TEST(hdr_images, what_is_not_light_is_replaced) {
    write_exr("odd.exr", (float[]){NAN, INFINITY, -INFINITY, -2, 1e6F, 1e-9F}, 2, 1, false,
              "float");
    check_image("odd.exr", 2, 1, (float[]){0, 65504, 0, 0, 1e6F, 1e-9F}, 0);
}
#else
TEST(hdr_images, loading_says_that_openexr_is_missing) {
    write_scratch("a.exr", "v/1\x01");
    REFUSED(try_load("a.exr", (int[2]){0}), SILT_ERROR_UNSUPPORTED, "libopenexr-dev");
}
#endif
