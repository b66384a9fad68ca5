// The neighbour grid against brute force.
#include "tests/support/harness.h"

#include "drift.glsl.h"
#include "probe.glsl.h"
#include "recount.glsl.h"

static const silt_field fields[] = {{.name = "met", .type = SILT_INT},
                                    {.name = "signature", .type = SILT_UINT},
                                    {.name = "until_break", .type = SILT_INT},
                                    {.name = "slot", .type = SILT_INT},
                                    {.name = "candidates", .type = SILT_INT}};
static const silt_kernel kernels[] = {
    {.name = "drift", &drift_glsl, "position velocity", "position"},
    {.name = "probe",
     &probe_glsl,
     "position radius id neighbors",
     "met signature until_break slot candidates neighbor_notes"},
    {.name = "recount", &recount_glsl, "id met signature neighbor_notes", "met"}};
static const silt_solver_desc prober = {SILT_SOLVER_HEADER, .name = "prober",
                                        .fields = SILT_TABLE(fields),
                                        .kernels = SILT_TABLE(kernels)};

static silt_world_desc world;

static void open_box(int dimensions, float side, silt_wall x, silt_wall y, silt_wall z) {
    world = silt_world_defaults();
    world.dimensions = dimensions;
    for (int axis = 0; axis < 3; axis++) {
        world.min[axis] = -side / 4;
        world.max[axis] = 3 * side / 4;
        world.walls[axis] = axis == 0 ? x : axis == 1 ? y : z;
    }
    make_world(&world, &prober);
}

static double distance(const float *a, const float *b) {
    double squared = 0;
    for (int axis = 0; axis < world.dimensions; axis++) {
        double d = fabs((double)a[axis] - b[axis]);
        if (world.walls[axis] == SILT_WALL_PERIODIC) {
            d = fmin(d, (double)world.max[axis] - world.min[axis] - d);
        }
        squared += d * d;
    }
    return sqrt(squared);
}

// Steps once, compares every particle's neighbours with brute force, and returns the pairs found.
// A pair that is within rounding of touching may go either way.
static uint64_t step_and_compare(void) {
    step(1, 1);
    particles p = read_particles();
    const int32_t *counts = silt_snapshot_field(p.snapshot, "met");
    const int32_t *until_break = silt_snapshot_field(p.snapshot, "until_break");
    const uint32_t *signatures = silt_snapshot_field(p.snapshot, "signature");
    bool periodic = world.walls[0] == SILT_WALL_PERIODIC || world.walls[1] == SILT_WALL_PERIODIC;
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        int32_t sure = 0;
        int32_t unsure = 0;
        uint32_t signature = 0;
        for (uint32_t j = 0; j < p.count; j++) {
            double reach = (double)p.radius[i] + p.radius[j];
            double rounding = 3e-7 * (periodic ? world.max[0] - world.min[0] : reach);
            double gap = j == i ? INFINITY : distance(p.x[i], p.x[j]) - reach;
            unsure += fabs(gap) <= rounding;
            if (gap < -rounding) {
                sure++;
                signature += (p.id[j] + 1) * (p.id[j] + 1) * 2654435761U;
            }
        }
        CHECK(counts[i] >= sure && counts[i] <= sure + unsure &&
                  (unsure || signatures[i] == signature),
              "particle %u of %u has %d neighbours, and brute force finds %d", p.id[i], p.count,
              counts[i], sure);
        REQUIRE(until_break[i] <= 2 && (sure < 2 || until_break[i] == 2));
        pairs += (uint64_t)sure;
    }
    return pairs / 2;
}

// In a cube round `centre`, with speeds of up to `speed` along each axis.
static void scatter(uint32_t count, double centre, double half_side, double speed, float radius) {
    float(*x)[3] = test_alloc(count, sizeof *x);
    float(*v)[3] = test_alloc(count, sizeof *v);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            x[i][axis] = (float)test_random(centre - half_side, centre + half_side);
            v[i][axis] = (float)test_random(-speed, speed);
        }
    }
    add_particles(count, x, v, radius);
}

// Either side of a word of marks, a work group, a texture row and two rows.
GPU_TEST(grid, counts_at_every_boundary) {
    static const uint32_t counts[] = {0,   1,    2,    31,   32,   33,   255, 256,
                                      257, 1023, 1024, 1025, 2047, 2048, 2049};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_box(dimensions, 4, SILT_WALL_CLOSED, SILT_WALL_CLOSED, SILT_WALL_CLOSED);
        uint64_t pairs = 0;
        for (size_t i = 0; i < SILT_COUNT(counts); i++) {
            scatter(counts[i] - stats().count, 1, 2, 0.01, dimensions == 2 ? 0.05F : 0.15F);
            pairs = step_and_compare();
            REQUIRE(stats().count == counts[i]);
        }
        REQUIRE(pairs > 2000);
    }
}

