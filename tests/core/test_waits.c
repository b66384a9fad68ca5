// How often a frame waits for the GPU, and that reading ahead changes no result.
#include "tests/support/spy.h"

static uint64_t waits(void) {
    return silt_device_get_info(test_device())->waits;
}

typedef struct cost {
    uint64_t waits, polls;
    uint32_t substeps;
} cost;

static uint64_t polls;

static GLenum GLAD_API_PTR count_poll(void) {
    polls++;
    return GL(GETERROR, GetError)();
}

// Of one frame, with the summaries that it ends by asking for.
static cost cost_of_frame(double seconds) {
    cost before = {waits(), polls, 0};
    step(1, seconds);
    uint32_t substeps = 0;
    for (size_t g = 0; silt_world_group(fx.world, g); g++) {
        const silt_stats *now = silt_group_stats(silt_world_group(fx.world, g), &fx.error);
        OK(now);
        substeps = now->substeps;
    }
    return (cost){waits() - before.waits, polls - before.polls, substeps};
}

#define TANK "dimensions: 2\ndomain: {max: [0.2, 0.4]}\n"
#define FILL "radius: 0.01, sources: [{fill: box, max: [0.2, 0.1]}]"
#define UPPER_FILL "radius: 0.01, sources: [{fill: box, min: [0, 0.1], max: [0.2, 0.14]}]"

// In a browser, asking for GL's errors is a round trip too.
TEST(waits, do_not_grow_with_the_substeps) {
    static const struct {
        const char *scene;
        uint64_t waits;
    } cases[] = {
        {TANK "groups: {a: {solver: sph, " FILL "}}", 1},
        {TANK "groups: {a: {solver: dfsph, " FILL "}}", 1},
        {TANK "groups: {a: {solver: dfsph, params: {viscosity: 1000}, " FILL "}}", 2},
        {TANK "groups: {a: {solver: flip, " FILL "}}", 3},
        {TANK "colliders: [{shape: circle, radius: 0.02, position: [0.1, 0], measure: true}]\n"
              "groups: {a: {solver: pbd, " FILL "}}",
         1},
        {TANK "gravity: [0, 0]\ngroups: {a: {solver: elastic, radius: 0.005, "
              "sources: [{fill: box, count: 100, speed: 1}]}}",
         1},
        {TANK "groups: {a: {solver: pbd, " FILL "}, b: {solver: pbd, touches: [a], " UPPER_FILL
              "}}",
         2},
    };
    static const spy spies[] = {SPY(GetError, count_poll)};
    use_backend(SILT_BACKEND_FRAGMENT);
    borrow(spies, SILT_COUNT(spies));
    for (size_t k = 0; k < SILT_COUNT(cases); k++) {
        load_scene(cases[k].scene);
        step(1, 0.02);
        cost_of_frame(0.02);
        cost brief = cost_of_frame(0.002);
        cost lengthy = cost_of_frame(0.1);
        CHECK(lengthy.substeps > brief.substeps && brief.waits == cases[k].waits &&
                  lengthy.waits == cases[k].waits && lengthy.polls == brief.polls,
              "%u substeps wait %d times and poll %d, and %u wait %d times and poll %d, in\n%s",
              brief.substeps, (int)brief.waits, (int)brief.polls, lengthy.substeps,
              (int)lengthy.waits, (int)lengthy.polls, cases[k].scene);
    }
    give_back();
}

GPU_TEST(waits, dropping_removed_particles_takes_none) {
    load_scene("gravity: [0, 0, 0]\ngroups: {a: {solver: vfx, radius: 0.01, "
               "sources: [{fill: box, count: 100}]}}");
    step(2, 0.01);
    particles before = read_particles();
    OK(silt_group_remove(fx.group, before.id, 70, &fx.error));
    stats();
    REQUIRE(cost_of_frame(0.01).waits == 1);
    REQUIRE(silt_group_get_array(fx.group, "position", &fx.error)->slots == 30);
    particles after = read_particles();
    REQUIRE(after.count == 30 && memcmp(after.id, before.id + 70, 30 * sizeof *after.id) == 0);
}

