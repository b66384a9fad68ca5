// Particle files, statistics and file names.
#include "tests/support/harness.h"

static bool try_csv(const char *text, const char *more_keys) {
    write_scratch("p.csv", text);
    return try_scene(test_format("dimensions: 2\ngroups: {a: {solver: elastic, sources: "
                                 "[{file: p.csv%s}]}}",
                                 more_keys));
}

static const char *exported(void) {
    const char *path = scratch_path("deep/er/out.csv");
    OK(silt_export(fx.world, path, &fx.error));
    return read_whole_file(path, NULL);
}

BACKEND_TEST(files, an_export_is_a_source_that_gives_the_same_bits) {
    load_scene("domain: {walls: open}\ngroups: {a: {solver: elastic, radius: [0.01, 0.03], "
               "sources: [{fill: box, count: 1500, velocity_spread: 1}]}}");
    step(3, 1.0 / 60);
    particles before = read_particles();
    CONTAINS(exported(), "group,id,x,y,z,vx,vy,vz,radius,mass,overlap,contacts\na,");
    load_scene("groups: {b: {solver: elastic, sources: [{file: deep/er/out.csv}]}}");
    particles after = read_particles();
    REQUIRE(after.count == before.count && after.count < 1500 && fx.warnings[0] == '\0');
    static const char *const fields[] = {"id", "radius", "mass", "position", "velocity"};
    for (size_t f = 0; f < SILT_COUNT(fields); f++) {
        REQUIRE(memcmp(silt_snapshot_field(before.snapshot, fields[f]),
                       silt_snapshot_field(after.snapshot, fields[f]),
                       (size_t)after.count * (f < 3 ? 4 : 12)) == 0);
    }
}

TEST(files, rows_go_by_group_and_id_and_names_stay_text) {
    write_scratch("p.csv", "id,y,x,mass\n9,0.5,0.25,1\n4,0.5,0.75,2\n");
    load_scene("dimensions: 2\ngroups:\n"
               "  z: {solver: elastic, radius: 0.125, mass: 3, sources: [{fill: box, min: [0, 0], "
               "max: [0.25, 0.25]}, {file: p.csv}]}\n"
               "  '=1+2,\"a\"': {solver: elastic, radius: 0.125, sources: [{file: p.csv}]}");
    const char *text = exported();
    CONTAINS(text, "contacts\n"
                   "\"'=1+2,\"\"a\"\"\",4,0.75,0.5,0,0,0,0,0.125,2,0,0\n"
                   "\"'=1+2,\"\"a\"\"\",9,0.25,0.5,0,0,0,0,0.125,1,0,0\n"
                   "z,4,0.75,0.5,0,0,0,0,0.125,2,0,0\n"
                   "z,9,0.25,0.5,0,0,0,0,0.125,1,0,0\n"
                   "z,10,0.125,0.125,0,0,0,0,0.125,3,0,0\n");

    silt_stats_file *file = silt_stats_file_create(fx.world, scratch_path("s.csv"), 0, &fx.error);
    OK(file && silt_stats_file_add(file, 0, &fx.error));
    silt_stats_file_destroy(file);
    const char *rows = read_whole_file(scratch_path("s.csv"), NULL);
    CONTAINS(rows, ",z.max_overlap,\"'=1+2,\"\"a\"\".mean_overlap\",");
    CONTAINS(rows, "\n0,0,5,33.1087"); // 9.81 * 3.375

    REFUSED(try_csv(text, ""), SILT_ERROR_INPUT, "choose one with the source's `group` key");
    REFUSED(try_csv(text, ", group: q"), SILT_ERROR_INPUT, "has no group 'q'");
    OK(try_csv(text, ", group: '=1+2,\"a\"'"));
    REQUIRE(stats().count == 2);
}

TEST(files, csv_as_people_save_it_reads_the_same) {
    static const char *const forms[] = {
        "x,y,vx\n0.25,0.5,-1.5\n0.75,0.5,2\n",
        "\xEF\xBB\xBF\"VX\", \"Y\" ,X\r\n\r\n-1.5, .5 ,2.5e-1\r\n,,\r\n+2,\"0.5\",0.75",
        "My particles\nx;y;vx\n0,25;0,5;-1,5\n0,75;0,5;2\n",
        "x\ty\tvx\tnote\r0.25\t0.5\t-1.5\t\"two\nlines\"\r0.75\t0.5\t2\t\r",
    };
    for (size_t i = 0; i < SILT_COUNT(forms); i++) {
        OK(try_csv(forms[i], ""));
        particles p = read_particles();
        REQUIRE(p.count == 2 && p.id[1] == 1 && p.x[0][0] == 0.25F && p.x[1][1] == 0.5F);
        REQUIRE(p.v[0][0] == -1.5F && p.v[1][0] == 2 && p.radius[0] == 0.01F);
    }
    CONTAINS(fx.warnings, "has no 'note', so that column is ignored");
    OK(try_csv(forms[0], ", velocity: [0, 3]"));
    REQUIRE(read_particles().v[0][0] == 0 && read_particles().v[0][1] == 3);
}

TEST(files, bad_csv_is_refused_with_line_and_cause) {
    static const char *const cases[][2] = {
        {"", "no header row"},
        {"0.1,0.2\n", "no header row"},
        {"x,y,X\n", "p.csv:1: there are two columns 'X'"},
        {"x,y\n0.1,0.2\n0.3\n", "p.csv:3: the row has 1 cells"},
        {"x,y\n0,1,0,2\n", "the row has 4 cells"},
        {"x,y\n0.1,nan\n", "p.csv:2: y: expected a finite number, not 'nan'"},
        {"x,y\n0.1,1e99\n", "finite"},
        {"x,y\n0.1,\n", "not ''"},
        {"x,y\n0.1,\"0.2\n", "never closed"},
        {"x;y\n0.5;1,234\n", "ambiguous"},
        {"x,y,z\n0.1,0.2,0.3\n", "the scene is 2D"},
        {"x,y,radius\n0.1,0.2,0\n", "positive"},
        {"x,y,id\n0.1,0.2,1.5\n", "whole number"},
        {"x,y,id\n0.1,0.2,5\n0.3,0.2,5\n", "two particles with id 5"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_csv(cases[i][0], ""), SILT_ERROR_INPUT, cases[i][1]);
    }
}

TEST(files, a_pattern_is_never_a_format_string) {
    char path[SILT_PATH_MAX];
    OK(silt_frame_path("100%%/p_%04d.csv", 12, path, &fx.error));
    REQUIRE(strcmp(path, "100%/p_0012.csv") == 0);
    static const char *const refused[] = {"p.csv", "%s.csv", "%d%n", "%d_%d.csv", "%d%", "%999d"};
    for (size_t i = 0; i < SILT_COUNT(refused); i++) {
        REFUSED(silt_frame_path(refused[i], 1, path, &fx.error), SILT_ERROR_INPUT, "exactly one");
    }
}
