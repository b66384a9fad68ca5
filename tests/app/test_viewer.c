// `silt view` in a real window under Xvfb, driven by xdotool. Each step waits for its effect.
#include "tests/support/command.h"

#include <signal.h>
#include <stb/stb_image.h>
#include <stdlib.h>

#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE = 300, RED = 0, GREEN = 1, BLUE = 2 };

static pid_t server, viewer;
static const char *window;
static int window_size[2] = {480, 300};
static int screenshots;

static bool succeeds(pid_t child) {
    return finish_program(child) == 0;
}

#define TRY_XDO(...) succeeds(START("xdo", "xdotool", __VA_ARGS__))
#define XDO(...) CHECK(TRY_XDO(__VA_ARGS__), "xdotool failed: %s", text_of("xdo"))
#define TO(x, y) "mousemove", "--window", window, #x, #y

static void wait_a_little(time_t began, const char *wish) {
    CHECK(time(NULL) - began < PATIENCE && (!viewer || waitpid(viewer, NULL, WNOHANG) == 0),
          "never true: %s\n%s", wish, text_of("log"));
    usleep(50000);
}

#define AWAIT(condition)                                                                           \
    for (time_t began = time(NULL); !(condition);) {                                               \
        wait_a_little(began, #condition);                                                          \
    }

static bool title_has(const char *part) {
    return TRY_XDO("getwindowname", window) && strstr(text_of("xdo"), part);
}

static void open_viewer(void) {
    server = START("display", "sh", "-c",
                   "exec Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 480x300x24 2>server");
    AWAIT(strchr(text_of("display"), '\n'));
    setenv("DISPLAY", test_format(":%ld", strtol(text_of("display"), NULL, 10)), 1);
    unsetenv("WAYLAND_DISPLAY");
    excuse_mesas_leaks();
    viewer = START("log", build_path("silt"), "view", "s.yaml", "--paused", "--gl-debug");
    AWAIT(TRY_XDO("search", "--onlyvisible", "--name", "s.yaml .paused"));
    window = test_format("%ld", strtol(text_of("xdo"), NULL, 10));
    XDO(TO(470, 150));
}

static void close_viewer(void) {
    XDO("key", "q");
    CHECK(succeeds(viewer), "%s", text_of("log"));
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

typedef struct blob {
    double x, y;
    int area;
} blob;

// Of the pixels that are mostly one primary colour.
static blob find(const char *name, int channel) {
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load(scratch_path(name), &width, &height, NULL, 3);
    CHECK(pixels && width == window_size[0] && height == window_size[1],
          "%s is missing, or the wrong size", name);
    blob found = {0};
    const uint8_t *pixel = pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, pixel += 3) {
            if (pixel[channel] > 40 + pixel[(channel + 1) % 3] + pixel[(channel + 2) % 3]) {
                found = (blob){found.x + x, found.y + y, found.area + 1};
            }
        }
    }
    stbi_image_free(pixels);
    return (blob){found.x / found.area, found.y / found.area, found.area};
}

static const char *screenshot(void) {
    const char *name = test_format("s_%03d.png", ++screenshots);
    XDO("key", "p");
    AWAIT(exists(name));
    return name;
}

static void step_frames(const char *count) {
    XDO("key", "--repeat", count, "--delay", "1", "n");
}

// At 300 pixels a metre, a disc at (360, 75) and a green collider at (360, 225).
static void write_flat_scene(const char *color, const char *more) {
    write_scratch(
        "s.yaml",
        test_format("dimensions: 2\ngravity: [0, 0]\nsize: [480, 300]\nfps: 20\n"
                    "domain: {max: [1.6, 1]}\nbackground: '#000000'\n"
                    "groups: {'a.b: #c': {solver: elastic, radius: 0.05, style: {color: "
                    "'%s'}, sources: [{fill: box, min: [1.15, 0.7], max: [1.251, 0.801]}]}}\n"
                    "colliders: {'null': {shape: circle, radius: 0.08, color: '#00ff00', "
                    "position: [1.2, 0.25]}}\n%s",
                    color, more));
}

static void check_mouse(void) {
    XDO(TO(360, 225), "mousedown", "1", TO(420, 240));
    step_frames("2");
    XDO("mouseup", "1", TO(385, 75), "mousedown", "1");
    step_frames("20");
    XDO("mouseup", "1");
    const char *pulled = screenshot();
    NEAR(find(pulled, GREEN).x, 420, 4);
    NEAR(find(pulled, GREEN).y, 240, 4);
    NEAR(find(pulled, RED).x, 385, 6);

    XDO(TO(405, 75), "keydown", "shift", "mousedown", "1", "keyup", "shift");
    step_frames("2");
    XDO("mouseup", "1");
    REQUIRE(find(screenshot(), RED).x < 370);
}