TEST(waits, a_dynamic_body_takes_one_a_substep_for_all_groups) {
    use_backend(SILT_BACKEND_FRAGMENT);
    load_scene(TANK "colliders: [{shape: circle, radius: 0.03, position: [0.1, 0.1], mass: 2}]\n"
                    "groups: {a: {solver: pbd, " FILL "}, b: {solver: pbd, " UPPER_FILL "}}");
    step(1, 0.005);
    cost_of_frame(0.005);
    cost frame = cost_of_frame(0.02);
    CHECK(frame.substeps > 2 && frame.waits == 2 + frame.substeps, "%u substeps wait %d times",
          frame.substeps, (int)frame.waits);
}

// At each run of the kernel, every particle pushes the collider by 1 along x, and counts that.
static const silt_source push_glsl = {"push.glsl",
                                      "void push(int i) {\n"
                                      "    Contact met = nearest_collider(position(i), 100.0);\n"
                                      "    press(met, position(i), 0.0, vec(1.0, 0.0), vec(0.0));\n"
                                      "    set_pushes(pushes(i) + 1.0);\n"
                                      "}\n"};
static const silt_field push_fields[] = {{.name = "pushes"}};
static const silt_kernel push_kernels[] = {
    {.name = "push", &push_glsl, "position pushes colliders", "pushes colliders"}};

static int runs;
static double pushes_at_plan;

static void plan_pushes(const silt_host *host, silt_plan *plan) {
    (void)plan;
    pushes_at_plan = host->reduce(host, "pushes", SILT_SUM);
}

static void step_pushes(const silt_host *host) {
    for (int run = 0; run < runs; run++) {
        host->run(host, "push");
    }
}

static const silt_solver_desc pusher = {SILT_SOLVER_HEADER,
                                        .name = "pusher",
                                        .fields = SILT_TABLE(push_fields),
                                        .kernels = SILT_TABLE(push_kernels),
                                        .plan = plan_pushes,
                                        .step = step_pushes};

static silt_collider *open_pushers(uint32_t count, float mass) {
    silt_world_desc world = silt_world_defaults();
    world.dimensions = 2;
    world.gravity[1] = 0;
    make_world(&world, &pusher);
    silt_collider_desc ball = silt_collider_defaults();
    ball.motion.position[0] = ball.motion.position[1] = 0.5F;
    ball.radius = 0.1F;
    ball.mass = mass;
    silt_collider *added = silt_collider_add(fx.world, &ball, &fx.error);
    OK(added);
    add_particles(count, test_alloc(count, sizeof(float[3])), NULL, 0.01F);
    stats();
    return added;
}

GPU_TEST(waits, no_impulse_is_lost_when_more_come_than_were_expected) {
    enum { COUNT = 3000 };
    silt_collider *ball = open_pushers(COUNT, 1e9F);
    runs = 3;
    for (int frame = 0; frame < 3; frame++) {
        cost spent = cost_of_frame(0.01);
        REQUIRE(silt_collider_get_state(ball)->impulse[0] == runs * COUNT);
        REQUIRE(frame == 0 ? spent.waits > 2 : spent.waits == 2);
    }
    runs = 20; // more than are held at once
    step(1, 0.01);
    REQUIRE(silt_collider_get_state(ball)->impulse[0] == runs * COUNT);
}

GPU_TEST(waits, a_reduction_that_is_read_ahead_is_never_stale) {
    open_pushers(3000, 0);
    runs = 1;
    for (int frame = 0; frame < 3; frame++) {
        cost spent = cost_of_frame(0.01);
        REQUIRE(pushes_at_plan == 3000 * frame && (frame == 0 || spent.waits == 1));
    }
    OK(silt_group_remove(fx.group, (const uint32_t[]){7}, 1, &fx.error));
    step(1, 0.01);
    REQUIRE(pushes_at_plan == 2999 * 3);

    add_particles(1, (const float[3]){0}, NULL, 0.01F);
    silt_spread spread;
    OK(silt_group_reduce(fx.group, "pushes", &spread, &fx.error));
    REQUIRE(spread.sum == 2999 * 4 && spread.min == 0);
}
