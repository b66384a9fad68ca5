#include "harness.h"

#include "base/hash.h"
#include "base/random.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

fixture fx;

typedef struct held {
    struct held *next;
    silt_snapshot *snapshot;
    max_align_t data[];
} held;

static held *all_held;
static size_t held_bytes;

void test_fail(const char *file, int line, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cr_assert_fail("%s:%d: %s", file, line, message);
    abort();
}

bool validating(void) {
    return getenv("SILT_VALIDATE") != NULL;
}

bool has_turn(size_t which) {
    return validating() || (which + fx.target) % 2 == 0;
}

void report(const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (validating() || getenv("SILT_REPORT")) {
        fprintf(stderr, "%s: %s\n", criterion_current_test->name, message);
    }
}

static const char *plot_path;

void plot_begin(const char *name, const char *x_label, const char *y_label) {
    if (!validating()) {
        return;
    }
    mkdir(build_path("plots"), 0777);
    const char *path =
        build_path(test_format("plots/%s.%s.tsv", name, criterion_current_test->name));
    if (!plot_path || strcmp(path, plot_path) != 0) {
        FILE *file = fopen(path, "w");
        const char *backend = fx.target == TARGET_COMPUTE ? "compute" : "fragment";
        REQUIRE(file && fprintf(file, "%s\t%s\t%s\n", backend, x_label, y_label) > 0 &&
                fclose(file) == 0);
    }
    plot_path = path;
}

void plot_point(const char *series, double x, double y) {
    if (validating()) {
        FILE *file = fopen(plot_path, "a");
        REQUIRE(file && fprintf(file, "%s\t%.6g\t%.6g\n", series, x, y) > 0 && fclose(file) == 0);
    }
}

void *test_alloc(size_t count, size_t size) {
    held *block = calloc(1, sizeof *block + count * size);
    REQUIRE(block);
    block->next = all_held;
    all_held = block;
    held_bytes += malloc_usable_size(block) + sizeof(size_t);
    return block->data;
}

size_t test_memory(void) {
    return held_bytes;
}

char *test_format(const char *format, ...) {
    char *text = test_alloc(8192, 1);
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, 8192, format, arguments);
    va_end(arguments);
    REQUIRE(length < 8192);
    return text;
}

double test_random(double low, double high) {
    static uint64_t state = 1;
    return random_between(&state, low, high);
}

const char *build_path(const char *name) {
    char runner[SILT_PATH_MAX];
    REQUIRE(realpath("/proc/self/exe", runner));
    *strrchr(runner, '/') = '\0';
    *strrchr(runner, '/') = '\0';
    return test_format("%s/%s", runner, name);
}

const char *scratch_path(const char *name) {
    const char *root = build_path("tests/scratch");
    const char *own = test_format("%s/%s-%ld", root, criterion_current_test->name, (long)getpid());
    mkdir(root, 0777);
    mkdir(own, 0777);
    return test_format("%s/%s", own, name);
}

const char *write_bytes(const char *name, const void *data, size_t size) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *write_scratch(const char *name, const char *text) {
    return write_bytes(name, text, strlen(text));
}

char *read_whole_file(const char *path, size_t *size) {
    struct stat found;
    if (stat(path, &found) != 0) {
        return NULL;
    }
    size_t length = (size_t)found.st_size;
    char *data = test_alloc(length + 1, 1);
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fread(data, 1, length, file) == length && fclose(file) == 0);
    if (size) {
        *size = length;
    }
    return data;
}

// Files are named by their content, so each distinct shader is validated once.
static void save_shader(void *user, const char *name, const char *stage, const char *text) {
    (void)user;
    if (strstr(text, "is meant not to compile")) {
        return;
    }
    uint64_t hash = hash_bytes(HASH_START, text, strlen(text));
    const char *word = strrchr(name, ' ') ? strrchr(name, ' ') + 1 : name;
    FILE *file = fopen(build_path(test_format("tests/shaders/%s-%016llx.%s", word,
                                              (unsigned long long)hash, stage)),
                       "wx");
    REQUIRE(!file || (fputs(text, file) >= 0 && fclose(file) == 0));
}

void skip_optimiser(void) {
    if (!validating()) {
        setenv("GALLIVM_PERF", "nopt", 0);
    }
}

// A cached shader of a newer version would appear to compile, so each target has its own cache.
void fixture_open(target chosen) {
    fx.target = chosen;
    const char *caches = getenv("SILT_TEST_CACHES");
    setenv("MESA_SHADER_CACHE_DIR",
           test_format("%s%u", caches ? caches : build_path("tests/cache"), chosen), 1);
    if (chosen == TARGET_FRAGMENT) {
        setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
        setenv("MESA_GLSL_VERSION_OVERRIDE", "330", 1);
        setenv("MESA_EXTENSION_OVERRIDE",
               "-GL_ARB_compute_shader -GL_ARB_shader_storage_buffer_object "
               "-GL_ARB_shader_image_load_store -GL_ARB_shading_language_420pack",
               1);
    } else if (chosen == TARGET_ES30) {
        setenv("MESA_GL_VERSION_OVERRIDE", "2.1", 1);
        setenv("MESA_GLES_VERSION_OVERRIDE", "3.0", 1);
        setenv("MESA_EXTENSION_OVERRIDE", "-GL_EXT_float_blend", 1);
        skip_optimiser(); // its tests are all short
    }
    // The tests already run side by side, and small passes are faster without llvmpipe's threads.
    setenv("LP_NUM_THREADS", "0", 0);
    unsetenv("SILT_PLUGIN_PATH");
    fx.registry = silt_registry_create(NULL, 0, &fx.error);
    OK(fx.registry);
}

