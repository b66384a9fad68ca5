// `silt record --format exr`, with the command's other options.
#include "tests/support/command.h"
#include "tests/support/exr_picture.h"

#define RECORD(status, ...) SILT(status, "record", "s.yaml", __VA_ARGS__)

// The disc moves one pixel in a frame, and never repeats.
static void write_scene(void) {
    write_scratch("s.yaml", "dimensions: 2\ngravity: [0, 0]\nsize: [40, 20]\nfps: 20\nframes: 9\n"
                            "domain: {min: [0, 0], max: [2, 1]}\n"
                            "groups: {a: {solver: vfx, sources: [{file: p.csv}]}}");
    write_scratch("p.csv", "x,y,vx,vy,radius\n0.4,0.5,1,0,0.2\n");
}

TEST(exr_frames, what_makes_no_sense_is_refused) {
    static const char *const cases[][6] = {
        {"need --format exr", "-o", "shot", "--passes=depth"},
        {"need --format exr", "-o", "shot", "--passes=id", "--format=png"},
        {"a video has no --format", "-o", "shot.gif", "--format=exr"},
        {"a --sheet is a PNG", "-o", "shot.exr", "--sheet=3x3"},
        {"disagree", "-o", "shot.png", "--frames=1", "--format=exr"},
        {"png|exr", "-o", "shot", "--format=tiff"},
        {"depth,normal,motion,id", "-o", "shot", "--passes=depth,albedo"},
    };
    write_scene();
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        RECORD(2, cases[i][1], cases[i][2], cases[i][3], cases[i][4]);
        CONTAINS(output, cases[i][0]);
        REQUIRE(!exists(cases[i][2]));
    }
}

#ifdef SILT_HAVE_OPENEXR
#define AS_EXR "--format", "exr", "--passes", "motion,id", "--transparent"

static const char *frame_in(const char *folder, int frame) {
    return test_format("%s/frame_%04d.exr", folder, frame);
}

SLOW_TEST(exr_frames, chunks_stills_and_gaps_have_the_bytes_of_a_whole_run) {
    write_scene();
    RECORD(0, "-o", "all", AS_EXR, "--checkpoint", "%d.silt", "--checkpoint-every", "4");
    RECORD(0, "-o", "parts", AS_EXR, "--resume", "4.silt");
    REQUIRE(!exists(frame_in("parts", 4)) && !exists("all/frame_0000.png"));
    RUN(0, "truncate", "-s", "-1", frame_in("parts", 6));
    RECORD(2, "-o", "parts", "--format", "exr", "--transparent", "--skip-existing");
    CONTAINS(output, "other passes (motion,id), so frames with these (none)");
    RECORD(0, "-o", "parts", AS_EXR, "--skip-existing");
    for (int frame = 0; frame < 9; frame++) {
        REQUIRE(same_files(frame_in("all", frame), frame_in("parts", frame)));
    }
    RECORD(0, "-o", "still.EXR", "--frames", "3:3", "--passes", "IDs, motion", "--transparent");
    REQUIRE(same_files("still.EXR", frame_in("all", 3)) &&
            !same_files("still.EXR", frame_in("all", 4)));
    RECORD(2, "-o", "still.EXR", "--frames", "3:3");
    CONTAINS(output, "add --force");
}

// A fade of n frames takes frames 9 to 8 + n towards frames 0 to n - 1, by a smoothstep.
VALIDATION_TEST(exr_frames, a_loop_fades_light_but_not_passes) {
    write_scene();
    RECORD(0, "-o", "plain", AS_EXR, "--frames", "12", "--supersample", "2");
    RECORD(0, "-o", "loop", AS_EXR, "--loop", "--supersample", "2");
    CONTAINS(output, "cross-faded");
    int fade = same_files(frame_in("loop", 0), frame_in("plain", 3)) ? 3 : 2;
    for (int frame = 0; frame < 9; frame++) {
        int held = frame + fade - 9;
        double t = fmax(held + 1.0, 0) / fade;
        double share = t * t * (3 - 2 * t);
        exr_picture mixed = read_exr(frame_in("loop", frame));
        exr_picture own = read_exr(frame_in("plain", frame + fade));
        exr_picture other = read_exr(frame_in("plain", held < 0 ? 0 : held));
        for (int c = 0; c < mixed.count; c++) {
            double weight = mixed.names[c][1] == '\0' ? share : share > 0.5;
            for (int i = 0; i < mixed.width * mixed.height; i++) {
                NEAR(mixed.planes[c][i],
                     (1 - weight) * own.planes[c][i] + weight * other.planes[c][i], 1e-3);
            }
        }
    }
}

VALIDATION_TEST(exr_frames, an_exact_loop_repeats) {
    write_scratch("s.yaml", "dimensions: 2\nsize: [40, 40]\nfps: 20\nframes: 6\n"
                            "groups: {a: {solver: vfx, radius: 0.05, sources: [{emit: point, "
                            "position: [0.5, 0.8], rate: 20, speed: 1, lifetime: 0.2}]}}");
    RECORD(0, "-o", "loop", AS_EXR, "--loop");
    CONTAINS(output, "as an exact loop");
    RECORD(0, "-o", "period", AS_EXR, "--set", "period=0.3", "--frames", "24:24");
    exr_picture first = read_exr(frame_in("loop", 0));
    exr_picture later = read_exr(frame_in("period", 24));
    double covered = 0;
    for (int i = 0; i < 40 * 40; i++) {
        NEAR(plane_of(&first, "A")[i], plane_of(&later, "A")[i], 1e-3);
        covered += plane_of(&first, "A")[i];
    }
    REQUIRE(covered > 12);
}
#endif
