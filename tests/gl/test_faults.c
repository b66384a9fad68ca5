// A driver that fails, or that offers no more than it must.
#include "tests/support/command.h"
#include "tests/support/pixels.h"
#include "tests/support/spy.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { CONTEXT_LOST = 0x0507 };

static struct {
    GLenum pending;
    bool lost, told;
    int allocations, failing; // the one with this number finds no memory
} driver;

static GLenum GLAD_API_PTR get_error(void) {
    driver.told = driver.lost && !driver.told;
    if (driver.told) {
        return CONTEXT_LOST;
    }
    GLenum code = driver.pending;
    driver.pending = GL_NO_ERROR;
    return code ? code : GL(GETERROR, GetError)();
}

static bool finds_memory(void) {
    bool found = ++driver.allocations != driver.failing;
    driver.pending = found ? driver.pending : GL_OUT_OF_MEMORY;
    return found;
}

static void GLAD_API_PTR buffer_data(GLenum bound, GLsizeiptr size, const void *data, GLenum use) {
    if (finds_memory()) {
        GL(BUFFERDATA, BufferData)(bound, size, data, use);
    }
}

static void GLAD_API_PTR texture_image(GLenum bound, GLint level, GLint inner, GLsizei width,
                                       GLsizei height, GLint border, GLenum layout, GLenum type,
                                       const void *data) {
    if (finds_memory()) {
        GL(TEXIMAGE2D, TexImage2D)(bound, level, inner, width, height, border, layout, type, data);
    }
}

static void GLAD_API_PTR renderbuffer_storage(GLenum bound, GLenum inner, GLsizei width,
                                              GLsizei height) {
    if (finds_memory()) {
        GL(RENDERBUFFERSTORAGE, RenderbufferStorage)(bound, inner, width, height);
    }
}

// Without debug output, which would tell of what follows from a failure before GetError could.
static void use_failing_driver(void) {
    static const spy spies[] = {SPY(GetError, get_error), SPY(BufferData, buffer_data),
                                SPY(TexImage2D, texture_image),
                                SPY(RenderbufferStorage, renderbuffer_storage)};
    borrow(spies, SILT_COUNT(spies));
    GL(DISABLE, Disable)(GL_DEBUG_OUTPUT);
    view = silt_view_defaults();
    view.width = WIDTH;
    view.height = HEIGHT;
}

static const char *const small_scene =
    "colliders: [{shape: mesh, model: bumpy_ball, triangles: 80, scale: 0.2, position: [0.5, 0.2, "
    "0.5]}]\n"
    "groups: {a: {solver: elastic, radius: 0.04, sources: [{fill: box, count: 200, speed: 1}, "
    "{emit: point, rate: 900}]}}";

static void check_ran_out(void) {
    CHECK(fx.error.code == SILT_ERROR_MEMORY, "allocation %d: %s", driver.failing,
          fx.error.message);
    CONTAINS(fx.error.message, "out of GPU memory");
}

BACKEND_TEST(faults, any_allocation_that_fails_is_an_error) {
    use_failing_driver();
    uint8_t *pixels = test_alloc(PIXELS, 4);
    for (driver.failing = 1;; driver.failing += validating() ? 1 : 1 + driver.failing / 16) {
        driver.allocations = 0;
        if (try_scene(small_scene) && silt_world_step(fx.world, 0.004, &fx.error) &&
            try_to_draw(pixels)) {
            break;
        }
        check_ran_out();
    }
    CHECK(driver.allocations < driver.failing && driver.failing > 20, "allocation %d failed unseen",
          driver.failing);
    give_back();
}

BACKEND_TEST(faults, a_picture_that_ran_out_of_memory_can_be_drawn_again) {
    use_failing_driver();
    load_scene(small_scene);
    picture expected = draw(NULL);
    uint8_t *pixels = test_alloc(PIXELS, 4);
    int failures = 0;
    for (bool drawn = false; !drawn; failures += !drawn) {
        load_scene(small_scene);
        driver.failing = driver.allocations + failures + 1;
        drawn = try_to_draw(pixels);
        if (!drawn) {
            check_ran_out();
            OK(try_to_draw(pixels));
        }
        CHECK(memcmp(pixels, expected, (size_t)PIXELS * 4) == 0, "after failure %d", failures);
    }
    REQUIRE(failures > 5);
    give_back();
}

GPU_TEST(faults, a_lost_context_stays_an_error_and_writes_no_frame) {
    use_failing_driver();
    load_scene(small_scene);
    silt_recorder *recorder = silt_recorder_create(fx.device, WIDTH, HEIGHT, &fx.error);
    OK(recorder && silt_recorder_add(recorder, fx.world, &view, scratch_path("0.png"), &fx.error));
    driver.lost = true;
    REFUSED(silt_recorder_finish(recorder, &fx.error), SILT_ERROR_DEVICE, "the GPU was reset");
    silt_recorder_destroy(recorder);
    REQUIRE(!exists("0.png"));
    driver.lost = false; // a driver need not say so again
    REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_DEVICE, "the GPU was reset");
    REFUSED(try_to_draw(test_alloc(PIXELS, 4)), SILT_ERROR_DEVICE, "the GPU was reset");
    REFUSED(silt_export(fx.world, scratch_path("p.csv"), &fx.error), SILT_ERROR_DEVICE,
            "the GPU was reset");
    give_back();
}