void fixture_close(void) {
    while (all_held) {
        held *block = all_held;
        all_held = block->next;
        silt_snapshot_destroy(block->snapshot);
        free(block);
    }
    silt_world_destroy(fx.world);
    if (fx.device) {
        OK(silt_device_finish(fx.device, &fx.error));
        REQUIRE(silt_device_get_info(fx.device)->bytes_in_use == 0);
    }
    silt_device_destroy(fx.device);
    silt_registry_destroy(fx.registry);
    fx = (fixture){0};
}

silt_device_desc test_device_desc(target chosen) {
    silt_device_desc desc = silt_device_defaults();
    desc.backend = chosen == TARGET_COMPUTE ? SILT_BACKEND_COMPUTE : SILT_BACKEND_FRAGMENT;
    desc.flags =
        SILT_DEVICE_DEBUG | fx.device_flags | (chosen == TARGET_ES30 ? SILT_DEVICE_GLES : 0U);
    desc.on_shader = save_shader;
    return desc;
}

silt_device *test_device(void) {
    if (!fx.device) {
        silt_device_desc desc = test_device_desc(fx.target);
        fx.device = silt_device_create(&desc, &fx.error);
        OK(fx.device);
    }
    return fx.device;
}

void use_device_flags(uint32_t flags) {
    silt_world_destroy(fx.world);
    silt_device_destroy(fx.device);
    fx.world = NULL;
    fx.device = NULL;
    fx.device_flags = flags;
}

void use_backend(silt_backend backend) {
    use_device_flags(fx.device_flags);
    fx.target = backend == SILT_BACKEND_COMPUTE ? TARGET_COMPUTE : TARGET_FRAGMENT;
}

void make_world(const silt_world_desc *desc, const silt_solver_desc *solver) {
    silt_world_destroy(fx.world);
    fx.world = silt_world_create(test_device(), desc, &fx.error);
    OK(fx.world);
    const silt_solver *added = solver ? silt_registry_add(fx.registry, solver, &fx.error)
                                      : silt_registry_find(fx.registry, "elastic", &fx.error);
    OK(added);
    fx.group = silt_group_create(fx.world, "a", added, &fx.error);
    OK(fx.group);
}

static void keep_warning(void *user, const char *message) {
    (void)user;
    size_t length = strlen(fx.warnings);
    snprintf(fx.warnings + length, sizeof fx.warnings - length, "%s\n", message);
}

bool try_scene_file(const char *path) {
    silt_scene_desc desc = silt_scene_defaults();
    desc.path = path;
    desc.warn = keep_warning;
    fx.warnings[0] = '\0';
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    silt_world_destroy(fx.world);
    fx.world = scene ? silt_scene_create_world(scene, test_device(), &fx.error) : NULL;
    fx.group = fx.world ? silt_world_group(fx.world, 0) : NULL;
    silt_scene_destroy(scene);
    return fx.world != NULL;
}

bool try_scene(const char *yaml) {
    return try_scene_file(write_scratch("scene.yaml", yaml));
}

void load_scene(const char *yaml) {
    OK(try_scene(yaml));
}

void step(int frames, double seconds) {
    for (int frame = 0; frame < frames; frame++) {
        OK(silt_world_step(fx.world, seconds, &fx.error));
    }
}

void set_param(const char *name, double value) {
    OK(silt_group_set_param(fx.group, name, &value, &fx.error));
}

silt_stats stats(void) {
    const silt_stats *now = silt_group_stats(fx.group, &fx.error);
    OK(now);
    return *now;
}

bool was_profiled(const char *pass) {
    const silt_pass_time *row = NULL;
    for (size_t i = 0; (row = silt_device_pass(fx.device, i)) && strcmp(row->name, pass) != 0;) {
        i++;
    }
    return row != NULL;
}

saved_world save_world(void) {
    size_t size = 0;
    void *bytes = silt_world_save(fx.world, &size, &fx.error);
    OK(bytes);
    saved_world state = {memcpy(test_alloc(size, 1), bytes, size), size};
    silt_free(bytes);
    return state;
}

void restore_world(saved_world state) {
    OK(silt_world_restore(fx.world, state.bytes, state.size, NULL, NULL, &fx.error));
}

bool same_state(saved_world a, saved_world b) {
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

particles read_particles(void) {
    silt_snapshot *snapshot = silt_snapshot_create(fx.group, &fx.error);
    OK(snapshot);
    test_alloc(0, 0);
    all_held->snapshot = snapshot;
    return (particles){silt_snapshot_count(snapshot),
                       silt_snapshot_field(snapshot, "id"),
                       silt_snapshot_field(snapshot, "position"),
                       silt_snapshot_field(snapshot, "velocity"),
                       silt_snapshot_field(snapshot, "radius"),
                       silt_snapshot_field(snapshot, "mass"),
                       snapshot};
}

void add_particles(uint32_t count, const void *x, const void *v, float radius) {
    float *radii = test_alloc(count, sizeof *radii);
    for (uint32_t i = 0; i < count; i++) {
        radii[i] = radius;
    }
    const silt_values values[] = {{"position", x}, {"radius", radii}, {"velocity", v}};
    OK(silt_group_add(fx.group, count, values, v ? 3 : 2, &fx.error));
}
