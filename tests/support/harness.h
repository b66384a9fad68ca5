// What the tests share. Each test is its own process, so the fixture can be global.
#pragma once

#include <criterion/criterion.h>
#include <math.h>
#include <silt/io.h>

typedef enum target {
    TARGET_COMPUTE,
    TARGET_FRAGMENT, // Mesa restricted to GL 3.3; other drivers ignore that
    TARGET_ES30, // Mesa restricted to ES 3.0 with no desktop GL; other drivers give their own ES
} target;

typedef struct fixture {
    target target;
    uint32_t device_flags; // added when the device is first needed
    silt_device *device;
    silt_registry *registry;
    silt_world *world;
    silt_group *group; // the first
    silt_error error;
    char warnings[4096];
} fixture;

extern fixture fx;

void fixture_open(target chosen);
void fixture_close(void);
// For a test that compiles many shaders of its own and hardly runs them. Call it before any device
// is made. llvmpipe then compiles in 60% of the time and runs in 170%, with the same results.
void skip_optimiser(void);

#define TEST_IF(due, suite, name, suffix, chosen)                                                  \
    Test(suite, name##_##suffix, .timeout = 3600) {                                                \
        if (!(due)) {                                                                              \
            cr_skip_test("left to `make validate`");                                               \
        }                                                                                          \
        fixture_open(chosen);                                                                      \
        suite##_##name##_body();                                                                   \
        fixture_close();                                                                           \
    }

#define TEST_ON(suite, name, suffix, chosen) TEST_IF(true, suite, name, suffix, chosen)

// A test that runs once, and one that runs on each target. Any GL debug message fails either.
#define TEST(suite, name)                                                                          \
    static void suite##_##name##_body(void);                                                       \
    TEST_ON(suite, name, once, TARGET_COMPUTE)                                                     \
    static void suite##_##name##_body(void)

// For a long test, of kernels that some other runs on ES too.
#define BACKEND_TEST(suite, name)                                                                  \
    static void suite##_##name##_body(void);                                                       \
    TEST_ON(suite, name, compute, TARGET_COMPUTE)                                                  \
    TEST_ON(suite, name, fragment, TARGET_FRAGMENT)                                                \
    static void suite##_##name##_body(void)

#define GPU_TEST(suite, name)                                                                      \
    static void suite##_##name##_body(void);                                                       \
    TEST_ON(suite, name, es30, TARGET_ES30)                                                        \
    BACKEND_TEST(suite, name)

// These leave runs to `make validate`, so their suite must be in the Makefile's VALIDATED. The
// slow ones leave their fragment run, and are for code that other tests run on that backend.
#define SLOW_TEST(suite, name)                                                                     \
    static void suite##_##name##_body(void);                                                       \
    TEST_ON(suite, name, compute, TARGET_COMPUTE)                                                  \
    TEST_IF(validating(), suite, name, fragment, TARGET_FRAGMENT)                                  \
    static void suite##_##name##_body(void)

#define SLOW_GPU_TEST(suite, name)                                                                 \
    static void suite##_##name##_body(void);                                                       \
    TEST_ON(suite, name, es30, TARGET_ES30)                                                        \
    SLOW_TEST(suite, name)

#define VALIDATION_TEST(suite, name)                                                               \
    static void suite##_##name##_body(void);                                                       \
    TEST_IF(validating(), suite, name, compute, TARGET_COMPUTE)                                    \
    TEST_IF(validating(), suite, name, fragment, TARGET_FRAGMENT)                                  \
    static void suite##_##name##_body(void)

// Criterion's own assertions report every pass to the runner, which is slow in a loop.
_Noreturn SILT_PRINTF(3) void test_fail(const char *file, int line, const char *format, ...);
#define CHECK(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))
#define REQUIRE(condition) CHECK(condition, "not true: %s", #condition)
#define OK(call) CHECK(call, "%s failed: %s", #call, fx.error.message)
// Fails on NaN.
#define NEAR(value, expected, tolerance)                                                           \
    CHECK(fabs((double)(value) - (double)(expected)) <= (double)(tolerance),                       \
          "%s is %.9g, not within %g of %.9g", #value, (double)(value), (double)(tolerance),       \
          (double)(expected))
#define CONTAINS(text, part) CHECK(strstr(text, part), "'%s' is not in: %s", part, text)
#define REFUSED(call, status, part)                                                                \
    do {                                                                                           \
        CHECK(!(call), "%s succeeded", #call);                                                     \
        CHECK(fx.error.code == (status), "code %u: %s", fx.error.code, fx.error.message);          \
        CONTAINS(fx.error.message, part);                                                          \
    } while (0)

// Whether this is `make validate`, which runs the long forms and prints their figures.
bool validating(void);
// In the short forms, the cases of a test take turns with the backends.
bool has_turn(size_t which);
SILT_PRINTF(1) void report(const char *format, ...);
// It also keeps points for tools/plot.py, which tells what a series' name means.
void plot_begin(const char *name, const char *x_label, const char *y_label);
void plot_point(const char *series, double x, double y);

// Memory that lasts until the test ends.
void *test_alloc(size_t count, size_t size);
size_t test_memory(void); // how much of the heap that is so far
SILT_PRINTF(1) char *test_format(const char *format, ...);
double test_random(double low, double high);

const char *build_path(const char *name);
const char *scratch_path(const char *name); // in a directory of this test's own
const char *write_bytes(const char *name, const void *data, size_t size);
const char *write_scratch(const char *name, const char *text);
char *read_whole_file(const char *path, size_t *size); // NULL if there is none

silt_device_desc test_device_desc(target chosen);
silt_device *test_device(void);
// Drops the world and the device. The next device has this backend.
void use_backend(silt_backend backend);
void use_device_flags(uint32_t flags);
// These replace the fixture's world.
void make_world(const silt_world_desc *desc, const silt_solver_desc *solver);
bool try_scene_file(const char *path);
bool try_scene(const char *yaml);
void load_scene(const char *yaml);

void step(int frames, double seconds);
void set_param(const char *name, double value);
silt_stats stats(void);
bool was_profiled(const char *pass);

// The world's state, which lasts until the test ends.
typedef struct saved_world {
    const void *bytes;
    size_t size;
} saved_world;

saved_world save_world(void);
void restore_world(saved_world state);
bool same_state(saved_world a, saved_world b);

// A copy of the first group, in order of id.
typedef struct particles {
    uint32_t count;
    const uint32_t *id;
    const float (*x)[3], (*v)[3];
    const float *radius, *mass;
    const silt_snapshot *snapshot;
} particles;

particles read_particles(void);
// `v` may be NULL.
void add_particles(uint32_t count, const void *x, const void *v, float radius);
