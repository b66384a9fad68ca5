// Long runs and many reloads end with the memory and GL objects that they had soon after they
// began.
#include "tests/support/command.h"
#include "tests/support/pixels.h"
#include "tests/support/spy.h"

#include <malloc.h>
#include <sys/time.h>
#include <unistd.h>

static long objects;

#define COUNT_NAMES(TYPE, Kind)                                                                    \
    static void GLAD_API_PTR make_##Kind(GLsizei count, GLuint *names) {                           \
        objects += count;                                                                          \
        GL(GEN##TYPE, Gen##Kind)(count, names);                                                    \
    }                                                                                              \
    static void GLAD_API_PTR delete_##Kind(GLsizei count, const GLuint *names) {                   \
        for (GLsizei i = 0; i < count; i++) {                                                      \
            objects -= names[i] != 0;                                                              \
        }                                                                                          \
        GL(DELETE##TYPE, Delete##Kind)(count, names);                                              \
    }

COUNT_NAMES(BUFFERS, Buffers)
COUNT_NAMES(TEXTURES, Textures)
COUNT_NAMES(FRAMEBUFFERS, Framebuffers)
COUNT_NAMES(RENDERBUFFERS, Renderbuffers)
COUNT_NAMES(VERTEXARRAYS, VertexArrays)
COUNT_NAMES(QUERIES, Queries)

static GLuint GLAD_API_PTR make_shader(GLenum stage) {
    objects++;
    return GL(CREATESHADER, CreateShader)(stage);
}

static void GLAD_API_PTR delete_shader(GLuint name) {
    objects -= name != 0;
    GL(DELETESHADER, DeleteShader)(name);
}

static GLuint GLAD_API_PTR make_program(void) {
    objects++;
    return GL(CREATEPROGRAM, CreateProgram)();
}

static void GLAD_API_PTR delete_program(GLuint name) {
    objects -= name != 0;
    GL(DELETEPROGRAM, DeleteProgram)(name);
}

static GLsync GLAD_API_PTR make_fence(GLenum condition, GLbitfield flags) {
    objects++;
    return GL(FENCESYNC, FenceSync)(condition, flags);
}

static void GLAD_API_PTR delete_fence(GLsync fence) {
    objects--;
    GL(DELETESYNC, DeleteSync)(fence);
}

#define WATCH(Kind) SPY(Gen##Kind, make_##Kind), SPY(Delete##Kind, delete_##Kind)

static void count_objects(void) {
    static const spy spies[] = {WATCH(Buffers),
                                WATCH(Textures),
                                WATCH(Framebuffers),
                                WATCH(Renderbuffers),
                                WATCH(VertexArrays),
                                WATCH(Queries),
                                SPY(CreateShader, make_shader),
                                SPY(DeleteShader, delete_shader),
                                SPY(CreateProgram, make_program),
                                SPY(DeleteProgram, delete_program),
                                SPY(FenceSync, make_fence),
                                SPY(DeleteSync, delete_fence)};
    borrow(spies, SILT_COUNT(spies));
}

// The heap includes the driver's. Under AddressSanitizer it reads as 0, and LeakSanitizer looks.
typedef struct holdings {
    long objects;
    double gpu, heap;
    int files; // open or mapped
} holdings;

// A watched plugin is loaded from a copy of this name.
static const char copy_name[] = "silt solver";

static int count_plugin_files(void) {
    int count = 0;
    char line[SILT_PATH_MAX];
    FILE *maps = fopen("/proc/self/maps", "r");
    REQUIRE(maps);
    while (fgets(line, sizeof line, maps)) {
        count += strstr(line, copy_name) != NULL;
    }
    fclose(maps);
    for (int file = 0; file < 1024; file++) {
        char link[32];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file);
        ssize_t length = readlink(link, line, sizeof line);
        count += length > 0 && memmem(line, (size_t)length, copy_name, strlen(copy_name));
    }
    return count;
}

