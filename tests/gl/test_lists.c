// Neighbour lists that are kept over many steps, against brute force in every step.
#include "tests/support/harness.h"

#include "audit.glsl.h"

enum { SUBSTEPS = 8, BED = 2040 }; // which a few births take past its arrays' room

static const silt_param params[] = {{.name = "upset", .value = {1e9}, .max = 1e9},
                                    {.name = "largest", .max = 1},
                                    {.name = "substeps", .value = {SUBSTEPS}, .max = 100}};
static const silt_field fields[] = {
    {.name = "faults"}, {.name = "met"}, {.name = "trace", .type = SILT_UINT}};
static const silt_kernel kernels[] = {
    {.name = "stir", &audit_glsl, "id position velocity radius", "position velocity radius"},
    {.name = "audit",
     &audit_glsl,
     "position radius id faults trace neighbors",
     "faults met trace neighbor_notes"}};

static void plan(const silt_host *host, silt_plan *result) {
    result->substeps = host->param(host, "substeps");
    result->reach_slope = 1;
}

static const silt_solver_desc auditor = {SILT_SOLVER_HEADER,
                                         .name = "auditor",
                                         .params = SILT_TABLE(params),
                                         .fields = SILT_TABLE(fields),
                                         .kernels = SILT_TABLE(kernels),
                                         .plan = plan};

static float radius;

// In a cube of side `side` round (0.5, 0.5, 0.5), with a velocity along x of `speed` + `shear` (y -
// 0.5).
static void scatter(uint32_t count, double side, double speed, double shear, float size) {
    float(*x)[3] = test_alloc(count, sizeof *x);
    float(*v)[3] = test_alloc(count, sizeof *v);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            x[i][axis] = (float)(0.5 + side * test_random(-0.5, 0.5));
        }
        v[i][0] = (float)(speed + shear * (x[i][1] - 0.5));
    }
    add_particles(count, x, v, size);
}

static void open_box(int dimensions, silt_wall wall) {
    // With the minimum limits, llvmpipe reads the lists from storage buffers, as a GPU does.
    fx.device_flags |=
        SILT_DEVICE_KEEP_LISTS | (fx.target == TARGET_COMPUTE ? SILT_DEVICE_MINIMUM_LIMITS : 0U);
    silt_world_desc world = silt_world_defaults();
    world.dimensions = dimensions;
    world.gravity[1] = 0;
    world.walls[0] = world.walls[2] = wall;
    world.walls[1] = SILT_WALL_OPEN;
    make_world(&world, &auditor);
    radius = dimensions == 2 ? 0.014F : 0.045F;
    set_param("largest", radius);
}

static silt_spread spread_of(const char *field) {
    silt_spread spread;
    OK(silt_group_reduce(fx.group, field, &spread, &fx.error));
    return spread;
}

static void audit_frames(int frames) {
    for (int frame = 0; frame < frames; frame++) {
        silt_device_begin_profile(fx.device);
        step(1, 1);
        OK(silt_device_end_profile(fx.device, &fx.error));
        CHECK(spread_of("faults").max == 0, "%g wrong visits by frame %d", spread_of("faults").sum,
              frame);
        REQUIRE(spread_of("met").mean > 2);
        CHECK(was_profiled("mend lists") || fx.target == TARGET_ES30,
              "no list was kept in frame %d", frame); // ES has no timers
    }
}

// The fastest layers go through their skins, and across a periodic wall.
GPU_TEST(lists, stay_exact_under_shear) {
    open_box(fx.target == TARGET_FRAGMENT ? 2 : 3, SILT_WALL_PERIODIC);
    scatter(BED, 1, 0, 0.45 * radius, radius);
    scatter(40, 1, 0, 8 * radius, radius);
    audit_frames(2);
}

// Fast particles cross a bed and leave by an open wall. Then the bed is upset in the middle of a
// frame.
GPU_TEST(lists, stay_exact_under_impacts_growth_jumps_and_deaths) {
    open_box(fx.target == TARGET_COMPUTE ? 2 : 3, SILT_WALL_OPEN);
    scatter(BED + 200, 1, 0, 0, 0.8F * radius);
    scatter(30, 0.3, 0.7, 1, radius);
    set_param("upset", 1.3);
    audit_frames(2);
    REQUIRE(stats().count < BED + 220 && spread_of("radius").mean > 0.805 * radius);
}

static void add_tap(void) {
    silt_emitter_desc tap = silt_emitter_defaults();
    tap.shape = SILT_EMIT_SPHERE;
    tap.radius = radius;
    tap.rate = 30;
    tap.speed[1] = 2 * radius;
    tap.particle_radius[0] = tap.particle_radius[1] = radius;
    for (int axis = 0; axis < 3; axis++) {
        tap.motion.position[axis] = 0.5F;
    }
    OK(silt_emitter_add(fx.group, &tap, &fx.error));
}

// They are born into a clump, where each has far more neighbours than a list has room for.
GPU_TEST(lists, stay_exact_under_births) {
    open_box(3, SILT_WALL_PERIODIC);
    scatter(BED - 500, 1, 0, 0, radius);
    scatter(500, 2 * radius, 0, 0, radius);
    add_tap();
    audit_frames(2);
    REQUIRE(stats().count > BED + 55 && spread_of("met").max > 32 * 14);
}

// When arrays grow is no part of a checkpoint, and must not show in the order of visits.
BACKEND_TEST(lists, give_the_same_order_whatever_their_room) {
    const uint32_t *traces[2];
    particles start = {0};
    for (int roomy = 0; roomy < 2; roomy++) {
        open_box(3, SILT_WALL_OPEN);
        if (roomy) {
            add_particles(BED / 2, start.x, start.v, radius);
            add_particles(BED / 2, start.x + BED / 2, start.v + BED / 2, radius);
        } else {
            scatter(BED, 0.99, 0, 0.1 * radius, radius);
            start = read_particles();
        }
        add_tap();
        audit_frames(1);
        traces[roomy] = silt_snapshot_field(read_particles().snapshot, "trace");
    }
    REQUIRE(memcmp(traces[0], traces[1], BED * sizeof(uint32_t)) == 0);
}

TEST(lists, are_not_kept_for_fast_particles_nor_made_for_too_many) {
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    for (int many = 0; many < 2; many++) {
        open_box(3, SILT_WALL_PERIODIC);
        scatter(many ? 11500 : BED, 1, many ? 0 : 1, 0, radius / (many ? 2.0F : 1.0F));
        set_param("substeps", many ? 1 : SUBSTEPS);
        silt_device_begin_profile(fx.device);
        step(1, 1);
        OK(silt_device_end_profile(fx.device, &fx.error));
        REQUIRE(spread_of("faults").max == 0 && spread_of("met").mean > 2);
        REQUIRE(!was_profiled("mark strays") && was_profiled("list neighbors") == !many);
    }
}
