// Checkpoints, and runs that are split, stopped or killed.
#include "tests/support/command.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const scenery =
    "domain: {max: [0.5, 1], walls: [open, closed]}\nforces: [{type: turbulence, strength: 3, "
    "size: 0.1}]\n"
    "colliders: [{shape: box, size: [0.1, 0.05], position: [0.2, 0.14], mass: 2},"
    "{shape: circle, radius: 0.03, keyframes: [{time: 0, position: [0.45, 0.04]}, {time: 0.05, "
    "position: [0.35, 0.04]}]},"
    "{shape: box, size: [0.04, 0.1], position: [0.05, 0.05], spin: 200}]";

static const char *scene_for(const char *solver, const char *around) {
    return test_format("dimensions: 2\n%s\ngroups:\n  a: {solver: %s, touches: b, sources: [%s, "
                       "{emit: cone, position: [0.3, 0.3], "
                       "speed: [1, 2], rate: 333, lifetime: [0.02, 0.1]}]}\n"
                       "  b: {solver: vfx, sources: [{emit: point, position: [0.3, 0.15], speed: "
                       "2, rate: 900, lifetime: 0.03}]}",
                       around, solver,
                       strcmp(solver, "verlet") == 0
                           ? "{generate: trees, depth: 4, height: 0.3, position: [0.3, 0]}"
                           : "{fill: box, max: [0.5, 0.1], speed: 0.3}");
}

static void save(const char *name) {
    OK(silt_checkpoint_write(fx.world, scratch_path(name), &fx.error));
}

static bool resume(const char *name) {
    return silt_checkpoint_read(fx.world, scratch_path(name), NULL, NULL, &fx.error);
}

// The checkpoint has everything, so two that are the same are of the same world.
static void check_resumes(const char *scene) {
    load_scene(scene);
    step(4, 0.01);
    save("middle");
    step(6, 0.01);
    save("unbroken");
    OK(silt_export(fx.world, scratch_path("unbroken.csv"), &fx.error));
    load_scene(scene);
    OK(resume("middle"));
    step(6, 0.01);
    save("resumed");
    OK(silt_export(fx.world, scratch_path("resumed.csv"), &fx.error));
    CHECK(same_files("unbroken.csv", "resumed.csv") && same_files("unbroken", "resumed") &&
              !same_files("unbroken", "middle"),
          "%s", scene);
}

