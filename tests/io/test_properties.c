// Seeded random inputs. `make fuzz` searches the same readers for longer.
#include "tests/fuzz/readers.h"
#include "tests/support/command.h"

#include <malloc.h>

static size_t pick(size_t count) {
    return (size_t)test_random(0, (double)count);
}

#define ONE_OF(...)                                                                                \
    ((const char *[]){__VA_ARGS__}[pick(sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

// Cuts it short, changes a byte, or puts something awkward in place of a few. Returns its new size.
static size_t mutate(uint8_t *data, size_t size) {
    const char *word = ONE_OF("", "-", "0", "1e39", "4294967296", ".nan", "[", "}", ":", ",", ";",
                              "\"", "\n", "*a", "&a ", "\xFF\xFF\xFF\xFF");
    size_t at = pick(size);
    size_t gone = pick(5) % (size - at + 1);
    size_t kind = pick(20);
    if (kind == 0) {
        return at;
    }
    if (kind < 10) {
        data[at] = (uint8_t)(kind < 5 ? '0' + pick(10) : pick(256));
        return size;
    }
    size_t added = strlen(word);
    memmove(data + at + added, data + at + gone, size - at - gone);
    for (size_t i = 0; i < added; i++) {
        data[at + i] = (uint8_t)word[i];
    }
    return size + added - gone;
}

static void check_reader(fuzz_reader reader, const char *seed_path, int rounds) {
    RUN(0, "cp", repository_path("tests/released/particles.csv"), ".");
    fuzz_context context = {scratch_path(""), fx.registry,
                            reader == FUZZ_CHECKPOINT ? test_device() : NULL, NULL};
    size_t seed_size = 0;
    const char *seed = read_whole_file(seed_path, &seed_size);
    uint8_t *data = test_alloc(seed_size + 64, 1);
    int taken = 0;
    for (int round = 0; round < rounds; round++) {
        size_t size = seed_size;
        memcpy(data, seed, size);
        for (size_t left = 1 + pick(2); left > 0; left--) {
            size = mutate(data, size);
        }
        taken += fuzz_read(&context, reader, data, size);
    }
    fx.world = context.world;
    CHECK(taken > rounds / 100 && taken < rounds * 9 / 10, "%d of %d were taken", taken, rounds);
}

TEST(properties, a_damaged_scene_is_read_or_refused_with_a_reason) {
    check_reader(FUZZ_SCENE, "tests/released/scene.yaml", 2000);
}

TEST(properties, so_is_a_damaged_particle_file) {
    check_reader(FUZZ_CSV, "tests/released/particles.csv", 2000);
}

TEST(properties, so_is_a_damaged_table_with_units) {
    check_reader(FUZZ_CSV, "tests/fuzz/seeds/units.csv", 2000);
}

TEST(properties, so_is_a_damaged_point_cloud) {
    check_reader(FUZZ_PLY, "tests/fuzz/seeds/text.ply", 2000);
    check_reader(FUZZ_PLY, "tests/fuzz/seeds/export.ply", 2000);
}

#ifdef SILT_HAVE_ASSIMP
TEST(properties, so_is_a_damaged_library_of_materials) {
    check_reader(FUZZ_MTL, "tests/fuzz/seeds/skin.mtl", 300);
}

TEST(properties, so_is_a_damaged_rig) {
    check_reader(FUZZ_RIG, "tests/io/arm.gltf", 1000);
}
#endif

TEST(properties, so_is_a_damaged_image) {
    mallopt(M_PERTURB, 0x80); // so that memory which was never written does harm every time
    check_reader(FUZZ_IMAGE, "tests/fuzz/seeds/turned.jpg", 100);
}

TEST(properties, so_is_a_damaged_environment) {
    check_reader(FUZZ_HDR, "tests/fuzz/seeds/sky.hdr", 300);
#ifdef SILT_HAVE_OPENEXR
    check_reader(FUZZ_HDR, "tests/fuzz/seeds/sky.exr", 300);
#endif
}

TEST(properties, so_is_a_damaged_vector_field) {
    check_reader(FUZZ_FGA, "tests/fuzz/seeds/swirl.fga", 1000);
}

TEST(properties, so_is_a_damaged_animation) {
    check_reader(FUZZ_SCENE, "tests/fuzz/seeds/animated.yaml", 1000);
}

TEST(properties, so_is_a_damaged_checkpoint) {
    check_reader(FUZZ_CHECKPOINT, "tests/released/frame_5.silt", 500);
}

typedef struct dialect {
    const char *delimiter, *line_end;
    bool decimal_comma;
} dialect;

static void write_cell(FILE *stream, dialect how, char *cell, bool last) {
    const char *quote = ONE_OF("", "", "\"");
    char *point = strchr(cell, '.');
    if (point && how.decimal_comma) {
        *point = ',';
    }
    fprintf(stream, "%s%s%s%s%s", ONE_OF("", "", " "), quote, cell, quote,
            last ? how.line_end : how.delimiter);
    fputs(last && pick(8) == 0 ? how.line_end : "", stream);
}

enum { ROWS = 5, COLUMNS = 5 };

// The last column is one that silt does not know.
static void write_table(float values[ROWS][COLUMNS]) {
    static const char *const names[COLUMNS][2] = {
        {"x", "X"}, {"y", "Y"}, {"vx", "Vx"}, {"vy", "VY"}, {"note", "Other"}};
    dialect how = {ONE_OF(",", ";", "\t"), ONE_OF("\n", "\r\n", "\r"), false};
    how.decimal_comma = how.delimiter[0] != ',' && pick(2);
    size_t first = pick(COLUMNS);
    size_t stride = 1 + pick(COLUMNS - 1); // which visits each, as their number is prime
    FILE *stream = fopen(scratch_path("p.csv"), "wb");
    REQUIRE(stream);
    const char *title = ONE_OF("", "", "Run 4, second try; x and y in metres");
    fprintf(stream, "%s%s%s", ONE_OF("", "\xEF\xBB\xBF"), title, title[0] ? how.line_end : "");
    for (int row = -1; row < ROWS; row++) {
        for (size_t k = 0; k < COLUMNS; k++) {
            size_t column = (first + k * stride) % COLUMNS;
            char cell[64];
            if (row < 0) {
                snprintf(cell, sizeof cell, "%s", names[column][pick(2)]);
            } else {
                values[row][column] =
                    (float)(column < 2 ? test_random(0.1, 0.9)
                                       : test_random(-1, 1) * pow(10, test_random(-6, 6)));
                snprintf(cell, sizeof cell, pick(2) ? "%.9g" : "%+.8E", values[row][column]);
            }
            write_cell(stream, how, cell, k == COLUMNS - 1);
        }
    }
    REQUIRE(fclose(stream) == 0);
}

static void check_written_numbers(void (*write)(float[ROWS][COLUMNS]), const char *name) {
    for (int round = 0; round < 100; round++) {
        float values[ROWS][COLUMNS];
        write(values);
        load_scene(
            test_format("dimensions: 2\ngroups: {a: {solver: vfx, sources: [{file: %s}]}}", name));
        particles p = read_particles();
        REQUIRE(p.count == ROWS);
        for (int i = 0; i < 2 * ROWS; i++) {
            NEAR(p.x[i / 2][i % 2], values[i / 2][i % 2], 0);
            NEAR(p.v[i / 2][i % 2], values[i / 2][2 + i % 2], 0);
        }
    }
}

TEST(properties, any_dialect_of_csv_gives_the_numbers_that_were_written) {
    check_written_numbers(write_table, "p.csv");
}

typedef struct ply_kind {
    const char *names[2];
    size_t size;
    double low, high; // equal for a real
} ply_kind;

static const ply_kind PLY_KINDS[] = {
    {{"float", "float32"}, 4, 0, 0},        {{"double", "float64"}, 8, 0, 0},
    {{"char", "int8"}, 1, -128, 127},       {{"uchar", "uint8"}, 1, 0, 255},
    {{"short", "int16"}, 2, -32768, 32767}, {{"ushort", "uint16"}, 2, 0, 65535},
    {{"int", "int32"}, 4, -0x1p31, 0x1p31}, {{"uint", "uint32"}, 4, 0, 0x1p32}};

typedef enum ply_format { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_format;

static void write_value(FILE *stream, ply_format format, const ply_kind *kind, double value) {
    uint64_t bits = (uint64_t)(int64_t)value;
    if (kind->low == kind->high) {
        memcpy(&bits, kind->size == 4 ? (void *)&(float){(float)value} : &value, kind->size);
    }
    if (format == PLY_TEXT) {
        fprintf(stream, "%.17g%s", value, ONE_OF(" ", " ", "\t "));
    }
    for (size_t i = 0; format != PLY_TEXT && i < kind->size; i++) {
        fputc((int)(bits >> 8 * (format == PLY_BIG_ENDIAN ? kind->size - 1 - i : i) & 255), stream);
    }
}

static void write_list(FILE *stream, ply_format format) {
    size_t count = pick(4);
    write_value(stream, format, &PLY_KINDS[5], (double)count);
    while (count-- > 0) {
        write_value(stream, format, &PLY_KINDS[6], 10);
    }
}

// The last property is a list. A face comes before the vertices or after them.
static void write_cloud(float values[ROWS][COLUMNS]) {
    static const char *const names[] = {"x", "y", "vx", "vy", "tags"};
    static const char *const formats[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    ply_format format = (ply_format)pick(3);
    const char *end = ONE_OF("\n", "\r\n");
    const char *row_end = format == PLY_TEXT ? end : "";
    const char *face = test_format("element face 1%sproperty list ushort int corners%s", end, end);
    bool face_first = pick(2);
    size_t first = pick(COLUMNS);
    const ply_kind *kinds[COLUMNS];
    FILE *stream = fopen(scratch_path("p.ply"), "wb");
    REQUIRE(stream);
    fprintf(stream, "ply%sformat %s 1.0%scomment end_header%s%selement vertex %d%s", end,
            formats[format], end, end, face_first ? face : "", ROWS, end);
    for (size_t k = 0; k < COLUMNS; k++) {
        size_t column = (first + k) % COLUMNS;
        kinds[k] = &PLY_KINDS[pick(column < 2 ? 2 : SILT_COUNT(PLY_KINDS))];
        fprintf(stream, "property %s %s%s",
                column == COLUMNS - 1 ? "list ushort int" : kinds[k]->names[pick(2)], names[column],
                end);
    }
    fprintf(stream, "%send_header%s", face_first ? "" : face, end);
    for (int row = face_first ? -1 : 0; row < ROWS + !face_first; row++) {
        bool is_face = row < 0 || row == ROWS;
        for (size_t k = 0; k < (is_face ? 1 : COLUMNS); k++) {
            size_t column = (first + k) % COLUMNS;
            const ply_kind *kind = kinds[k];
            if (is_face || column == COLUMNS - 1) {
                write_list(stream, format);
                continue;
            }
            double value = kind->low == kind->high ? test_random(0.1, 0.9)
                                                   : floor(test_random(kind->low, kind->high));
            values[row][column] = (float)value;
            write_value(stream, format, kind, value);
        }
        fputs(row_end, stream);
    }
    REQUIRE(fclose(stream) == 0);
}

TEST(properties, so_does_any_layout_of_ply) {
    check_written_numbers(write_cloud, "p.ply");
}