// A reach of 0.25 in a box of 4 makes 15 cells. Pairs straddle their borders, and those of 16.
GPU_TEST(grid, particles_on_cell_borders) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        silt_wall wall = dimensions == 2 ? SILT_WALL_PERIODIC : SILT_WALL_CLOSED;
        open_box(dimensions, 4, wall, wall, wall);
        enum { COUNT = 2400 };
        float(*x)[3] = test_alloc(COUNT, sizeof *x);
        for (int i = 0; i < COUNT; i += 2) {
            double cells = i % 4 ? 15 : 16;
            for (int axis = 0; axis < 3; axis++) {
                float border = (float)(-1 + 4 * floor(test_random(0, cells + 1)) / cells);
                x[i][axis] = i % 3 ? nextafterf(border, i % 3 == 1 ? 9 : -9) : border;
                x[i + 1][axis] = x[i][axis];
            }
            float *shifted = &x[i + 1][i / 2 % dimensions];
            *shifted += *shifted > 1 ? -0.24999F : 0.24999F;
        }
        add_particles(COUNT, x, NULL, 0.125F);
        REQUIRE(step_and_compare() > COUNT / 2);
    }
}

GPU_TEST(grid, two_thousand_in_one_cell) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_box(dimensions, 4, SILT_WALL_CLOSED, SILT_WALL_CLOSED, SILT_WALL_CLOSED);
        scatter(2000, 1, 0.01, 0.001, 0.125F);
        REQUIRE(step_and_compare() == 2000 * 1999 / 2);
        scatter(100, 1, 0.5, 0.1, 0.05F);
        REQUIRE(step_and_compare() > 2000 * 1999 / 2);
    }
}

// Births, deaths, wrapping, long jumps and a changing layout, all at once.
GPU_TEST(grid, stays_exact_as_the_count_changes) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_box(dimensions, 4, SILT_WALL_PERIODIC, SILT_WALL_OPEN, SILT_WALL_PERIODIC);
        uint32_t born = 0;
        for (int frame = 0; frame < 24; frame++) {
            uint32_t births = frame > 17 ? 0 : frame % 3 ? 40 : 300;
            scatter(births, 1, frame < 6 ? 0.5 : 2, frame % 2 ? 0.03 : 1.5,
                    frame == 12 ? 0.11F : 0.06F);
            born += births;
            REQUIRE(step_and_compare() > 0);
        }
        particles p = read_particles();
        REQUIRE(p.count > 100 && p.count < born - 500);
        for (uint32_t i = 0; i < p.count; i++) {
            REQUIRE(p.x[i][0] >= -1 && p.x[i][0] < 3 && p.x[i][1] >= -1 && p.x[i][1] <= 3);
        }
    }
}

GPU_TEST(grid, empties_and_fills_again) {
    open_box(2, 4, SILT_WALL_OPEN, SILT_WALL_OPEN, SILT_WALL_OPEN);
    scatter(500, 1, 1, 1000, 0.05F);
    step(3, 1);
    REQUIRE(stats().count == 0 && read_particles().count == 0);
    scatter(400, 1, 1, 0, 0.05F);
    REQUIRE(step_and_compare() > 0);
    REQUIRE(stats().count == 400 && read_particles().id[0] == 500);
}

GPU_TEST(grid, periodic_boxes_only_a_few_cells_wide) {
    static const float radii[] = {0.99F, 0.7F, 0.6F, 0.45F}; // 2, 2, 3 and 4 cells
    open_box(3, 4, SILT_WALL_PERIODIC, SILT_WALL_PERIODIC, SILT_WALL_PERIODIC);
    for (size_t i = SILT_COUNT(radii); i-- > 0;) {
        scatter(60, 1, 2, 0.4, radii[i]);
        REQUIRE(step_and_compare() > 0);
    }
    scatter(1, 1, 2, 0, 1.1F);
    REFUSED(silt_world_step(fx.world, 1, &fx.error), SILT_ERROR_INPUT, "at least twice");
}

static void plan_contacts(const silt_host *host, silt_plan *plan) {
    (void)host;
    plan->reach_slope = 1;
}

