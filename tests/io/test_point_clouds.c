// PLY files as sources, and what silt's own hold for Blender.
#include "tests/support/command.h"

#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define ONE_VERTEX "ply\nformat ascii 1.0\nelement vertex 1\n" XYZ

static bool try_cloud(const char *solver, const char *more_keys) {
    fx.warnings[0] = '\0';
    return try_scene(
        test_format("groups: {a: {solver: %s, sources: [{file: p.ply%s}]}}", solver, more_keys));
}

static void export_cloud(void) {
    OK(silt_export(fx.world, scratch_path("p.ply"), &fx.error));
}

static const uint32_t *colors(void) {
    return silt_snapshot_field(read_particles().snapshot, "color");
}

// An export's vertex ends with its colour.
static uint32_t last_exported_color(void) {
    export_cloud();
    size_t size = 0;
    const uint8_t *data = (const uint8_t *)read_whole_file(scratch_path("p.ply"), &size);
    return (uint32_t)(data[size - 3] << 16 | data[size - 2] << 8 | data[size - 1]);
}

TEST(point_clouds, an_export_has_the_ids_and_colours_that_blender_reads) {
    static const struct {
        const char *style, *source;
        uint32_t color;
    } cases[] = {
        {"color: '#123456'", "", 0x123456},
        {"color: '#123456'", "color: '#abcdef'", 0xabcdef},
        {"color: speed, colormap: ['#000000', '#c86400'], range: [0, 10]",
         "velocity: [3, 0, -4], color: '#abcdef'", 0x643200},
        {"color: vz, colormap: ['#000000', '#c86400'], range: [0, 1]", "velocity: [0, 0, 4]",
         0xc86400},
        {"over_life: {color: ['#102030', '#ffffff']}", "lifetime: 1", 0x102030},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        load_scene(test_format(
            "groups: {a: {solver: sph, style: {%s}, sources: [{fill: box, count: 1, %s}]}}",
            cases[i].style, cases[i].source));
        NEAR(last_exported_color(), cases[i].color, 0);
    }
    CONTAINS(text_of("p.ply"),
             "property uint id\nproperty int group\nproperty uint particle_id\n" RGB(
                 "uchar") "end_header\n");
}

BACKEND_TEST(point_clouds, an_export_is_a_source_that_gives_what_the_csv_does) {
    load_scene("groups:\n  dust: {solver: vfx, sources: [{emit: point, rate: 500, lifetime: 1}]}\n"
               "  red wine: {solver: sph, radius: 0.02, sources: [{fill: box, count: 40, speed: 1, "
               "color: '#800020'}]}");
    step(2, 0.01);
    export_cloud();
    OK(silt_export(fx.world, scratch_path("p.csv"), &fx.error));
    REFUSED(try_cloud("sph", ""), SILT_ERROR_INPUT, "holds the groups 'dust' and 'red_wine'");
    REFUSED(try_cloud("sph", ", group: q"), SILT_ERROR_INPUT, "has no group 'q'");
    REFUSED(try_cloud("sph", ", group: 2"), SILT_ERROR_INPUT, "has no group '2'");
    for (const char *const *type = (const char *[]){"ply", "csv", NULL}; *type; type++) {
        fx.warnings[0] = '\0';
        load_scene(
            test_format("groups:\n  a: {solver: sph, sources: [{file: p.%s, group: red wine}]}"
                        "\n  b: {solver: vfx, sources: [{file: p.%s, group: dust}]}",
                        *type, *type));
        CHECK(!fx.warnings[0], "%s", fx.warnings);
        REQUIRE(stats().count == 40 && colors()[39] == 0x1800020);
        OK(silt_export(fx.world, scratch_path(test_format("from_%s.csv", *type)), &fx.error));
    }
    CONTAINS(text_of("from_ply.csv"), "\nb,9,");
    REQUIRE(same_files("from_ply.csv", "from_csv.csv"));
}

TEST(point_clouds, a_frame_of_no_particles_has_a_vertex_for_blender_and_none_for_silt) {
    load_scene(
        "groups: {a: {solver: vfx, style: {color: speed}, sources: [{emit: point, rate: 1}]}}");
    export_cloud();
    CONTAINS(text_of("p.ply"), "element vertex 1\n");
    for (int named = 0; named < 2; named++) {
        OK(try_cloud("sph", named ? ", group: a" : ""));
        REQUIRE(stats().count == 0);
        CONTAINS(fx.warnings, "has no rows of particles");
    }
    write_scratch("p.ply",
                  "ply\nformat binary_little_endian 1.0\nelement vertex 0\n" XYZ "end_header\n");
    OK(try_cloud("sph", ""));
    REQUIRE(stats().count == 0);
}

