// The `silt` command, run as a user would.
#include "tests/support/command.h"

#include <glob.h>

#include <stb/stb_image.h>
#include <stdlib.h>

#include <unistd.h>

// One red disc that crosses the picture at 10 pixels a frame.
static void write_scene(void) {
    write_scratch("s.yaml", "dimensions: 2\ngravity: [0, 0]\nsize: [100, 100]\nfps: 10\nframes: 6\n"
                            "background: '#000040'\ngroups: {a: {solver: elastic, radius: 0.05, "
                            "style: {color: '#ff0000'}, sources: [{fill: box, min: [0.1, 0.7], "
                            "max: [0.2, 0.8], velocity: [1, 0]}]}}");
}

static void check_frame(const char *directory, int frame) {
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load(scratch_path(test_format("%s/frame_%04d.png", directory, frame)),
                                &width, &height, NULL, 3);
    REQUIRE(pixels && width == 100 && height == 100);
    const uint8_t(*rows)[100][3] = (const uint8_t(*)[100][3])pixels;
    REQUIRE(rows[25][15 + 10 * frame][0] > 150 && rows[25][15 + 10 * frame][2] < 64);
    REQUIRE(rows[25][5 + 10 * frame][0] == 0 && rows[75][15][2] == 64);
    stbi_image_free(pixels);
}

GPU_TEST(command, record_writes_each_frame_at_its_time) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "new/shot", "--backend", "auto", "--gl-debug", "--export",
         "p/%d.csv", "--stats", "s.csv");
    CONTAINS(output, " left");
    for (int frame = 0; frame < 6; frame++) {
        check_frame("new/shot", frame);
    }
    REQUIRE(!exists("new/shot/frame_0006.png") && exists("p/5.csv") && !exists("p/6.csv"));
    CONTAINS(read_whole_file(scratch_path("s.csv"), NULL), "\n5,0.5,1,3.92699"); // m v^2 / 2
    if (strstr(output, "llvmpipe")) {
        REQUIRE((strstr(output, "falling back") != NULL) == (fx.target >= TARGET_FRAGMENT));
        CONTAINS(output, fx.target == TARGET_COMPUTE ? "(compute backend" : "(fragment backend");
    }
}

TEST(command, frames_are_replaced_only_with_force) {
    write_scene();
    SILT(0, "record", "s.yaml", "-o", "out", "--frames", "3:4");
    REQUIRE(!exists("out/frame_0002.png") && !exists("out/frame_0005.png"));
    SILT(2, "record", "s.yaml", "-o", "out", "--fps=20");
    CONTAINS(output, "frame_0003.png exists; add --force");
    REQUIRE(!exists("out/frame_0000.png"));
    check_frame("out", 3);
    SILT(0, "record", "s.yaml", "-o", "out", "--force", "--quiet");
    REQUIRE(output[0] == '\0');
    check_frame("out", 0);
}

