// Runs that write to the same files, one after another or at once.
#include "tests/support/command.h"

#include <signal.h>

static void write_scene(void) {
    write_scratch("s.yaml",
                  "dimensions: 2\nsize: [32, 32]\nfps: 50\nframes: 20\ngroups: {a: {solver: "
                  "vfx, sources: [{emit: point, position: [0.5, 0.5], speed: 1, rate: 300, "
                  "lifetime: 0.5}]}}");
}

static void check_no_hidden_files(void) {
    RUN(0, "find", ".", "-name", ".silt*");
    CHECK(output[0] == '\0', "%s", output);
}

static void check_video(const char *name, int frames) {
    RUN(0, "ffprobe", "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames",
        "-of", "csv", name);
    CONTAINS(output, test_format("stream,%d\n", frames));
}

TEST(sharing, a_resumed_video_or_sheet_never_replaces_its_start_unasked) {
    write_scene();
    static const char *const names[] = {"v.mp4", "v.gif", "v.png"};
    for (size_t i = 0; i < SILT_COUNT(names); i++) {
        const char *name = names[i];
        const char *layout = i == 2 ? "--sheet=5x4" : "--quiet";
        const char *rest = test_format("rest_%s", name);
        SILT(0, "record", "s.yaml", layout, "-o", name, "--frames", "10", "--checkpoint", "c");
        RUN(0, "cp", name, "before");
        for (int force = 0; force < 2; force++) {
            SILT(2, "record", "s.yaml", layout, "-o", name, "--frames", "20", "--resume", "c",
                 force ? "--force" : "--quiet");
            CONTAINS(output, "cannot add to it. Give -o another name for frames 10 to 19");
        }
        SILT(2, "record", "s.yaml", layout, "-o", name, "--frames", "10:19", "--resume", "c");
        CONTAINS(output, "--force to keep those alone and lose what it has now");
        SILT(0, "record", "s.yaml", layout, "-o", name, "--frames", "10", "--resume", "c");
        REQUIRE(same_files(name, "before"));

        SILT(0, "record", "s.yaml", layout, "-o", rest, "--frames", "20", "--resume", "c");
        CONTAINS(output, "will start at frame 10");
        SILT(0, "record", "s.yaml", layout, "-o", name, "--frames", "10:19", "--resume", "c",
             "--force");
        REQUIRE(same_files(name, rest));
        SILT(0, "record", "s.yaml", layout, "-o", name, "--frames", "20", "--force");
        if (i < 2) {
            check_video(rest, 10);
            check_video(name, 20);
        }
    }
}

TEST(sharing, a_run_replaces_only_its_own_rows_of_statistics) {
    write_scene();
    SILT(0, "run", "s.yaml", "--stats", "whole.csv", "--checkpoint", "c%d", "--checkpoint-every",
         "8");
    RUN(0, "cp", "whole.csv", "s.csv");
    SILT(0, "run", "s.yaml", "--stats", "s.csv", "--frames", "5:7");
    SILT(0, "run", "s.yaml", "--stats", "s.csv", "--frames", "12", "--resume", "c8");
    SILT(0, "run", "s.yaml", "--stats", "s.csv", "--frames", "3");
    CONTAINS(output, "s.csv keeps an earlier run's rows after frame 2, up to frame 19");
    REQUIRE(same_files("s.csv", "whole.csv"));

    SILT(0, "run", "s.yaml", "--stats", "s.csv", "--frames", "5:7", "--seed", "9");
    RUN(1, "diff", "s.csv", "whole.csv");
    REQUIRE(strncmp(output, "7,9c7,9\n", 8) == 0 && !strstr(output, "\n< 8,"));

    write_bytes("s.csv", text_of("whole.csv"), strlen(text_of("whole.csv")) - 9);
    SILT(0, "run", "s.yaml", "--stats", "s.csv", "--resume", "c16");
    REQUIRE(same_files("s.csv", "whole.csv"));

    const char *other = "--set=groups.a.solver=elastic";
    SILT(2, "run", "s.yaml", "--stats", "s.csv", "--frames", "1:2", other);
    CONTAINS(output, "has other columns, so its rows of other frames cannot be kept; add --force");
    REQUIRE(same_files("s.csv", "whole.csv"));
    SILT(0, "run", "s.yaml", "--stats", "s.csv", "--frames", "1:2", other, "--force");
    SILT(0, "run", "s.yaml", "--stats", "s.csv");
    REQUIRE(same_files("s.csv", "whole.csv"));
    check_no_hidden_files();
}

TEST(sharing, chunks_at_once_give_the_files_of_an_unbroken_run) {
    write_scene();
    SILT(0, "record", "s.yaml", "--frames", "160", "-o", "whole", "--stats", "whole/s.csv",
         "--export", "whole/%d.ply");
    pid_t chunks[4];
    for (int i = 3; i >= 0; i--) {
        chunks[i] = START(test_format("log%d", i), build_path("silt"), "record",
                          i % 2 ? "s.yaml" : scratch_path("s.yaml"), "--frames",
                          test_format("%d:%d", 40 * i, 40 * i + 39), "-o", i < 2 ? "out" : "./out/",
                          "--stats", "out/s.csv", "--export", "out/%d.ply");
    }
    for (int i = 0; i < 4; i++) {
        CHECK(finish_program(chunks[i]) == 0, "%s", text_of(test_format("log%d", i)));
    }
    RUN(0, "diff", "-r", "whole", "out");
}