static holdings now_held(void) {
    OK(silt_device_finish(fx.device, &fx.error));
    struct mallinfo2 heap = mallinfo2();
    return (holdings){objects, (double)silt_device_get_info(fx.device)->bytes_in_use,
                      (double)(heap.uordblks + heap.hblkhd) - (double)test_memory(),
                      count_plugin_files()};
}

// A leak grows the heap in both halves of the work. A shader that is compiled late grows it in one.
static void check_keeps_nothing(void (*work)(int count), int warmup, int count,
                                double drivers_share) {
    holdings held[3];
    for (int k = 0; k < 3; k++) {
        work(k ? count / 2 : warmup);
        held[k] = now_held();
    }
    double growth[2] = {held[1].heap - held[0].heap, held[2].heap - held[1].heap};
    report("%+ld GL objects, %+.0f bytes on the GPU, %+.0f and %+.0f on the heap",
           held[2].objects - held[0].objects, held[2].gpu - held[0].gpu, growth[0], growth[1]);
    REQUIRE(held[2].objects == held[0].objects && objects > 10);
    REQUIRE(held[2].gpu == held[0].gpu && held[2].files == held[0].files);
    CHECK(fmin(growth[0], growth[1]) < 16384 + drivers_share * count / 2,
          "the heap grew by %.0f and %.0f bytes", growth[0], growth[1]);
    give_back();
    CHECK(objects == 0, "%ld objects outlive the device", objects);
}

static void run_steps(int steps) {
    for (int taken = 0; taken < steps; taken += (int)stats().substeps) {
        step(1, 0.004);
    }
    REQUIRE(stats().count > 0);
}

static void check_steps(const char *solver) {
    count_objects();
    load_scene(
        test_format("dimensions: 2\ngroups: {a: {solver: %s, sources: [{emit: cone, radius: 0.3, "
                    "position: [0.5, 0.05], speed: [0.5, 1], rate: 200, lifetime: [0.1, 0.3]}]}}",
                    solver));
    check_keeps_nothing(run_steps, 300, validating() ? 100000 : 300, 0);
}

#define KEEPS_NOTHING(solver)                                                                      \
    BACKEND_TEST(leaks, steps_of_##solver) {                                                       \
        check_steps(#solver);                                                                      \
    }

KEEPS_NOTHING(elastic)
KEEPS_NOTHING(pbd)
KEEPS_NOTHING(sph)
KEEPS_NOTHING(verlet)
KEEPS_NOTHING(vfx)
KEEPS_NOTHING(dfsph)
KEEPS_NOTHING(boids)

SLOW_TEST(leaks, steps_of_flip) {
    check_steps("flip");
}

SLOW_TEST(leaks, steps_of_mpm) {
    check_steps("mpm");
}

TEST(leaks, steps_of_nbody) {
    check_steps("nbody");
}

// The shared object and its GLSL take turns to be the newer.
static void reload_times(int count) {
    static time_t moment = 2000000000;
    const char *paths[] = {scratch_path("mine/template.so"), scratch_path("mine/template.glsl")};
    for (int k = 0; k < count; k++) {
        moment++;
        REQUIRE(utimes(paths[k % 2], (const struct timeval[]){{moment, 0}, {moment, 0}}) == 0);
        CHECK(reload() == 1, "%s", fx.error.message);
        step(1, 0.002);
        draw(NULL);
    }
}

BACKEND_TEST(leaks, reloads) {
    watch_template();
    count_objects();
    open_scene(2);
    load_scene("dimensions: 2\ngroups: {a: {solver: template, sources: [{fill: box, count: 400, "
               "speed: 1}]}}");
    REQUIRE(count_plugin_files() > 0);
    // llvmpipe's JIT keeps some 550 bytes of each round of shaders, even from its cache.
    check_keeps_nothing(reload_times, 4, validating() ? 200 : 4, 550);
}