// In a dense table and a folded one.  Cells as wide as the largest would give hundreds of
// candidates.
GPU_TEST(grid, a_few_large_particles_neither_hide_neighbours_nor_widen_the_cells) {
    silt_solver_desc touching = prober;
    touching.plan = plan_contacts;
    for (int k = 0; k < 4; k++) {
        world = silt_world_defaults();
        world.dimensions = 2 + k % 2;
        world.max[0] = world.max[1] = world.max[2] = k < 2 ? 1 : 50;
        make_world(&world, &touching);
        float small = k % 2 ? 0.025F : 0.01F;
        scatter(2490, 0.5, 0.5, 0.02, small);
        scatter(10, 0.5, k < 2 ? 0.5 : 49, 0, small);
        scatter(4, 0.5, 0.5, 0.1, 5.3F * small);
        scatter(3, 0.5, 0.5, 0.1, 2.2F * small);
        for (int frame = 0; frame < 3; frame++) {
            REQUIRE(step_and_compare() > 1000);
        }
        silt_spread spread;
        OK(silt_group_reduce(fx.group, "candidates", &spread, &fx.error));
        report("%.1f candidates", spread.mean);
        REQUIRE(spread.mean < 35);
    }
}

// 10^12 cells, with clusters at opposite corners.
GPU_TEST(grid, memory_follows_the_particles_and_not_the_domain) {
    for (int periodic = 0; periodic < 2; periodic++) {
        silt_wall wall = periodic ? SILT_WALL_PERIODIC : SILT_WALL_CLOSED;
        open_box(3, 1000, wall, wall, wall);
        scatter(700, -249.5, 0.5, 0.03, 0.05F);
        scatter(700, 749.5, 0.5, 0.03, 0.05F);
        scatter(600, 250, 500, 30, 0.05F);
        for (int frame = 0; frame < 3; frame++) {
            REQUIRE(step_and_compare() > 1000);
        }
        REQUIRE(silt_device_get_info(fx.device)->bytes_in_use < 1000000);
    }
}

// Large enough for several groups of the scan. The backends share no code in finding the order.
TEST(grid, both_backends_find_the_same_order) {
    enum { COUNT = 40000 };
    const int32_t *slots[2];
    for (int backend = 0; backend < 2; backend++) {
        silt_world_destroy(fx.world);
        silt_device_destroy(fx.device);
        fx.world = NULL;
        fx.device = NULL;
        fx.target = backend ? TARGET_FRAGMENT : TARGET_COMPUTE;
        load_scene("groups: {a: {solver: elastic, radius: 0.005, sources: [{fill: box, count: "
                   "40000, velocity_spread: 0.005}]}}");
        particles start = read_particles();
        world = silt_world_defaults();
        make_world(&world, &prober);
        add_particles(COUNT, start.x, start.v, 0.012F);
        step(5, 1);
        slots[backend] = silt_snapshot_field(read_particles().snapshot, "slot");
    }
    REQUIRE(memcmp(slots[0], slots[1], COUNT * sizeof(int32_t)) == 0);
    bool *used = test_alloc(COUNT, sizeof *used);
    for (int i = 0; i < COUNT; i++) {
        REQUIRE(slots[0][i] >= 0 && slots[0][i] < COUNT && !used[slots[0][i]]);
        used[slots[0][i]] = true;
    }
}

// Among particles that stand still, those just added are the only movers. Their numbers lie either
// side of a run of the merge and of a texture row, and many share a cell.
TEST(grid, the_order_is_the_same_for_any_number_of_movers) {
    static const uint32_t added[] = {4097, 0, 1, 2, 3, 4, 5, 15, 17, 63, 65, 257, 1023, 1024, 1025};
    enum { MOST = 8192 };
    float(*x)[3] = test_alloc(MOST, sizeof *x);
    for (int i = 0; i < MOST; i++) {
        x[i][0] = i < 2 ? (float)i : (float)test_random(0, 1);
        x[i][1] = i < 2 ? (float)i : (float)test_random(0, 1);
    }
    const int32_t *expected[SILT_COUNT(added)];
    for (int fragment = 0; fragment < 2; fragment++) {
        use_backend(fragment ? SILT_BACKEND_FRAGMENT : SILT_BACKEND_COMPUTE);
        open_box(2, 4, SILT_WALL_OPEN, SILT_WALL_OPEN, SILT_WALL_OPEN);
        for (uint32_t k = 0, count = 0; k < SILT_COUNT(added); count += added[k++]) {
            if (added[k] > 0) {
                add_particles(added[k], x + count, NULL, 0.008F);
            }
            step(1, 1);
            const int32_t *slots = silt_snapshot_field(read_particles().snapshot, "slot");
            expected[k] = fragment ? expected[k] : slots;
            CHECK(memcmp(slots, expected[k], (count + added[k]) * sizeof *slots) == 0,
                  "the orders differ with %u movers", added[k]);
        }
    }
}
