// USD files, as text. check_usd.py opens them with OpenUSD.
#include "tests/support/command.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>

// The lines of the first such attribute's samples, from a prim on.
static const char *samples_of(const char *file, const char *prim, const char *attribute) {
    const char *at = strstr(text_of(file), test_format("\"%s\"\n", prim));
    at = at ? strstr(at, test_format(" %s.timeSamples = {\n", attribute)) : NULL;
    CHECK(at, "%s has no %s in %s", file, attribute, prim);
    char *kept = test_alloc(strcspn(at, "}") + 1, 1);
    at = strchr(at, '\n');
    for (char *end = kept; *++at != '}';) {
        if (*at != ' ') {
            *end++ = *at;
        }
    }
    return kept;
}

#define SAMPLES(file, prim, attribute, expected)                                                   \
    CHECK(strcmp(samples_of(file, prim, attribute), expected) == 0, "%s",                          \
          samples_of(file, prim, attribute))

static void add_frame(silt_usd_file *file, const silt_view *view, uint32_t frame) {
    OK(silt_usd_file_add(file, fx.world, view, frame, &fx.error));
}

static void check_camera(void) {
    // From +x, its right is -z. Half of a 4:3 film's height is 0.135, at 45 degrees.
    SAMPLES("a.usda", "camera", "xformOp:transform",
            "3:((0,0,-1,0),(0,1,0,0),(1,0,0,0),(4,0.5,0,1)),\n"
            "6:((0,0,-1,0),(0,1,0,0),(1,0,0,0),(4,0.5,0,1)),\n");
    SAMPLES("a.usda", "camera", "projection", "3:\"perspective\",\n6:\"orthographic\",\n");
    SAMPLES("a.usda", "camera", "focalLength", "3:0.135000005,\n6:0.135000005,\n");
    SAMPLES("a.usda", "camera", "horizontalAperture", "3:0.360000014,\n5:0.360000014,\n6:40,\n");
    SAMPLES("a.usda", "camera", "verticalAperture", "3:0.270000011,\n5:0.270000011,\n6:30,\n");
}

TEST(output, usd_has_each_change_of_the_particles_and_the_camera) {
    load_scene("groups:\n  a b: &a {solver: vfx, sources: [{emit: point, rate: 1}], style: {color: "
               "'#ff8000', opacity: 0.5}}\n  a_b: *a\n  \"9\\\"\\n\u6c34\": *a");
    REFUSED(silt_usd_file_create(scratch_path("a.usdc"), 24, &fx.error), SILT_ERROR_INPUT, ".usda");
    REFUSED(silt_usd_file_create(scratch_path("a.usda"), NAN, &fx.error), SILT_ERROR_INPUT, "fps");
    silt_usd_file *file = silt_usd_file_create(scratch_path("a.usda"), 12.5, &fx.error);
    OK(file);
    REFUSED(silt_usd_file_write(file, NULL, &fx.error), SILT_ERROR_INPUT, "no frames");
    silt_view view = silt_view_defaults();
    view.fit = false;
    view.width = 960;
    view.fov = 90;
    view.span = 3;
    memcpy(view.position, (const float[3]){4, 0.5F, 0}, sizeof view.position);
    view.target[1] = 0.5F;
    add_frame(file, &view, 3);
    add_frame(file, &view, 4);
    add_particles(1, (const float[3]){0.5F, 0.25F, 0.75F}, (const float[3]){1, -2, 1e-20F}, 0.125F);
    add_frame(file, &view, 5);
    silt_style style = *silt_group_get_style(fx.group);
    style.draw = SILT_DRAW_SURFACE;
    OK(silt_group_set_style(fx.group, &style, &fx.error));
    view.orthographic = true;
    add_frame(file, &view, 6);
    REFUSED(silt_usd_file_add(file, fx.world, NULL, 6, &fx.error), SILT_ERROR_INPUT,
            "after frame 6");
    REQUIRE(!exists("a.usda"));
    OK(silt_usd_file_write(file, NULL, &fx.error));

    CONTAINS(text_of("a.usda"),
             "startTimeCode = 3\n    endTimeCode = 6\n    timeCodesPerSecond = 12.5");
    CONTAINS(text_of("a.usda"), "\"_9___\"\n        {\n            custom uniform string silt:name "
                                "= \"9\\042\\012\\346\\260\\264\"\n");
    SAMPLES("a.usda", "a_b", "ids", "3:[],\n");
    const char *prim = "a_b_2";
    SAMPLES("a.usda", prim, "points", "3:[],\n4:[],\n5:[(0.5,0.25,0.75)],\n6:[(0.5,0.25,0.75)],\n");
    CONTAINS(samples_of("a.usda", prim, "velocities"), "5:[(1,-2,9.99999968e-21)],\n");
    CONTAINS(samples_of("a.usda", prim, "extent"),
             "5:[(0.375,0.125,0.625),(0.625,0.375,0.875)],\n");
    SAMPLES("a.usda", prim, "ids", "3:[],\n5:[0],\n");
    SAMPLES("a.usda", prim, "widths", "3:[],\n4:[],\n5:[0.25],\n6:[0.25],\n");
    CONTAINS(samples_of("a.usda", prim, "primvars:displayColor"), "5:[(1,0.2159,0)],\n");
    CONTAINS(samples_of("a.usda", prim, "primvars:displayOpacity"), "5:[0.5],\n");
    SAMPLES("a.usda", prim, "visibility", "3:\"inherited\",\n6:\"invisible\",\n");
    CONTAINS(samples_of("a.usda", "liquid", "faceVertexCounts"), "3:[],\n6:[3,3,");
    CONTAINS(samples_of("a.usda", "liquid", "velocities"), "3:[],\n5:[],\n6:[(1,-2,1e-20),(1,-2,");
    check_camera();

    // A frame that fails half-way is left out.
    const char *before = text_of("a.usda");
    fx.group = silt_world_group(fx.world, 1);
    OK(silt_group_set_style(fx.group, &style, &fx.error));
    add_particles(1, (const float[3]){0.5F, 0.5F, 0.5F}, NULL, 1e-6F);
    REFUSED(silt_usd_file_add(file, fx.world, &view, 7, &fx.error), SILT_ERROR_LIMIT, "too far");
    OK(silt_usd_file_write(file, scratch_path("b.usda"), &fx.error));
    CHECK(strcmp(text_of("b.usda"), before) == 0, "%s", text_of("b.usda"));
    silt_usd_file_destroy(file);
}