// The disc is moving, so frames differ, and the last is the one at which it paused.
static void check_recording(void) {
    XDO("key", "v", "space");
    AWAIT(exists("s_001/frame_0002.png"));
    XDO("key", "space");
    AWAIT(title_has("(paused) (recording)"));
    const char *paused = screenshot();
    XDO("key", "v");
    AWAIT(strstr(text_of("log"), "frames in s_001"));
    long count = strtol(strstr(text_of("log"), "recorded ") + strlen("recorded "), NULL, 10);
    REQUIRE(same_files(test_format("s_001/frame_%04ld.png", count - 1), paused));
    REQUIRE(!same_files("s_001/frame_0000.png", "s_001/frame_0001.png"));
    REQUIRE(same_files(screenshot(), paused));
}

#ifdef SILT_HAVE_IMGUI
static bool saves_a_parameter(int *saved) {
    const char *name = test_format("s_%03d.yaml", ++*saved);
    XDO(TO(215, 100), "click", "1", "key", "s");
    AWAIT(exists(name));
    return strstr(text_of(name), "restitution") != NULL;
}

// The first slider is the restitution, from 0 to 1. It lasts through a restart.
static void check_slider(int *saved) {
    AWAIT(saves_a_parameter(saved));
    XDO(TO(470, 150), "key", "r", "s");
    const char *name = test_format("s_%03d.yaml", ++*saved);
    AWAIT(exists(name));
    CONTAINS(text_of(name), "restitution: ");
    NEAR(strtod(strstr(text_of(name), "restitution: ") + strlen("restitution: "), NULL), 0.5, 0.1);
}
#endif

// The saved scene records the very picture that the window showed.
static void check_saving(int saved) {
    const char *name = test_format("s_%03d.yaml", saved + 1);
    XDO("key", "r", "s");
    const char *shown = screenshot();
    REQUIRE(succeeds(
        START("record", build_path("silt"), "record", name, "-o", "out", "--frames", "1")));
    REQUIRE(same_files("out/frame_0000.png", shown));
}

// At half the size, things are half as far from the corner, and the mouse finds them there.
static void check_resizing(void) {
    XDO("key", "Tab", "h", "windowsize", "--sync", window, "240", "150");
    window_size[0] = 240;
    window_size[1] = 150;
    NEAR(find(screenshot(), GREEN).x, 180, 3);
    XDO(TO(180, 112), "mousedown", "1", TO(210, 120));
    step_frames("2");
    XDO("mouseup", "1");
    NEAR(find(screenshot(), GREEN).x, 210, 4);
}

BACKEND_TEST(viewer, keys_mouse_panel_and_files_have_their_effects) {
    write_flat_scene("#ff0000", "");
    write_scratch("s_001.png", "precious");
    screenshots = 1;
    open_viewer();
    NEAR(find(screenshot(), RED).x, 360, 3);
    REQUIRE(strcmp(text_of("s_001.png"), "precious") == 0);
    check_mouse();
    check_recording();
    int saved = 0;
#ifdef SILT_HAVE_IMGUI
    check_slider(&saved);
#endif
    XDO(TO(450, 150), "mousedown", "3", TO(420, 150), "mouseup", "3");
    check_saving(saved);

    write_flat_scene("#0000ff", "gravty: 1\n");
    AWAIT(strstr(text_of("log"), "gravty"));
    NEAR(find(screenshot(), RED).x, 330, 3);
    write_flat_scene("#0000ff", "");
    AWAIT(strstr(text_of("log"), "reloaded"));
    NEAR(find(screenshot(), BLUE).x, 330, 3);
    XDO("key", "n", "c", "g", "o", "b", "h", "f");
    REQUIRE(find(screenshot(), GREEN).x > 350);
    check_resizing();
    close_viewer();
}

#ifdef SILT_HAVE_IMGUI
// The bar runs along the bottom, to the right of the panel.
static bool drags_to_the_start(const char *start) {
    XDO(TO(440, 274), "mousedown", "1", "sleep", "0.1", TO(200, 274), "sleep", "0.1", "mouseup",
        "1");
    return same_files(screenshot(), start);
}
#endif