TEST(faults, a_nan_stops_a_recording_with_group_frame_and_particle) {
    build_template();
    static const char *const faults[][2] = {{"set_velocity(v);", "set_velocity(v * bad);"},
                                            {"set_position(x);", "set_position(x * bad);"}};
    for (size_t i = 0; i < SILT_COUNT(faults); i++) {
        RUN(0, "cp", repository_path("plugins/template/template.glsl"), "mine");
        edit_scratch("mine/template.glsl", faults[i][0],
                     test_format("float bad = id(i) == 7u && world.time > 0.025 ? "
                                 "uintBitsToFloat(0x7fc00000u) : 1.0; %s",
                                 faults[i][1]));
        edit_scratch("mine/template.c", "\"position velocity radius",
                     "\"id position velocity radius");
        build_template();
        RUN(0, "cp", repository_path("plugins/template/template.c"), "mine");
        write_scratch("s.yaml", "dimensions: 2\nfps: 100\nsize: [32, 32]\ngroups: {goo: {solver: "
                                "template, sources: [{fill: box, count: 9}]}}");
        SILT(1, "record", "s.yaml", "-o", "out", "--force", "--plugin-path", "mine");
        CONTAINS(output, "'goo'");
        CONTAINS(output, "frame 3");
        CONTAINS(output, "particle 7");
        REQUIRE(exists("out/frame_0002.png") && !exists("out/frame_0003.png"));
    }
}

// Every solver and every kind of scenery and picture is in this scene. ES has the fewest draw
// buffers, so in the short form it stands for the fragment backend.
SLOW_GPU_TEST(faults, the_least_limits_that_a_driver_may_have_change_no_result) {
    particles ends[2][5];
    picture seen[2];
    skip_optimiser();
    RUN(0, "cp", repository_path("tests/released/particles.csv"), ".");
    for (int k = 0; k < 2; k++) {
        target own = fx.target;
        use_backend(SILT_BACKEND_COMPUTE);
        fx.target = own;
        fx.device_flags = k ? SILT_DEVICE_MINIMUM_LIMITS : 0;
        load_scene(read_whole_file("tests/released/scene.yaml", NULL));
        step(2, 0.005);
        for (size_t g = 0; g < SILT_COUNT(ends[k]); g++) {
            fx.group = silt_world_group(fx.world, g);
            ends[k][g] = read_particles();
        }
        view = silt_view_defaults();
        view.width = WIDTH;
        view.height = HEIGHT;
        seen[k] = draw(NULL);
    }
    REQUIRE(silt_device_get_info(fx.device)->draw_buffers == (fx.target == TARGET_ES30 ? 4 : 8));
    for (size_t g = 0; g < SILT_COUNT(ends[0]); g++) {
        REQUIRE(ends[0][g].count == ends[1][g].count && ends[0][g].count > 0);
        for (uint32_t i = 0; i < 3 * ends[0][g].count; i++) {
            NEAR(ends[1][g].x[i / 3][i % 3], ends[0][g].x[i / 3][i % 3], 1e-5);
        }
    }
    int differing = 0;
    for (int i = 0; i < PIXELS; i++) {
        differing += abs(seen[0][i / WIDTH][i % WIDTH][1] - seen[1][i / WIDTH][i % WIDTH][1]) > 8;
    }
    CHECK(differing < 20, "%d pixels differ", differing);
}

TEST(faults, an_egl_with_only_a_default_display_gives_es_3) {
    Dl_info egl;
    REQUIRE(dladdr(dlsym(dlopen("libEGL.so.1", RTLD_NOW), "eglGetProcAddress"), &egl));
    setenv("REAL_EGL", egl.dli_fname, 1);
    setenv("LD_LIBRARY_PATH", build_path("tests/old_egl"), 1);
    setenv("EGL_PLATFORM", "surfaceless", 1);
    SILT(0, "info", "--gles");
    CONTAINS(output, "OpenGL ES 3");
}

static void faults_llvmpipe_frees_no_fence_that_a_slow_thread_still_signals_body(void) {
    if (!strstr(silt_device_get_info(test_device())->renderer, "llvmpipe")) {
        cr_skip_test("only llvmpipe has this fault");
    }
    write_scratch("s.yaml", "dimensions: 2\ngroups: {a: {solver: pbd, params: {substeps: 50}, "
                            "sources: [{fill: box, count: 50}]}}");
    RUN(0, "env", "LP_NUM_THREADS=1", "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0",
        test_format("LD_PRELOAD=%s", build_path("tests/slow_threads.so")), build_path("silt"),
        "run", "s.yaml", "--backend", "fragment", "--frames", "10", "--quiet");
    CONTAINS(output, "many threads were held up");
}

TEST_ON(faults, llvmpipe_frees_no_fence_that_a_slow_thread_still_signals, fragment, TARGET_FRAGMENT)

static GLint most_invocations;
static int largest_group;

static void GLAD_API_PTR get_integer(GLenum name, GLint *value) {
    GL(GETINTEGERV, GetIntegerv)(name, value);
    *value = name == GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS ? most_invocations : *value;
}

static void GLAD_API_PTR use_program(GLuint program) {
    GL(USEPROGRAM, UseProgram)(program);
    GLint size[3] = {0};
    if (program) {
        GL(GETPROGRAMIV, GetProgramiv)(program, GL_COMPUTE_WORK_GROUP_SIZE, size);
    }
    largest_group = size[0] > largest_group ? size[0] : largest_group;
}

TEST(faults, work_groups_fit_the_device) {
    static const spy spies[] = {SPY(GetIntegerv, get_integer), SPY(UseProgram, use_program)};
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    for (most_invocations = 896; most_invocations >= 256; most_invocations /= 2) {
        borrow(spies, SILT_COUNT(spies));
        largest_group = 0;
        load_scene("groups: {a: {solver: nbody, sources: [{fill: box, count: 600}]}}");
        step(1, 0.001);
        REQUIRE(stats().count == 600 && largest_group == (most_invocations > 512 ? 512 : 256));
        give_back();
    }
}