TEST(sharing, rows_added_in_any_order_by_two_writers_end_up_in_order) {
    load_scene("groups: {a: {solver: vfx, sources: [{fill: box, count: 3}]}}");
    silt_stats_file *files[3];
    for (int i = 0; i < 3; i++) {
        files[i] = silt_stats_file_open(fx.world, scratch_path(i ? "s.csv" : "whole.csv"), 0, 199,
                                        false, &fx.error);
        OK(files[i]);
    }
    uint32_t next[3] = {0, 0, 100};
    for (; next[0] < 200; next[0]++) {
        int turn = next[1] == 100 || (next[2] < 200 && test_random(0, 1) < 0.5) ? 2 : 1;
        OK(silt_stats_file_add(files[0], next[0], &fx.error) &&
           silt_stats_file_add(files[turn], next[turn]++, &fx.error));
    }
    for (int i = 0; i < 3; i++) {
        silt_stats_file_destroy(files[i]);
    }
    REQUIRE(same_files("s.csv", "whole.csv"));
}

static void fail_within_2_blocks(const char *arguments) {
    RUN(1, "sh", "-c", "ulimit -f 2; MESA_SHADER_CACHE_DISABLE=true exec \"$0\" $1",
        build_path("silt"), arguments);
    CONTAINS(output, " write ");
}

TEST(sharing, a_limit_on_size_tears_no_row_and_leaves_no_part_of_a_video) {
    write_scene();
    SILT(0, "run", "s.yaml", "--frames", "99", "--stats", "whole.csv");
    fail_within_2_blocks("run s.yaml --frames 99 --stats s.csv --quiet");
    const char *rows = text_of("s.csv");
    REQUIRE(strstr(rows, "\n2,") && rows[strlen(rows) - 1] == '\n' &&
            strncmp(rows, text_of("whole.csv"), strlen(rows)) == 0);
    RUN(0, "cp", "whole.csv", "s.csv");
    fail_within_2_blocks("run s.yaml --frames 3:4 --stats s.csv --quiet");
    REQUIRE(same_files("s.csv", "whole.csv"));
    fail_within_2_blocks("record s.yaml -o v.mp4 --quiet");
    fail_within_2_blocks("record s.yaml -o v.gif --quiet");
    REQUIRE(!exists("v.mp4") && !exists("v.gif"));
    check_no_hidden_files();
}

TEST(sharing, another_shot_is_refused_while_a_run_lasts_however_that_ends) {
    write_scene();
    pid_t first = START("log", build_path("silt"), "record", "s.yaml", "--frames", "50000", "-o",
                        "5%d", "--export", "p/%d.csv", "--stats", "s.csv", "--checkpoint", "c");
    await_file(first, "5%d/frame_0001.png", "");
    static const char *const outputs[] = {"--output=5%d", "--export=p/%d.csv", "--stats=s.csv",
                                          "--checkpoint=c"};
    for (size_t i = 0; i < SILT_COUNT(outputs); i++) {
        SILT(2, i ? "run" : "record", "s.yaml", outputs[i], "--seed", "9", "--force");
        CONTAINS(output, "another run, with a different scene or settings, is writing");
    }
    SILT(2, "record", "s.yaml", "-o", "5%d", "--size", "8x8", "--skip-existing");
    CONTAINS(output, "another run");
    SILT(0, "record", "s.yaml", "-o", "5%d", "--frames", "2", "--force", "--stats", "s.csv");
    SILT(0, "run", "s.yaml", "--export", "p/other_%d.csv", "--seed", "9");
    kill(first, SIGKILL);
    REQUIRE(finish_program(first) == -1);
    SILT(0, "record", "s.yaml", outputs[0], outputs[1], outputs[2], outputs[3], "--seed", "9",
         "--force");
    check_no_hidden_files();
}

TEST(sharing, a_video_is_one_runs_alone_and_a_killed_run_leaves_no_part_of_it) {
    write_scene();
    pid_t first = START("log", build_path("silt"), "record", "s.yaml", "--frames", "9999999", "-o",
                        "v.mp4", "--stats", "s.csv");
    await_file(first, "s.csv", "\n9,");
    SILT(2, "record", "s.yaml", "-o", "v.mp4");
    CONTAINS(output, "is writing v.mp4");
    kill(first, SIGKILL);
    REQUIRE(finish_program(first) == -1 && !exists("v.mp4"));
    // As a killed run leaves it where files cannot be nameless, and as a run elsewhere may have it.
    RUN(0, "touch", "-d", "2001-01-01", ".silt-old.part");
    RUN(0, "touch", ".silt-new.part");
    SILT(0, "record", "s.yaml", "-o", "v.mp4");
    RUN(0, "rm", ".silt-new.part");
    check_no_hidden_files();
}

TEST(sharing, a_percent_sign_in_a_folder_is_plain_text) {
    write_scene();
    SILT(0, "record", "s.yaml", "--frames", "3:3", "-o", "1%/still.png", "--checkpoint",
         "100%done/c", "--export", "a%20b/5%d/%d.csv", "--stats", "2%s/s.csv");
    RUN(0, "test", "-f", "1%/still.png", "-a", "-f", "a%20b/5%d/3.csv", "-a", "-f", "2%s/s.csv");
    SILT(0, "run", "s.yaml", "--resume", "100%done/c", "--checkpoint", "50%%/at_%d/c");
    REQUIRE(exists("50%/at_19/c"));
}
