// `fill: cylinder` and `fill: image`.
#include "tests/support/harness.h"

#include <stb/stb_image_write.h>

static bool try_fill(int dimensions, const char *solver, double radius, const char *keys) {
    return try_scene(
        test_format("dimensions: %d\ngroups: {a: {solver: %s, radius: %g, sources: [{%s}]}}",
                    dimensions, solver, radius, keys));
}

TEST(prisms, a_cylinder_is_filled_as_it_is_placed) {
    for (int counted = 0; counted < 2; counted++) {
        OK(try_fill(3, "vfx", 0.005,
                    test_format("fill: cylinder, radius: 0.2, length: 0.3, position: [0.5, 0.4, "
                                "0.6], rotation: [0, 0, 30]%s",
                                counted ? ", count: 4321" : "")));
        particles p = read_particles();
        NEAR(p.count, counted ? 4321 : M_PI * 19.5 * 19.5 * 30, counted ? 0 : 0.01 * p.count);
        double most[2] = {0};
        for (uint32_t i = 0; i < p.count; i++) {
            double x = p.x[i][0] - 0.5;
            double y = p.x[i][1] - 0.4;
            most[0] = fmax(most[0], fabs(y * cos(M_PI / 6) - x / 2));
            most[1] = fmax(most[1], hypot(x * cos(M_PI / 6) + y / 2, p.x[i][2] - 0.6));
        }
        NEAR(most[0], 0.1445, 0.00051);
        NEAR(most[1], 0.1945, 0.00051);
    }
    OK(try_fill(2, "vfx", 0.01, "fill: cylinder, radius: 0.1, length: 0.6, rotation: 40"));
    REQUIRE(stats().count == 10 * 30);
    REFUSED(try_fill(3, "vfx", 0.01, "fill: cylinder, radius: 0.1"), SILT_ERROR_INPUT, "`length`");
    REFUSED(try_fill(3, "vfx", 0.01, "fill: cylinder, radius: 0.001, length: 1"), SILT_ERROR_INPUT,
            "no particle");
    REFUSED(try_fill(3, "vfx", 1e-5, "fill: cylinder, radius: 1, length: 1"), SILT_ERROR_LIMIT,
            "larger radius");
}

static uint8_t *put_number(uint8_t *at, size_t value) {
    for (int k = 0; k < 4; k++) {
        *at++ = (uint8_t)(value >> (24 - 8 * k));
    }
    return at;
}

// silt does not look at checksums.
static uint8_t *put_chunk(uint8_t *at, const char *name, const void *data, size_t size) {
    memcpy(put_number(at, size), name, 4);
    memcpy(at + 8, data, size);
    return put_number(at + 8 + size, 0);
}

typedef struct png_kind {
    uint8_t depth, type;
    const char *rows; // two of two pixels, each after its filter
    size_t size;
    const char *clear; // its tRNS chunk
    size_t clear_size;
    uint32_t colors[4]; // from the lower left, or 0 for none
} png_kind;

static const char *write_png(const png_kind *kind) {
    uint8_t file[256] = "\x89PNG\r\n\x1a\n";
    uint8_t stored[64] = {0x78, 1, 1, (uint8_t)kind->size, 0, (uint8_t)~kind->size, 0xff};
    memcpy(stored + 7, kind->rows, kind->size);
    uint8_t *at = put_chunk(file + 8, "IHDR",
                            (uint8_t[13]){0, 0, 0, 2, 0, 0, 0, 2, kind->depth, kind->type}, 13);
    at = kind->type == 3 ? put_chunk(at, "PLTE", "\0\0\0\xff\0\0\0\x80\0\0\0\x40", 12) : at;
    at = kind->clear ? put_chunk(at, "tRNS", kind->clear, kind->clear_size) : at;
    at = put_chunk(put_chunk(at, "IDAT", stored, kind->size + 11), "IEND", "", 0);
    return write_bytes("logo.png", file, (size_t)(at - file));
}

#define BYTES(text) text, sizeof(text) - 1

static const png_kind kinds[] = {
    {8,
     6,
     BYTES("\0\xff\0\0\xff\1\2\3\x7f"
           "\0\0\x80\0\x80\0\0\0\xff"),
     NULL,
     0,
     {0x1008000, 0x1000000, 0x1ff0000, 0}},
    {2, 3, BYTES("\0\x40\0\xb0"), BYTES("\0"), {0x1008000, 0x1000040, 0x1ff0000, 0}},
    {8,
     4,
     BYTES("\0\x10\xff\x20\0\0\x30\xff\x40\xff"),
     NULL,
     0,
     {0x1303030, 0x1404040, 0x1101010, 0}},
    {16,
     0,
     BYTES("\0\x10\x10\x20\x20\0\x30\x30\xff\xff"),
     BYTES("\x20\x20"),
     {0x1303030, 0x1ffffff, 0x1101010, 0}},
    {1, 0, BYTES("\0\x40\0\x80"), NULL, 0, {0x1ffffff, 0x1000000, 0x1000000, 0x1ffffff}},
    {8,
     2,
     BYTES("\0\1\2\3\4\5\6\0\7\7\7\xff\xff\0"),
     NULL,
     0,
     {0x1070707, 0x1ffff00, 0x1010203, 0x1040506}},
};