TEST(viewer, the_timeline_goes_back_and_on_to_the_same_pictures) {
    write_flat_scene("#ff0000", "forces: [{type: wind, velocity: [-0.3, 0]}]");
    open_viewer();
    const char *start = screenshot();
    step_frames("20");
    const char *second = screenshot();
    XDO("key", "n", "Left");
    REQUIRE(!same_files(start, second) && same_files(screenshot(), second));
    XDO("key", "Prior");
    REQUIRE(same_files(screenshot(), start));
    XDO("key", "Next");
    REQUIRE(same_files(screenshot(), second));

    // A pull changes what follows, and that is what comes back.
    XDO(TO(340, 75), "mousedown", "1");
    step_frames("10");
    XDO("mouseup", "1");
    step_frames("10");
    const char *pulled = screenshot();
    step_frames("20");
    XDO("key", "Prior");
    REQUIRE(same_files(screenshot(), pulled));
#ifdef SILT_HAVE_IMGUI
    AWAIT(drags_to_the_start(start));
#endif
    close_viewer();
}

TEST(viewer, the_camera_orbits_and_zooms_in_3d) {
    write_scratch("s.yaml",
                  "gravity: [0, 0, 0]\nsize: [480, 300]\nbackground: '#000000'\n"
                  "shadows: false\ncamera: {position: [0.5, 0.5, 3], target: [0.5, 0.5, 0.5]}\n"
                  "groups: {a: {solver: elastic, radius: 0.05, style: {color: '#ff0000'}, "
                  "sources: [{fill: box, min: [0.45, 0.45, 0.45], max: [0.551, 0.551, 0.551]}]}}\n"
                  "colliders: {b: {shape: box, size: [0.1, 0.1, 0.1], color: '#00ff00', "
                  "position: [0.5, 0.2, 0.5], rotation: [20, 30, 40]}}");
    open_viewer();
    XDO("key", "Tab");
    blob before = find(screenshot(), GREEN);
    XDO(TO(310, 150), "mousedown", "3", TO(467, 150), "mouseup", "3", TO(310, 150), "click", "4");
    const char *orbited = screenshot();
    REQUIRE(find(orbited, RED).x < 236 && find(orbited, GREEN).y > before.y + 3);
    XDO(TO(400, 40), "mousedown", "1", TO(400, 140), "mouseup", "1"); // on nothing, it orbits
    REQUIRE(find(screenshot(), GREEN).y < before.y - 5);
    check_saving(0);
    close_viewer();
}

TEST(viewer, a_long_frame_shows_its_progress_and_a_signal_ends_it_with_the_recording_whole) {
    write_scratch("s.yaml",
                  "dimensions: 2\nsize: [480, 300]\nfps: 100\ngroups: {a: {solver: pbd, radius: "
                  "0.004, sources: [{fill: box, max: [1, 0.1]}, {emit: point, position: [0.5, "
                  "0.9], rate: 300, start: 0.025, speed: 10000}]}}");
    open_viewer();
    XDO("key", "v", "space");
    AWAIT(title_has("% of frame 3)"));
    kill(viewer, SIGTERM);
    REQUIRE(finish_program(viewer) == 1 && exists("s_001/frame_0002.png"));
    CONTAINS(text_of("log"), "recorded 3 frames");
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
}

TEST(viewer, a_ray_picks_what_is_drawn_first) {
    load_scene("groups: {a: {solver: elastic, radius: 0.05, sources: [{fill: box, "
               "min: [0.45, 0.45, 0.05], max: [0.551, 0.551, 0.151]}]}}\ncolliders:\n"
               "  ball: {shape: mesh, model: bumpy_ball, triangles: 200, scale: 0.1, position: "
               "[0.5, 0.5, 0.4]}\n"
               "  bar: {shape: box, size: [0.1, 0.6, 0.1], position: [0.5, 0.6, 0.8], rotation: "
               "[0, 0, 90]}\n"
               "  room: {shape: sphere, radius: 1, container: true, position: [0.5, 0.5, 0.5]}");
    static const struct {
        float x, y, distance;
    } cases[] = {{0.5F, 0.5F, 1.5F}, {0.75F, 0.6F, 1.15F}, {0.5F, 1.1F, 2.3F}};
    float distance = 0;
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        silt_ray ray = {{cases[i].x, cases[i].y, 2}, {0, 0, -1}, 0};
        REQUIRE(silt_world_pick_collider(fx.world, &ray, &distance) ==
                silt_world_collider(fx.world, i));
        NEAR(distance, cases[i].distance, 0.03);
        OK(silt_world_pick_particle(fx.world, &ray, &distance, &fx.error));
        REQUIRE(i == 0 ? fabs(distance - 1.9) < 0.01 : isinf(distance));
    }
    REQUIRE(!silt_world_pick_collider(fx.world, &(silt_ray){{3, 0, 2}, {0, 0, -1}, 0}, &distance));
}
