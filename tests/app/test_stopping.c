// Progress within a frame, and stopping there.
#include "tests/support/command.h"

#include <signal.h>
#include <stdlib.h>

// A bullet is born in the frame after `whole`, which then takes tens of thousands of substeps.
static void write_scene(const char *solver, int whole) {
    write_scratch(
        "s.yaml",
        test_format(
            "dimensions: 2\nsize: [64, 64]\nfps: 100\ncolliders: [{shape: box, size: [0.1, "
            "0.05], position: [0.2, 0.125], mass: 2}]\ngroups: {a: {solver: %s, radius: 0.004, "
            "sources: [{fill: box, max: [1, 0.1], speed: 0.1}, {emit: point, position: [0.5, "
            "0.9], rate: 300, start: %g, speed: 10000}]}}",
            solver, 0.01 * whole + 0.005));
}

static void stop_within_frame(pid_t child, int whole, int number) {
    await_file(child, "log", test_format("frame %d of 120 and ", whole + 1));
    kill(child, number);
    CHECK(finish_program(child) == 1, "%s", text_of("log"));
    CONTAINS(text_of("log"), test_format("stopped after frame %d", whole));
}

SLOW_TEST(stopping, a_long_frame_is_given_up_and_the_last_whole_one_is_kept) {
    for (int whole = 0; whole <= 6; whole += 6) {
        write_scene("pbd", whole);
        const char *out = test_format("out%d", whole);
        const char *unbroken = test_format("unbroken%d", whole);
        stop_within_frame(START("log", build_path("silt"), "record", "s.yaml", "-o", out,
                                "--checkpoint", test_format("%s/c%%d", out), "--stats",
                                test_format("%s/s.csv", out)),
                          whole, whole ? SIGTERM : SIGINT);
        CONTAINS(text_of("log"), test_format("go on with --resume %s/c%d\n", out, whole));
        SILT(0, "record", "s.yaml", "-o", unbroken, "--checkpoint",
             test_format("%s/c%%d", unbroken), "--stats", test_format("%s/s.csv", unbroken),
             "--frames", test_format("0:%d", whole));
        RUN(0, "diff", "-r", out, unbroken);
    }
}

// A scheduler signals every process of a job, and so ffmpeg too.
TEST(stopping, a_video_ends_with_the_last_whole_frame) {
    write_scene("pbd", 3);
    pid_t child = START("log", build_path("silt"), "record", "s.yaml", "-o", "v.mp4");
    await_file(child, "log", "% of the next");
    RUN(0, "sh", "-c", "kill $(cat /proc/$0/task/$0/children)", test_format("%d", child));
    stop_within_frame(child, 3, SIGTERM);
    SILT(0, "record", "s.yaml", "-o", "unbroken.mp4", "--frames", "4");
    REQUIRE(same_files("v.mp4", "unbroken.mp4"));
}

static bool stop_at_once(void *user, double share) {
    *(double *)user = share;
    return false;
}

// How soon the callback comes depends on the machine, so frames are tried until it does.
SLOW_TEST(stopping, a_stopped_world_that_is_restored_goes_on_bit_for_bit) {
    static const char *const solvers[] = {"elastic", "pbd", "sph", "dfsph"};
    for (size_t i = 0; i < SILT_COUNT(solvers); i++) {
        write_scene(solvers[i], 1000);
        OK(try_scene_file(scratch_path("s.yaml")));
        step(1, 0.01);
        saved_world saved = save_world();
        step(2, 0.01);
        OK(silt_checkpoint_write(fx.world, scratch_path("unbroken"), &fx.error));

        double share = 0;
        silt_world_watch_progress(fx.world, stop_at_once, &share);
        for (int frame = 0; silt_world_step(fx.world, 0.05, &fx.error); frame++) {
            REQUIRE(frame < 100);
        }
        REQUIRE(fx.error.code == SILT_ERROR_STOPPED && share > 0 && share < 1);
        silt_world_watch_progress(fx.world, NULL, NULL);
        restore_world(saved);
        step(2, 0.01);
        OK(silt_checkpoint_write(fx.world, scratch_path("restored"), &fx.error));
        CHECK(same_files("restored", "unbroken"), "%s", solvers[i]);
    }
}

TEST(stopping, a_benchmark_takes_its_pictures_away) {
    RUN(0, "mkdir", "tmp");
    pid_t child =
        START("log", "env", test_format("TMPDIR=%s", scratch_path("tmp")), build_path("silt"),
              "bench", repository_path("examples/bench/gas.yaml"), "--count", "100");
    RUN(0, "sh", "-c", "until ls tmp/*/0.png; do kill -0 $0 || exit; sleep 0.02; done",
        test_format("%d", child));
    kill(child, SIGINT);
    REQUIRE(finish_program(child) != 0);
    RUN(0, "rmdir", "tmp");
}