// The image is in the middle of the domain. Returns how many pixels have particles.
static uint32_t check_quarters(const uint32_t expected[4]) {
    particles p = read_particles();
    const uint32_t *colors = silt_snapshot_field(p.snapshot, "color");
    for (uint32_t i = 0; i < p.count; i++) {
        uint32_t wanted = expected[(p.x[i][0] > 0.5) + 2 * (p.x[i][1] > 0.5)];
        CHECK(colors[i] == wanted, "%x at %g, %g is not %x", colors[i], p.x[i][0], p.x[i][1],
              wanted);
    }
    return 3 + (expected[3] != 0);
}

TEST(prisms, every_kind_of_png_gives_its_shape_and_colours) {
    for (const png_kind *kind = kinds; kind < kinds + SILT_COUNT(kinds); kind++) {
        OK(try_fill(2, "vfx", 0.01,
                    test_format("fill: image, file: '%s', size: 0.4", write_png(kind))));
        REQUIRE(stats().count == 100 * check_quarters(kind->colors));
    }
    const char *keys = test_format("fill: image, file: '%s'", write_png(kinds));
    const struct {
        const char *keys;
        uint32_t count;
    } forms[] = {{"", 1200},
                 {", size: [0.4, 0.2]", 150},
                 {", size: [0.4, 0.2, 0.1]", 750},
                 {", size: 0.4, depth: 0.06", 900},
                 {", count: 777, depth: 0.1", 777}};
    for (size_t i = 0; i < SILT_COUNT(forms); i++) {
        OK(try_fill(3, "vfx", 0.01, test_format("%s%s", keys, forms[i].keys)));
        NEAR(stats().count, forms[i].count, 0);
        check_quarters(kinds->colors);
    }
    OK(try_fill(2, "vfx", 0.01, test_format("%s, rotation: 90, threshold: 0.4", keys)));
    check_quarters((uint32_t[]){0x1ff0000, 0x1008000, 0x1010203, 0x1000000});
    OK(try_fill(2, "vfx", 0.01, test_format("%s, background: '#001000', color: '#123456'", keys)));
    check_quarters((uint32_t[]){0x1123456, 0, 0x1123456, 0});
    REFUSED(try_fill(2, "vfx", 0.01, test_format("%s, background: '#808080', tolerance: 1", keys)),
            SILT_ERROR_INPUT, "nothing to fill");
    REFUSED(try_fill(2, "vfx", 0.01, test_format("%s, size: [1, 1, 1]", keys)), SILT_ERROR_INPUT,
            "[width, height]");
    REFUSED(try_fill(2, "vfx", 0.01, test_format("%s, size: 1e6", keys)), SILT_ERROR_LIMIT,
            "larger radius");
    REFUSED(try_fill(2, "vfx", 0.01, "fill: image"), SILT_ERROR_INPUT, "`file`");
}

TEST(prisms, solids_have_the_volumes_of_their_shapes) {
    const char *const keys[] = {
        "fill: cylinder, radius: 0.1, length: 0.3, rotation: [10, 0, 50]",
        test_format("fill: image, file: '%s', size: [0.2, 0.2, 0.1]", write_png(kinds))};
    const double volumes[] = {M_PI * 0.01 * 0.3, 0.75 * 0.004};
    for (size_t i = 0; i < SILT_COUNT(keys); i++) {
        OK(try_scene(test_format(
            "groups: {a: {solver: soft, params: {density: 1000}, sources: [{%s}]}}", keys[i])));
        NEAR(stats().mass, 1000 * volumes[i], volumes[i]);
    }
    check_quarters(kinds->colors);
}

// As stored, it has red at the top left, and is twice as wide as it is high.
static uint8_t *photograph(int orientation, size_t *size) {
    uint8_t pixels[16][32][3] = {0};
    for (int k = 0; k < 16 * 8; k++) {
        pixels[k / 16][k % 16][0] = 255;
    }
    REQUIRE(stbi_write_jpg(scratch_path("plain.jpg"), 32, 16, 3, pixels, 100));
    const char *plain = read_whole_file(scratch_path("plain.jpg"), size);
    static const char *const notes[] = {
        "\xff\xd8\xff\xe1\0\x22"
        "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\0\0\0\0\0\0\0\0",
        "\xff\xd8\xff\xe1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\0\0\0\0\0\0\0"};
    uint8_t *file = memcpy(test_alloc(*size + 36, 1), notes[orientation % 2], 38);
    file[30 + orientation % 2] = (uint8_t)orientation;
    memcpy(file + 38, plain + 2, *size - 2);
    *size += 36;
    return file;
}

TEST(prisms, a_photograph_stands_as_its_camera_noted) {
    static const int corners[8][2] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1},
                                      {-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
    for (int k = 0; k < 8; k++) {
        size_t size = 0;
        const uint8_t *file = photograph(k + 1, &size);
        OK(try_fill(2, "vfx", 0.01,
                    test_format("fill: image, file: '%s', size: 0.4, background: '#000000'",
                                write_bytes("a.jpg", file, size))));
        silt_stats seen = stats();
        for (int axis = 0; axis < 2; axis++) {
            double side = axis == 0 ? 0.4 : k < 4 ? 0.2 : 0.8;
            NEAR(seen.min_position[axis] + seen.max_position[axis], 1 + corners[k][axis] * side / 2,
                 1e-5);
        }
    }
}