TEST(command, bad_usage_exits_2_and_touches_nothing) {
    write_scene();
    static const char *const cases[][3] = {
        {"--frames", "0", "--frames expects"},
        {"--frames", "5:2", "--frames expects"},
        {"--size", "100", "--size expects WxH"},
        {"--size", "99999x5", "size.0"},
        {"--fps", "-1", "fps: expected"},
        {"--backend", "vulkan", "auto|compute|fragment"},
        {"--device", "99", "no device 99"},
        {"--set", "groups.a.params.restitution=7", "from 0 to 1"},
        {"--set", "groups.a.solver=none", "no solver 'none'"},
        {"--export", "p.csv", "exactly one %d"},
        {"--set", "groups.b.radius=1", "no such group (its first is 'a')"},
        {"--export", "%d.xyz", "must end in .csv"},
        {"--stats", "s.yaml", "would overwrite the scene"},
        {"--plugin-path", "nowhere", "not a readable directory"},
        {"--count", "5", "bench.count"},
        {"--json", "--quiet", "record has no option --json"},
        {"--seed", "--quiet", "--seed needs S"},
        {"other.yaml", "--quiet", "did not expect"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        SILT(2, "record", "s.yaml", "-o", "out", "--stats", "s.csv", cases[i][0], cases[i][1]);
        CONTAINS(output, cases[i][2]);
    }
    SILT(2, "record", "s.yaml");
    SILT(2, "run", "missing.yaml");
    SILT(2, "run");
    SILT(2, "dance");
    REQUIRE(!exists("out") && !exists("s.csv"));
}

TEST(command, two_dashes_end_the_options) {
    write_scene();
    RUN(0, "mv", "s.yaml", "./--help");
    SILT(0, "record", "-o", "out", "--frames", "1", "--", "--help");
    check_frame("out", 0);
    SILT(2, "run", "--", "--help", "--quiet");
    CONTAINS(output, "did not expect '--quiet'");
    SILT(2, "run", "--stats", "--", "--help");
    CONTAINS(output, "--stats needs FILE.csv");
}

TEST(command, no_output_overwrites_an_input) {
    const char *start = "x,y,z\n0.5,0.5,0.5\n";
    write_scratch("p3.csv", start);
    write_scratch("s.yaml", "groups: {a: {solver: elastic, sources: [{file: p3.csv}]}}");
    SILT(2, "run", "s.yaml", "--export", "./p%d.csv");
    CONTAINS(output, "--export would overwrite a file that the scene reads");
    SILT(2, "run", "s.yaml", "--stats", "p3.csv");
    SILT(2, "record", "s.yaml", "-o", "p3.csv", "--force");
    CONTAINS(output, "is a file");
    REQUIRE(!exists("p0.csv") && strcmp(read_whole_file(scratch_path("p3.csv"), NULL), start) == 0);
}

TEST(command, an_output_is_what_its_name_says_or_is_refused) {
    write_scene();
    SILT(2, "record", "s.yaml", "-o", "shot.exr");
    SILT(2, "record", "s.yaml", "-o", "shot.png");
    CONTAINS(output, "-o takes a directory");
    REQUIRE(!exists("shot.exr") && !exists("shot.png"));
    SILT(0, "record", "s.yaml", "-o", "one/frame_0004.png", "--frames", "4:4", "--backend",
         "Fragment");
    check_frame("one", 4);
    SILT(2, "record", "s.yaml", "-o", "one", "--skip-existing", "--transparent");
    CONTAINS(output, "is 100x100 and opaque");

    write_scratch("notes.csv", "a year of measurements\n");
    SILT(2, "run", "s.yaml", "--stats", "notes.csv");
    CONTAINS(text_of("notes.csv"), "a year");
    SILT(0, "run", "s.yaml", "--stats", "notes.csv", "--force");
    SILT(0, "run", "s.yaml", "--stats", "notes.csv");
}

TEST(command, failures_while_running_exit_1) {
    write_scene();
    SILT(1, "record", "s.yaml", "-o", "s.yaml/out");
    CONTAINS(output, "cannot write s.yaml/out/frame_0000.png: Not a directory");
    SILT(1, "run", "s.yaml", "--stats", "/dev/full");
    CONTAINS(output, "No space left");
    SILT(1, "run", "s.yaml", "--set", "groups.a.sources.0.velocity=[1e9, 0]");
    CONTAINS(output, "the limit is 100000");
}

TEST(command, an_old_machine_is_told_what_it_has_and_needs) {
    SILT(0, "info");
    CONTAINS(output, "compute, because the device has OpenGL 4.3");
    if (!strstr(output, "device 0 (chosen): llvmpipe")) {
        cr_skip_test("only Mesa can pretend to be old");
    }
    write_scene();
    setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
    SILT(1, "run", "s.yaml", "--backend", "compute");
    CONTAINS(output, "the compute backend needs OpenGL 4.3, but this machine has OpenGL 3.3");
    setenv("MESA_GL_VERSION_OVERRIDE", "2.1", 1);
    setenv("MESA_GLES_VERSION_OVERRIDE", "2.0", 1);
    SILT(1, "run", "s.yaml");
    CONTAINS(output, "needs OpenGL 3.3, or OpenGL ES 3.0");
    CONTAINS(output, "has OpenGL 2.1");
    CONTAINS(output, "OpenGL ES 2.0");
    SILT(1, "info");
}

TEST(command, plugins_load_by_search_path_and_by_allowed_path) {
    const char *scene = repository_path("plugins/template/scene.yaml");
    SILT(2, "run", scene, "--frames", "2");
    SILT(0, "run", scene, "--frames", "2", "--plugin-path", build_path("plugins"));
    SILT(0, "solvers", "--plugin-path", build_path("plugins"));
    CONTAINS(output, "elastic ");
    CONTAINS(output, "template ");
    SILT(0, "solvers", "elastic");
    CONTAINS(output, "restitution      0.8      0 to 1");

    write_scratch("p.yaml",
                  test_format("groups: {a: {solver: '%s', sources: [{fill: box, count: 9}]}}",
                              build_path("plugins/template.so")));
    SILT(2, "run", "p.yaml", "--frames", "2");
    SILT(0, "run", "p.yaml", "--frames", "2", "--allow-plugin");
}

#define BRIEFLY                                                                                    \
    "--json", "--count", "800", "--set", "bench.warmup=0", "--set", "bench.frames=1", "--set",     \
        "bench.pictures=false", "--set", "bench.limits={}"

// With no scene, it runs every one.
TEST(command, bench_runs_both_backends_and_checks_the_state) {
    if (validating()) {
        SILT(0, "bench", BRIEFLY);
        CONTAINS(output, "{\"scene\": \"writhe\", \"backend\": \"fragment\"");
    }
    SILT(0, "bench", repository_path("examples/bench/gas.yaml"), BRIEFLY);
    CONTAINS(output, "[{\"scene\": \"gas\", \"backend\": \"compute\"");
    CONTAINS(output, "{\"scene\": \"gas\", \"backend\": \"fragment\"");
    CONTAINS(output, "\"particles\": 800, \"steps\": 20,");
    SILT(0, "bench", repository_path("examples/bench/gas.yaml"), "--count", "100", "--backend",
         "compute");
    CONTAINS(output, "ms with stock stb_image_write");
    SILT(1, "bench", repository_path("examples/bench/gas.yaml"), "--count", "800", "--set",
         "bench.frames=1", "--set", "groups.gas.params.restitution=0.5");
    CONTAINS(output, "the energy changed");
}

TEST(command, the_examples_record_without_warnings) {
    skip_optimiser();
    glob_t examples;
    REQUIRE(glob("examples/*.yaml", 0, NULL, &examples) == 0 &&
            glob("plugins/*/scene.yaml", GLOB_APPEND, NULL, &examples) == 0 &&
            examples.gl_pathc >= 13);
    for (size_t i = 0; i < examples.gl_pathc; i++) {
        SILT(0, "record", repository_path(examples.gl_pathv[i]), "-o", "out", "--force", "--quiet",
             "--frames", "2", "--fps", "2000", "--size", "160x90", "--gl-debug", "--plugin-path",
             build_path("plugins"));
        CHECK(output[0] == '\0' && exists("out/frame_0001.png"), "%s", output);
    }
    globfree(&examples);
}

TEST(command, view_without_a_display_points_to_record) {
    write_scene();
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    SILT(1, "view", "s.yaml");
    CONTAINS(output, "silt record");
}

// Xvfb keeps its screen in a file, from which the last picture is copied while the window is up.
GPU_TEST(command, view_shows_the_scene_in_a_window) {
    write_scene();
    excuse_mesas_leaks();
    const char *script = "\"$0\" view s.yaml --gl-debug --backend $1 --frames 30 & "
                         "while kill -0 $! 2>/dev/null; do "
                         "od -An -v -tx4 Xvfb_screen0 | grep -q '00f[0-9a-f]0[0-9a-f]0' && "
                         "echo a red pixel && break; sleep 0.1; done; wait $!";
    RUN(0, "xvfb-run", "-n", test_format("%d", 100 + getpid() % 20000), "-s",
        "-screen 0 200x200x24 -fbdir .", "sh", "-c", script, build_path("silt"),
        fx.target == TARGET_FRAGMENT ? "fragment" : "auto");
    CONTAINS(output, "a red pixel");
}
