// Input past a stated limit is refused quickly and in little memory.
#include "tests/support/command.h"

#include <unistd.h>

#define GROUP "groups: {a: {solver: elastic, sources: [{fill: box, count: 1}]}}\n"

// The caps are 1 GiB of data and 20 s of processor time. AddressSanitizer has its own for memory.
static void check_refused(const char *scene, const char *reason) {
#ifdef __SANITIZE_ADDRESS__
    const char *capped =
        "ulimit -t 20; ASAN_OPTIONS=$ASAN_OPTIONS:hard_rss_limit_mb=1024 exec \"$@\"";
#else
    const char *capped = "ulimit -t 20; ulimit -d 1048576; exec \"$@\"";
#endif
    RUN(2, "sh", "-c", capped, "sh", build_path("silt"), "record", scene, "-o", "out", "--stats",
        "s.csv");
    CONTAINS(output, reason);
    REQUIRE(!exists("out") && !exists("s.csv"));
}

static void write_sparse(const char *name, off_t size) {
    REQUIRE(truncate(write_scratch(name, "x,y,z\n"), size) == 0);
}

TEST(limits, counts_and_sizes) {
    static const char *const cases[][2] = {
        {"groups: {a: {solver: elastic, sources: [{fill: box, count: 4000000000}]}}", "134217728"},
        {"groups: {a: {solver: elastic, radius: 1e-5, sources: [{fill: sphere, radius: 0.4}]}}",
         "134217728"},
        {"groups: {a: {solver: verlet, sources: [{generate: trees, count: 1000000, depth: 14}]}}",
         "16384000000 particles need"},
        {"groups: {a: {solver: vfx, sources: [{emit: point, bursts: [{count: 1e10}]}]}}",
         "134217728"},
        {GROUP "size: [100000, 100000]", "16384"},
        {GROUP "colliders: [{shape: mesh, model: bumpy_ball, triangles: 1e9}]", "16777216"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        check_refused(write_scratch("s.yaml", cases[i][0]), cases[i][1]);
    }
}

TEST(limits, files) {
    write_sparse("big.yaml", (off_t)100 << 20);
    check_refused("big.yaml", "64 MiB");
    check_refused("/dev/zero", "/dev/zero");
    write_sparse("big.csv", (off_t)5 << 30);
    check_refused(
        write_scratch("s.yaml", "groups: {a: {solver: elastic, sources: [{file: big.csv}]}}"),
        "4096 MiB");
    write_sparse("big.png", (off_t)100 << 20);
    check_refused(
        write_scratch("s.yaml", "groups: {a: {solver: elastic, style: {texture: big.png}}}"),
        "64 MiB");
    RUN(0, "rm", "big.yaml", "big.csv", "big.png");
}

TEST(limits, nesting_and_aliases) {
    char *deep = memset(test_alloc(1000001, 1), '[', 1000000);
    check_refused(write_scratch("s.yaml", deep), "limit of 32 levels");
    char *bomb = test_format("k0: &k0 [1, 1, 1, 1, 1, 1, 1, 1]\n");
    for (int i = 1; i < 16; i++) {
        const char *k = test_format("*k%d", i - 1);
        bomb = test_format("%sk%d: &k%d [%s, %s, %s, %s, %s, %s]\n", bomb, i, i, k, k, k, k, k, k);
    }
    check_refused(write_scratch("s.yaml", bomb), "with aliases expanded");
    check_refused(write_scratch("s.yaml", "a: &a [*a]"), "&a");
}

TEST(limits, a_scene_too_large_for_the_gpu_is_told_what_it_needs) {
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    silt_scene_desc desc = silt_scene_defaults();
    desc.device = test_device();
    desc.path = write_scratch(
        "s.yaml", "groups: {a: {solver: sph, radius: 0.0001, sources: [{fill: box, count: 1e8}]}}");
    REFUSED(silt_scene_load(&desc, fx.registry, &fx.error), SILT_ERROR_LIMIT, "MiB");
    CONTAINS(fx.error.message, "s.yaml:1");
    report("%s", fx.error.message);
}
