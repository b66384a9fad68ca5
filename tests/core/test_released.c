// Whatever was written or stored with a release works with this silt. See tests/released.
#include "tests/support/command.h"

#include <ctype.h>
#include <glob.h>

static void copy_files(void) {
    RUN(0, "cp", "-r", repository_path("tests/released"), "-T", ".");
}

BACKEND_TEST(released, a_program_and_a_plugin_run_and_a_checkpoint_opens_whole) {
    skip_optimiser();
    copy_files();
    RUN(0, build_path("tests/program"), fx.target == TARGET_COMPUTE ? "compute" : "fragment",
        build_path("tests/kept.so"));
    REQUIRE(same_files("opened.csv", "frame_5.csv"));
}

TEST(released, a_command_line_goes_on_from_the_checkpoint) {
    skip_optimiser();
    copy_files();
    SILT(0, "record", "scene.yaml", "-o", "out", "--resume", "frame_5.silt", "--frames", "6:7",
         "--size", "32x24", "--export", "p_%d.csv", "--stats", "s.csv", "--set", "supersample=1",
         "--quiet");
    CHECK(strcmp(output, "silt: warning: group 'water' goes on with the scene's unmixing, which is "
                         "not what it was (1)\n") == 0, // its default is now 0
          "%s", output);
    REQUIRE(exists("out/frame_0007.png"));
    CONTAINS(text_of("s.csv"), "frame,time,count,energy,kinetic_energy,potential_energy,momentum_x,"
                               "momentum_y,momentum_z,max_speed,substeps,");
    CONTAINS(text_of("s.csv"), "\n7,0.035,");
    CONTAINS(text_of("p_7.csv"), "\nballs,3,0.28"); // from 0.25, at 1 m/s
}

// With today's solvers, and with those that were released with it.
SLOW_TEST(released, the_checkpoint_of_0_2_opens_whole_and_goes_on) {
    skip_optimiser();
    RUN(0, "cp", "-r", repository_path("tests/released/0.2.0"), "-T", ".");
    for (int kept = 0; kept < 2; kept++) {
        SILT(0, "record", "scene.yaml", "-o", "out", "--force", "--resume", "frame_3.silt",
             "--frames", "3:4", "--export", "p_%d.csv", "--quiet", "--backend",
             fx.target == TARGET_COMPUTE ? "compute" : "fragment", "--plugin-path",
             build_path(kept ? "tests/0.2.0" : "plugins"));
        CHECK(output[0] == '\0' && exists("out/frame_0004.png"), "%s", output);
        REQUIRE(same_files("p_3.csv", "frame_3.csv"));
        CONTAINS(text_of("p_4.csv"), "\nfoam,");
    }
}

// Without comments, and with no white space but one blank between words.
static char *code_of(const char *path) {
    char *text = read_whole_file(path, NULL);
    CHECK(text, "%s is gone", path);
    char *end = text;
    bool gap = false;
    for (const char *at = text; *at;) {
        bool comment = at[0] == '/' && at[1] == '/';
        if (comment || isspace((unsigned char)*at)) {
            at += comment ? strcspn(at, "\n") : 1;
            gap = true;
            continue;
        }
        if (gap && end > text && isalnum((unsigned char)end[-1]) && isalpha((unsigned char)*at)) {
            *end++ = ' ';
        }
        *end++ = *at++;
        gap = false;
    }
    *end = '\0';
    return text;
}

// Returns how many pieces there are from `start` up to `stop`.
static int check_kept(const char *released, const char *today, const char *start,
                      const char *stop) {
    int count = 0;
    for (const char *at = strstr(released, start); at; at = strstr(at + 1, start)) {
        size_t length = strcspn(at, stop);
        if (!memchr(at, '#', length) && (stop[0] != '}' || at[strcspn(at, "{;")] == '{')) {
            CHECK(memmem(today, strlen(today), at, length), "this has changed: %.*s", (int)length,
                  at);
            count++;
        }
    }
    return count;
}

TEST(released, functions_stay_and_structs_and_enums_grow_only_at_the_end) {
    glob_t headers;
    REQUIRE(glob("tests/released/include/silt/*.h", 0, NULL, &headers) == 0 &&
            glob("tests/released/*/include/silt/*.h", GLOB_APPEND, NULL, &headers) == 0);
    int functions = 0;
    int types = 0;
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        const char *released = code_of(headers.gl_pathv[i]);
        const char *today = code_of(build_path(strstr(headers.gl_pathv[i], "include/")));
        functions += check_kept(released, today, "SILT_API ", ";");
        types += check_kept(released, today, "struct silt_", "}") +
                 check_kept(released, today, "enum", "}");
    }
    globfree(&headers);
    CHECK(functions > 250 && types > 100, "%d functions and %d types", functions, types);
}

TEST(released, a_statically_linked_program_gives_the_commands_bits) {
    copy_files();
    RUN(0, build_path("tests/linked"), "scene.yaml", "2", "linked.csv");
    SILT(0, "run", "scene.yaml", "--frames", "2:2", "--export", "p_%d.csv");
    REQUIRE(same_files("linked.csv", "p_2.csv"));
}