TEST(point_clouds, colours_are_read_at_any_depth) {
    static const char *const ends[] = {
        RGB("uchar") "property uchar alpha\nend_header\n0 0 0 255 51 0 255\n",
        RGB("ushort") "end_header\n0 0 0 65535 13107 0\n",
        RGB("float") "end_header\n0 0 0 1 0.2 0\n",
        RGB("int") "property float s\nproperty float t\nend_header\n0 0 0 255 51 0 1 1\n",
        ("property uchar diffuse_red\nproperty uchar diffuse_green\nproperty uchar diffuse_blue\n"
         "property float nx\nend_header\n0 0 0 255 51 0 1\n"),
    };
    for (size_t i = 0; i < SILT_COUNT(ends); i++) {
        write_scratch("p.ply", test_format(ONE_VERTEX "%s", ends[i]));
        OK(try_cloud("sph", ""));
        CHECK(colors()[0] == 0x1ff3300 && !fx.warnings[0], "%s%s", ends[i], fx.warnings);
    }
    OK(try_cloud("sph", ", color: '#000001'"));
    REQUIRE(colors()[0] == 0x1000001);
    OK(try_cloud("pbd", ""));
    CHECK(colors()[0] == 0x1ff3300 && !fx.warnings[0], "%s", fx.warnings);
}

TEST(point_clouds, properties_are_chosen_and_converted_as_columns_are) {
    write_scratch("p.ply", "ply\nformat ascii 1.0\ncomment units: mm\nelement vertex 1\n" XYZ
                           "property float scalar_Size\nend_header\n250 750 500 250\n");
    OK(try_cloud("sph", ""));
    CONTAINS(fx.warnings, "it mentions 'mm'");
    OK(try_cloud("sph",
                 ", columns: {x: x (mm), y: z (mm), z: y (mm), diameter: scalar_Size (mm)}"));
    particles p = read_particles();
    REQUIRE(p.x[0][0] == 0.25F && p.x[0][1] == 0.5F && p.x[0][2] == 0.75F && p.radius[0] == 0.125F);
}

TEST(point_clouds, a_bad_one_is_refused_with_the_cause) {
    static const char *const cases[][2] = {
        {"", "p.ply: the file is truncated, or is not PLY"},
        {"ply\nformat ascii 1.0\nend_header\n", "no element 'vertex'"},
        {ONE_VERTEX "property half w\nend_header\n", "cannot understand 'property half w'"},
        {ONE_VERTEX "end_header\n0 0\n", "vertex 1 of 1 is not all there"},
        {ONE_VERTEX "end_header\n0 0 0 0\n", "vertex 1: it has more values than"},
        {ONE_VERTEX "end_header\n0 0 0\n1 1 1\n", "past the rows that its header counts"},
        {ONE_VERTEX "end_header\n0 nan 0\n", "vertex 1: y: expected a finite number, not 'nan'"},
        {ONE_VERTEX "end_header\n0 0,5 0\n", "not '0,5'"},
        {ONE_VERTEX "property float radius\nend_header\n0 0 0 0\n", "positive"},
        {ONE_VERTEX "property list uchar int id\nend_header\n0 0 0 1 1\n", "'id' is a list"},
        {"ply\nformat ascii 1.0\nelement vertex 1\nproperty float a\nend_header\n0\n",
         "`columns: {x: NAME"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        write_scratch("p.ply", cases[i][0]);
        REFUSED(try_cloud("sph", ""), SILT_ERROR_INPUT, cases[i][1]);
    }
}

TEST(point_clouds, a_binary_one_cut_at_any_byte_is_refused) {
    size_t size = 0;
    const char *whole = read_whole_file(repository_path("tests/fuzz/seeds/export.ply"), &size);
    write_bytes("p.ply", whole, size);
    OK(try_cloud("sph", ""));
    while (size-- > 0) {
        write_bytes("p.ply", whole, size);
        REFUSED(try_cloud("sph", ""), SILT_ERROR_INPUT, "truncated");
    }
}