TEST(output, usd_frames_take_no_memory) {
    load_scene("groups: {a: {solver: vfx, sources: [{fill: box, count: 20}]}}");
    silt_usd_file *file = silt_usd_file_create(scratch_path("a.usda"), 24, &fx.error);
    size_t used[2];
    for (uint32_t frame = 0; frame < 400; frame++) {
        add_frame(file, NULL, frame);
        used[frame >= 100] = mallinfo2().uordblks;
    }
    NEAR(used[1], used[0], 300 * 8);
    silt_usd_file_destroy(file);
    RUN(0, "ls", "-A");
    CHECK(!strstr(output, "silt") && !strstr(output, "usda"), "%s", output);
}

TEST(output, a_usd_file_is_never_replaced_by_part_of_a_run) {
    write_scratch("s.yaml", "groups: {a: {solver: vfx, sources: [{fill: box, count: 20}]}}");
    SILT(0, "run", "s.yaml", "--frames", "1:2", "--export", "5%%/a.usda", "--checkpoint", "c");
    const char *whole = text_of("5%/a.usda");
    CONTAINS(whole, "startTimeCode = 1\n    endTimeCode = 2\n");
    SILT(2, "run", "s.yaml", "--export", "5%%/a.usda");
    CONTAINS(output, "add --force");
    SILT(2, "run", "s.yaml", "--export", "5%%/a.usda", "--skip-existing");
    CONTAINS(output, "--skip-existing cannot add to it");
    SILT(2, "run", "s.yaml", "--export", "5%%/a.usda", "--resume", "c", "--force");
    CONTAINS(output, "--resume cannot add to it");
    SILT(0, "run", "s.yaml", "--frames", "3:4", "--export", "%d.usda", "--resume", "c");
    CONTAINS(text_of("4.usda"), "startTimeCode = 4\n    endTimeCode = 4\n");

    static const int signals[] = {SIGKILL, SIGINT};
    for (size_t i = 0; i < SILT_COUNT(signals); i++) {
        const char *stats = test_format("%zu.csv", i);
        pid_t child = START("log", build_path("silt"), "run", "s.yaml", "--frames", "1000000",
                            "--export", "5%%/a.usda", "--force", "--stats", stats);
        await_file(child, stats, "\n3,");
        if (signals[i] == SIGINT) {
            SILT(2, "run", "s.yaml", "--frames", "5:9", "--export", "5%%/a.usda", "--force");
        }
        kill(child, signals[i]);
        REQUIRE(finish_program(child) != 0 && strcmp(text_of("5%/a.usda"), whole) == 0);
    }
    CONTAINS(text_of("log"), "5%/a.usda is as it was; frames 0 to ");
    long last = strtol(strstr(text_of("log"), "after frame ") + strlen("after frame "), NULL, 10);
    SILT(0, "run", "s.yaml", "--frames", test_format("0:%ld", last), "--export", "b.usda");
    REQUIRE(same_files("b.usda", test_format("5%%/a.0-%ld.usda", last)));
}