#define RESUMES(KIND, solver)                                                                      \
    KIND(resume, solver##_goes_on_bit_for_bit) {                                                   \
        check_resumes(scene_for(#solver, scenery));                                                \
    }

RESUMES(SLOW_TEST, elastic)
RESUMES(BACKEND_TEST, pbd)
RESUMES(SLOW_TEST, sph)
RESUMES(SLOW_TEST, flip)
RESUMES(SLOW_TEST, verlet)
RESUMES(BACKEND_TEST, vfx)

VALIDATION_TEST(resume, so_does_cloth_that_tears_and_is_let_go) {
    check_resumes(
        "colliders: {hand: {shape: sphere, radius: 0.1, position: [0.5, 0.35, 0.5], "
        "velocity: [0, 3, 0]}}\nforces: [{type: wind, velocity: [3, 0, 0], gusts: 0.5}]\n"
        "groups: {a: {solver: cloth, radius: 0.02, params: {tear_strain: 0.1}, sources: ["
        "{generate: sheet, size: 0.6, position: [0.5, 0.5, 0.5]}, {generate: rope, "
        "from: [0.1, 0.55, 0.5], to: [0.9, 0.55, 0.5]}], pins: [{min: [0, 0, 0], "
        "max: [0.2, 1, 1], release: 0.07}, {min: [0.8, 0, 0], max: [1, 1, 1], follow: hand}]}}");
}

RESUMES(VALIDATION_TEST, soft)

VALIDATION_TEST(resume, so_does_foam) {
    check_resumes(
        test_format("dimensions: 2\n%s\ngroups: {foam: {solver: foam, follows: a}, "
                    "a: {solver: flip, sources: [{fill: box, max: [0.5, 0.2], speed: 2}]}}",
                    scenery));
    REQUIRE(stats().count > 20);
}

TEST(resume, so_do_the_plugins_and_scenes_that_stand_still) {
    static const char *const solvers[] = {"dfsph", "mpm", "boids", "nbody"};
    for (size_t i = 0; i < SILT_COUNT(solvers); i++) {
        check_resumes(scene_for(solvers[i], scenery));
    }
    check_resumes("dimensions: 2\ngroups: {a: {solver: dfsph, radius: 0.005, sources: [{fill: box, "
                  "max: [0.1, 0.1]}]}}"); // whose iterations follow its compression
    check_resumes(
        "groups: {a: {solver: pbd, radius: 0.05, sources: [{fill: box, count: 300, speed: 2}]}}");
    check_resumes("colliders: [{shape: mesh, model: bumpy_ball, triangles: 200, solid: true, "
                  "measure: true, scale: 0.3}]\n"
                  "groups: {a: {solver: vfx, sources: [{fill: box, count: 300, speed: 9}]}}");
}

// A file names the backend that wrote it, so only one that has come back can equal the first.
TEST(resume, a_checkpoint_from_one_backend_opens_on_the_other) {
    const char *scene = "dimensions: 2\ngroups: {a: {solver: pbd, sources: [{fill: box, max: [1, "
                        "0.1], speed: 1}]}}";
    static const char *const files[] = {"first", "other", "back"};
    particles ends[3];
    for (int k = 0; k < 3; k++) {
        use_backend(k == 1 ? SILT_BACKEND_FRAGMENT : SILT_BACKEND_COMPUTE);
        load_scene(scene);
        if (k == 0) {
            step(5, 0.01);
        } else {
            OK(resume(files[k - 1]));
        }
        save(files[k]);
        step(1, 0.01);
        ends[k] = read_particles();
    }
    REQUIRE(same_files("first", "back") && ends[1].count == 250);
    for (uint32_t i = 0; i < 250; i++) {
        NEAR(ends[0].x[i][1], ends[1].x[i][1], 1e-4);
    }
}

TEST(resume, damage_and_other_scenes_are_refused_and_change_nothing) {
    load_scene("groups: {a: {solver: vfx, sources: [{fill: box, count: 9}]}}");
    step(1, 0.01);
    save("good");
    static const char *const others[][2] = {
        {"groups: {b: {solver: vfx}}", "the group 'a' (vfx) where the scene has 'b' (vfx)"},
        {"groups: {a: {solver: elastic}}", "where the scene has 'a' (elastic)"},
        {"groups: {a: {solver: vfx}, b: {solver: vfx}}", "1 groups, and the scene has 2"},
        {"dimensions: 2\ngroups: {a: {solver: vfx}}", "3 dimensions"},
        {"colliders: [{shape: box}]\ngroups: {a: {solver: vfx}}", "0 colliders"},
        {"groups: {a: {solver: vfx, sources: [{emit: point, rate: 1}]}}", "0 emitters in group a"},
        {"groups: {a: {solver: vfx, sources: [{fill: box, count: 8}]}}", "began with 9 particles"}};
    for (size_t i = 0; i < SILT_COUNT(others); i++) {
        load_scene(others[i][0]);
        REFUSED(resume("good"), SILT_ERROR_INPUT, others[i][1]);
        REQUIRE(silt_world_frame(fx.world) == 0);
    }
    load_scene("groups: {a: {solver: vfx, sources: [{fill: box, count: 9}]}}");
    size_t size = 0;
    char *data = read_whole_file(scratch_path("good"), &size);
    for (size_t at = 0; at < size; at += 7) {
        write_bytes("bad", data, at);
        REFUSED(resume("bad"), SILT_ERROR_INPUT, at < 16 ? "not a checkpoint" : "cut short");
        REFUSED(
            silt_world_restore(fx.world, data + 32, at < size - 32 ? at : 0, NULL, NULL, &fx.error),
            SILT_ERROR_INPUT, "damaged");
        data[at] ^= 4;
        write_bytes("bad", data, size);
        REFUSED(resume("bad"), SILT_ERROR_INPUT, "cannot resume from");
        data[at] ^= 4;
    }
    data[32] = 99;
    REFUSED(silt_world_restore(fx.world, data + 32, size - 32, NULL, NULL, &fx.error),
            SILT_ERROR_INPUT, "format 99");
    REFUSED(resume("missing"), SILT_ERROR_INPUT, "No such file");
    REQUIRE(silt_world_frame(fx.world) == 0 && stats().max_speed == 0);
}

static void record_whole_shot(const char *frames) {
    write_scratch(
        "s.yaml",
        test_format(
            "dimensions: 2\nsize: [64, 64]\nframes: %s\ngroups: {a: {solver: vfx, style: {color: "
            "speed}, "
            "sources: [{emit: point, position: [0.5, 0.5], speed: 1, rate: 300, lifetime: 0.5}]}}",
            frames));
    SILT(0, "record", "s.yaml", "-o", "whole", "--stats", "whole.csv");
}

// Returns how many there are.
static size_t check_frames_in(const char *directory) {
    glob_t found;
    int status = glob(scratch_path(test_format("%s/*.png", directory)), 0, NULL, &found);
    size_t count = status == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        const char *name = strrchr(found.gl_pathv[i], '/');
        CHECK(same_files(test_format("whole%s", name), test_format("%s%s", directory, name)),
              "%s differs", found.gl_pathv[i]);
    }
    globfree(&found);
    return count;
}

TEST(resume, parts_of_a_shot_have_the_bytes_of_the_whole) {
    record_whole_shot("12");
    SILT(0, "record", "s.yaml", "-o", "a", "--frames", "4:6");
    REQUIRE(check_frames_in("a") == 3);
    write_bytes("a/frame_0005.png", text_of("a/frame_0005.png"), 60);
    RUN(0, "touch", "-d", "2001-01-01", "a/frame_0004.png");
    SILT(2, "record", "s.yaml", "-o", "a", "--skip-existing", "--size", "32x32");
    SILT(0, "record", "s.yaml", "-o", "a", "--skip-existing");
    RUN(0, "find", "a", "-type", "f", "-mtime", "+9");
    REQUIRE(check_frames_in("a") == 12 && strcmp(output, "a/frame_0004.png\n") == 0);

    SILT(0, "record", "s.yaml", "-o", "b", "--frames", "7", "--stats", "b.csv", "--checkpoint",
         "c%d", "--checkpoint-every", "4");
    REQUIRE(exists("c4") && exists("c6") && !exists("c0"));
    SILT(0, "record", "s.yaml", "-o", "b", "--stats", "b.csv", "--resume", "c4", "--force");
    REQUIRE(check_frames_in("b") == 12 && same_files("b.csv", "whole.csv"));
    SILT(0, "record", "s.yaml", "-o", "large", "--resume", "c6", "--frames", "6:7", "--size",
         "99x99", "--set", "camera.span=2", "--set", "groups.a.style.color=age", "--set",
         "groups.a.params.friction=0.77");
    CONTAINS(output, "goes on with the scene's friction");
    SILT(2, "run", "s.yaml", "--resume", "c6", "--frames", "5:9");
    CONTAINS(output, "cannot go back to frame 5");
    SILT(2, "run", "s.yaml", "--resume", "c6", "--fps", "30");
    CONTAINS(output, "made at 60 frames a second");
    SILT(2, "run", "s.yaml", "--checkpoint", "whole.csv");
    SILT(2, "run", "s.yaml", "--checkpoint-every", "3");
}

TEST(resume, start_values_that_the_scene_has_changed_are_warned_of) {
    write_scratch("s.yaml",
                  "dimensions: 2\nframes: 3\ncolliders: {crate: {shape: box, size: [0.1, 0.1], "
                  "position: [0.5, 0.8], mass: 1}}\ngroups: {a: {solver: vfx, sources: [{fill: "
                  "box, max: [0.5, 0.5], count: 9}]}}");
    SILT(0, "run", "s.yaml", "--frames", "2", "--checkpoint", "c");
    SILT(0, "run", "s.yaml", "--resume", "c", "--quiet", "--set", "gravity=[0, 1]");
    CHECK(output[0] == '\0', "%s", output);
    static const char *const changes[][2] = {
        {"groups.a.sources.0.velocity=[1, 0]", "not the scene's new velocity\n"},
        {"groups.a.sources.0.max=[0.6, 0.5]", "not the scene's new position\n"},
        {"groups.a.mass=7", "not the scene's new mass\n"},
        {"groups.a.sources.0.lifetime=7", "not the scene's new lifetime\n"},
        {"colliders.crate.velocity=[1, 0]", "'crate' goes on from where it was"},
        {"seed=7", "the seed that it began with"}};
    for (size_t i = 0; i < SILT_COUNT(changes); i++) {
        SILT(0, "run", "s.yaml", "--resume", "c", "--set", changes[i][0], "--checkpoint", "later");
        CONTAINS(output, changes[i][1]);
    }
    SILT(0, "run", "s.yaml", "--resume", "later", "--quiet");
    CHECK(output[0] == '\0', "%s", output);
}

TEST(resume, same_renderer_refuses_another_backend_but_not_a_checkpoint_of_version_1) {
    write_scratch("s.yaml",
                  "frames: 3\ngroups: {a: {solver: vfx, sources: [{fill: box, count: 9}]}}");
    SILT(0, "run", "s.yaml", "--frames", "2", "--checkpoint", "c", "--backend", "compute");
    REQUIRE(text_of("c")[32] > 1);
    SILT(0, "run", "s.yaml", "--resume", "c", "--same-renderer", "--backend", "compute");
    SILT(0, "run", "s.yaml", "--resume", "c", "--backend", "fragment");
    SILT(1, "record", "s.yaml", "-o", "out", "--resume", "c", "--same-renderer", "--backend",
         "fragment");
    CONTAINS(output, "fragment backend, which gives other bits");
    REQUIRE(!exists("out"));
    SILT(2, "run", "s.yaml", "--same-renderer");
    CONTAINS(output, "--same-renderer needs --resume");

    RUN(0, "cp", "-r", repository_path("tests/released"), "old");
    REQUIRE(text_of("old/frame_5.silt")[32] == 1);
    SILT(0, "run", "old/scene.yaml", "--resume", "old/frame_5.silt", "--frames", "5:5",
         "--same-renderer", "--quiet", "--plugin-path", build_path("tests"), "--set",
         "groups.water.params.unmixing=1");
    CHECK(output[0] == '\0', "%s", output);
}

// Each run is stopped a random while after its first new frame.
TEST(resume, a_run_that_is_killed_again_and_again_loses_nothing) {
    record_whole_shot("600");
    static const int signals[] = {SIGKILL, SIGINT, SIGKILL, SIGTERM, SIGKILL, SIGKILL};
    size_t done = 0;
    for (size_t k = 0; k < SILT_COUNT(signals) && done < 500; k++) {
        pid_t child = START("log", build_path("silt"), "record", "s.yaml", "-o", "out",
                            "--skip-existing", "--checkpoint", "c", "--checkpoint-every", "5",
                            exists("c") ? "--resume=c" : "--quiet");
        while (!exists(test_format("out/frame_%04zu.png", done + 2))) {
            CHECK(waitpid(child, NULL, WNOHANG) == 0, "%s", text_of("log"));
            usleep(1000);
        }
        usleep((useconds_t)test_random(0, 20000));
        kill(child, signals[k]);
        int status = finish_program(child);
        done = check_frames_in("out");
        if (signals[k] != SIGKILL && status != 0) {
            REQUIRE(status == 1);
            CONTAINS(text_of("log"),
                     test_format("stopped after frame %zu; go on with --resume c", done - 1));
        }
    }
    SILT(0, "record", "s.yaml", "-o", "out", "--skip-existing", "--resume", "c");
    REQUIRE(check_frames_in("out") == 600);
}

TEST(resume, a_full_disk_or_a_closed_folder_stops_the_run_and_leaves_no_part_of_a_file) {
    record_whole_shot("30");
    RUN(1, "sh", "-c",
        "ulimit -f 2; MESA_SHADER_CACHE_DISABLE=true exec \"$0\" record s.yaml -o out",
        build_path("silt"));
    CONTAINS(output, "cannot write out/frame_00");
    CONTAINS(output, "File too large");
    size_t count = check_frames_in("out");
    RUN(0, "find", "out", "-name", ".*");
    REQUIRE(count > 0 && count < 30 && output[0] == '\0');
    SILT(1, "run", "s.yaml", "--frames", "99999999", "--checkpoint", "/proc/nowhere/c");
    CONTAINS(output, "cannot write /proc/nowhere/c");
}

static long peak_kib(const char *frames) {
    pid_t child = START("log", build_path("silt"), "record", "s.yaml", "-o", "long", "--force",
                        "--frames", frames, "--export", "long/%d.ply");
    struct rusage used;
    int status = 0;
    CHECK(wait4(child, &status, 0, &used) == child && status == 0, "%s", text_of("log"));
    return used.ru_maxrss;
}

TEST(resume, memory_stays_flat_over_2000_frames) {
    setenv("ASAN_OPTIONS", "quarantine_size_mb=0:intercept_tls_get_addr=0", 1);
    record_whole_shot("100"); // which fills the shader cache
    long early = peak_kib("200");
    long late = peak_kib("2000");
    report("at most %ld KiB in 200 frames, and %ld in 2,000", early, late);
    REQUIRE(late < early + 4096);
}
