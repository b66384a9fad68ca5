// Sets, lattices, transfers, matrices and scalars, against sums that are made here on the host.
#include "tests/support/harness.h"

#include "surveyor.glsl.h"

#include <stdlib.h>

enum { LEVELS = 3, COUNTERS = 1500 };

static const float radius = 0.01F;
static const double spacing = 0.04;

static const silt_field fields[] = {
    {.name = "found_mass"},
    {.name = "found_flow", .type = SILT_VECTOR},
    {.name = "found_nearby"},
    {.name = "turned", .type = SILT_MATRIX, .flags = SILT_FIELD_HIDDEN},
    {.name = "turned_back", .type = SILT_VECTOR},
};

static const silt_field node_fields[] = {
    {.name = "node_mass"},
    {.name = "momentum", .type = SILT_VECTOR},
    {.name = "moment", .type = SILT_VECTOR},
    {.name = "held"},
    {.name = "nearby"},
};

static const silt_field counter_fields[] = {{.name = "tally_of", .type = SILT_INT}};

static const silt_set sets[] = {
    {"counters", SILT_SET_PLAIN, COUNTERS, .fields = SILT_TABLE(counter_fields)},
    {"grid", SILT_SET_LATTICE, 0, .fields = SILT_TABLE(node_fields)},
};

static const silt_device_scalar scalars[] = {
    {.name = "listed"},           {.name = "total_mass"},       {.name = "total_moment"},
    {.name = "counted"},          {.name = "astray", SILT_MAX}, {.name = "slowest", SILT_MIN},
    {.name = "answer", SILT_MAX},
};

static const silt_kernel kernels[] = {
    {.name = "spread",
     &surveyor_glsl,
     "velocity mass",
     "node_mass momentum moment",
     .into = "grid"},
    {.name = "survey",
     &surveyor_glsl,
     "position node_mass moment lattice.particles",
     "held astray listed total_mass total_moment",
     "grid"},
    {.name = "coarsen", &surveyor_glsl, "finer.held", "held", "grid"},
    {.name = "look_round", &surveyor_glsl, "held", "nearby", "grid"},
    {.name = "hand_down", &surveyor_glsl, "coarser.nearby", "nearby", "grid"},
    {.name = "read_back",
     &surveyor_glsl,
     "position velocity turned node_mass momentum nearby",
     "found_mass found_flow found_nearby turned turned_back slowest"},
    {.name = "keep_count", &surveyor_glsl, "tally_of listed", "tally_of counted", "counters"},
    {.name = "fly_on", &surveyor_glsl, "position velocity", "position"},
    {.name = "try_push", &surveyor_glsl, "momentum", "colliders.trial", "grid"},
    {.name = "push", &surveyor_glsl, "momentum colliders.trial", "colliders answer", "grid"},
};

static const silt_figure figures[] = {
    {"listed", "listed", SILT_SUM},   {"total_mass", "total_mass", SILT_SUM},
    {"astray", "astray", SILT_MAX},   {"slowest", "slowest", SILT_MIN},
    {"counted", "counted", SILT_SUM}, {"total_moment", "total_moment", SILT_SUM},
    {"answer", "answer", SILT_MAX},
};

static double substeps = 1;
static int levels = LEVELS;
static void (*after_reading)(const silt_host *host);

static void plan(const silt_host *host, silt_plan *result) {
    (void)host;
    result->substeps = substeps;
    result->levels = levels;
}

static void take_step(const silt_host *host) {
    host->build_lattice(host);
    host->run(host, "spread");
    host->run(host, "survey");
    host->discard(host, "moment");
    for (int level = 1; level < LEVELS; level++) {
        host->run_level(host, "coarsen", level);
    }
    host->run_level(host, "look_round", LEVELS - 1);
    for (int level = LEVELS - 2; level >= 0; level--) {
        host->run_level(host, "hand_down", level);
    }
    host->run(host, "read_back");
    host->run(host, "keep_count");
    if (after_reading) {
        after_reading(host);
    }
}

static const silt_solver_desc solver = {SILT_SOLVER_HEADER,
                                        .name = "surveyor",
                                        .fields = SILT_TABLE(fields),
                                        .sets = SILT_TABLE(sets),
                                        .scalars = SILT_TABLE(scalars),
                                        .kernels = SILT_TABLE(kernels),
                                        .figures = SILT_TABLE(figures),
                                        .plan = plan,
                                        .step = take_step};

static silt_world_desc domain;

static double figure(const char *name) {
    double value = NAN;
    for (size_t i = 0; i < SILT_COUNT(figures); i++) {
        if (strcmp(figures[i].name, name) == 0) {
            OK(silt_group_figure(fx.group, &figures[i], &value, &fx.error));
        }
    }
    return value;
}

static void open_domain(int dimensions, double x, double y, double z, silt_wall walls) {
    domain = silt_world_defaults();
    domain.dimensions = dimensions;
    const double size[3] = {x, y, z};
    for (int axis = 0; axis < 3; axis++) {
        domain.min[axis] = domain.gravity[axis] = 0;
        domain.max[axis] = (float)size[axis];
        domain.walls[axis] = walls;
    }
    make_world(&domain, &solver);
}

// In a box about a point, with masses of any size from 10^-decades to 10^decades.
static void add_cloud(uint32_t count, double centre, double width, double decades, double speed) {
    float(*x)[3] = test_alloc(count, sizeof *x);
    float(*v)[3] = test_alloc(count, sizeof *v);
    float *radii = test_alloc(count, sizeof *radii);
    float *masses = test_alloc(count, sizeof *masses);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < domain.dimensions; axis++) {
            double middle = centre * domain.max[axis];
            x[i][axis] = (float)test_random(fmax(middle - width / 2, 0),
                                            fmin(middle + width / 2, 0.9999 * domain.max[axis]));
            v[i][axis] = (float)test_random(-speed, speed);
        }
        radii[i] = radius;
        masses[i] = (float)pow(10, test_random(-decades, decades));
    }
    const silt_values values[] = {
        {"position", x}, {"velocity", v}, {"radius", radii}, {"mass", masses}};
    OK(silt_group_add(fx.group, count, values, SILT_COUNT(values), &fx.error));
}

static int cells_along(int axis) {
    return (int)fmax(round(domain.max[axis] / spacing), 1);
}

static float in_cells(const float *x, int axis) {
    return x[axis] * (float)(cells_along(axis) / (double)domain.max[axis]);
}

static double spline(double d) {
    return fabs(d) < 0.5 ? 0.75 - d * d : fabs(d) < 1.5 ? 0.5 * pow(1.5 - fabs(d), 2) : 0;
}

// What j weighs at the node of i's cell, and how often its coarsest cell is beside i's.
static void relate(const float *own, const float *other, double *weight, double *beside) {
    *weight = *beside = 1;
    for (int axis = 0; axis < domain.dimensions; axis++) {
        int wraps = domain.walls[axis] == SILT_WALL_PERIODIC;
        int cell = (int)in_cells(own, axis);
        int coarse_cells = (cells_along(axis) + 3) / 4;
        int apart = (cell + !wraps) / 4 - ((int)in_cells(other, axis) + !wraps) / 4;
        double sum = 0;
        int times = 0;
        for (int image = -wraps; image <= wraps; image++) {
            sum += spline(cell + 0.5 - in_cells(other, axis) + image * cells_along(axis));
            times += abs(apart + image * coarse_cells) <= 1;
        }
        *weight *= sum;
        *beside *= times;
    }
}

static void check_sums(void) {
    step(1, 0.01);
    particles p = read_particles();
    const float *masses = silt_snapshot_field(p.snapshot, "found_mass");
    const float(*flows)[3] = silt_snapshot_field(p.snapshot, "found_flow");
    const float *nearby = silt_snapshot_field(p.snapshot, "found_nearby");
    double total = 0;
    double slowest = INFINITY;
    for (uint32_t i = 0; i < p.count; i++) {
        double mass = 0;
        double momentum = 0;
        double count = 0;
        double rounding = 0;
        for (uint32_t j = 0; j < p.count; j++) {
            double weight = 0;
            double beside = 0;
            relate(p.x[i], p.x[j], &weight, &beside);
            mass += weight * p.mass[j];
            momentum += weight * p.mass[j] * p.v[j][1];
            rounding += (1e-5 + 1e-7 * cells_along(0)) * sqrt(weight) * p.mass[j];
            count += beside;
        }
        NEAR(masses[i], mass, rounding);
        NEAR(flows[i][1], momentum / mass, 2 * rounding / mass);
        NEAR(nearby[i], count, 0);
        total += p.mass[i];
        slowest = fmin(slowest, hypotf(hypotf(p.v[i][0], p.v[i][1]), p.v[i][2]));
    }
    NEAR(figure("listed"), p.count, 0);
    NEAR(figure("total_mass"), total, 1e-5 * total);
    NEAR(figure("total_moment"), 0, 1e-5 * total); // the spline's first moment
    NEAR(figure("astray"), 0, 1e-6 * domain.max[0]);
    NEAR(figure("slowest"), slowest, 1e-6);
}

// The least limits also choose the ways that a GPU takes.
GPU_TEST(lattice, sums_match_the_hosts) {
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    for (int dimensions = fx.target == TARGET_ES30 ? 3 : 2; dimensions <= 3; dimensions++) {
        open_domain(dimensions, 0.83, 0.5, 0.3, SILT_WALL_CLOSED);
        add_cloud(900, 0.5, 1, 0, 1);
        check_sums();
        add_cloud(300, 0.1, 0.1, 15, 1);
        check_sums();

        if (dimensions == 2 && !validating()) {
            continue;
        }
        // Of 9, 1 and 6 cells: blocks are cut short, and a cell is its own neighbour.
        open_domain(dimensions, 0.36, 0.04, 0.24, SILT_WALL_PERIODIC);
        add_cloud(3, 1, 0.03, 0, 1);
        check_sums();
        add_cloud(300, 0.5, 1, 1, 1);
        check_sums();

        open_domain(dimensions, 60, 30, 20, SILT_WALL_OPEN);
        add_cloud(400, 0.1, 0.3, 1, 1);
        add_cloud(1, 0.97, 0.1, 1, 1);
        check_sums();
        add_cloud(12, 0.5, 10, 1, 1);
        check_sums();
    }
}

BACKEND_TEST(lattice, matrices_and_plain_sets_last_and_are_checkpointed) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_domain(dimensions, 1, 1, 1, SILT_WALL_CLOSED);
        add_cloud(200, 0.5, 0.4, 0, 1);
        step(2, 0.01);
        saved_world state = save_world();
        open_domain(dimensions, 1, 1, 1, SILT_WALL_CLOSED);
        restore_world(state);
        NEAR(figure("listed"), 200, 0);
        add_cloud(7, 0.5, 0.4, 0, 1);
        step(1, 0.01);

        // Each counter has gained its index twice, and sees how many particles were added.
        NEAR(figure("counted"), (COUNTERS - 1.0) * COUNTERS + 7.0 * COUNTERS, 0);
        particles p = read_particles();
        const float(*product)[3] = silt_snapshot_field(p.snapshot, "turned_back");
        for (uint32_t i = 0; i < p.count; i++) {
            double along = p.v[i][0] + 10.0 * p.v[i][1] + 100.0 * p.v[i][2];
            for (int axis = 0; axis < 3; axis++) {
                NEAR(product[i][axis], (i < 200 ? 2.0 : 0.0) * p.x[i][axis] * along, 1e-4);
            }
        }
    }
}

static void fly_on(const silt_host *host) {
    host->run(host, "fly_on");
}

static uint64_t waits(void) {
    return silt_device_get_info(fx.device)->waits;
}

SLOW_TEST(lattice, it_keeps_up_with_a_burst_and_waits_only_then) {
    after_reading = fly_on;
    substeps = 12;
    open_domain(3, 40, 40, 40, SILT_WALL_OPEN);
    add_cloud(700, 0.5, 0.2, 0, 1);
    step(1, 0.01);
    uint64_t before = waits();
    step(1, 0.01);
    CHECK(waits() - before <= 2, "%d waits in a calm frame", (int)(waits() - before));
    step(1, 3);
    NEAR(figure("listed"), 700, 0);
    NEAR(figure("total_mass"), 700, 0.01);
    NEAR(figure("astray"), 0, 1e-4);
}

static void push(const silt_host *host) {
    host->run(host, "try_push");
    host->run(host, "push");
}

// The spline keeps momentum, and its moment about any point.
SLOW_TEST(lattice, nodes_push_on_a_body_as_their_trial_foretold) {
    after_reading = push;
    open_domain(3, 1, 1, 1, SILT_WALL_CLOSED);
    silt_collider_desc ball = silt_collider_defaults();
    ball.radius = 0.1F;
    ball.mass = 5000;
    ball.motion = (silt_motion){.position = {0.5F, 0.5F, 0.5F}};
    silt_collider *body = silt_collider_add(fx.world, &ball, &fx.error);
    OK(body);
    add_cloud(500, 0.25, 0.3, 0, 1);
    particles p = read_particles();
    double momentum = 0;
    double moment = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        momentum += p.v[i][0];
        moment += (p.x[i][0] - 0.5) * p.v[i][1] - (p.x[i][1] - 0.5) * p.v[i][0];
    }
    step(1, 1e-4);
    const silt_collider_state *state = silt_collider_get_state(body);
    double spin = moment / (0.4 * ball.mass * 0.1 * 0.1);
    NEAR(state->velocity[0], momentum / ball.mass, 1e-7);
    NEAR(state->spin[2] * M_PI / 180, spin, 1e-4);
    NEAR(figure("answer"), momentum / ball.mass - spin, 1e-4);
}

static void transfer_after_moving(const silt_host *host) {
    host->run(host, "fly_on");
    host->run(host, "spread");
}

static void read_what_lapsed(const silt_host *host) {
    host->build_lattice(host);
    host->run(host, "look_round");
}

static void read_what_was_discarded(const silt_host *host) {
    host->discard(host, "moment held");
    host->run(host, "look_round");
}

static void discard_a_particles_field(const silt_host *host) {
    host->discard(host, "held velocity");
}

static void go_below_the_finest(const silt_host *host) {
    host->run(host, "coarsen");
}

static void go_past_the_coarsest(const silt_host *host) {
    host->run_level(host, "look_round", LEVELS);
}

TEST(lattice, misuse_is_named) {
    static const struct {
        void (*misuse)(const silt_host *host);
        const char *message;
    } cases[] = {{transfer_after_moving, "spread needs the particles where the lattice found them"},
                 {read_what_lapsed, "look_round needs 'held' at level 0"},
                 {read_what_was_discarded, "look_round needs 'held' at level 0"},
                 {discard_a_particles_field, "can discard only fields of its lattice"},
                 {go_below_the_finest, "coarsen reads a level that is finer than level 0"},
                 {go_past_the_coarsest, "cannot run at level 3: its last is 2"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        after_reading = cases[i].misuse;
        open_domain(2, 1, 1, 1, SILT_WALL_CLOSED);
        add_cloud(10, 0.5, 0.2, 0, 1);
        REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_SOLVER, cases[i].message);
    }
    open_domain(3, 5000, 5000, 5000, SILT_WALL_CLOSED);
    add_cloud(10, 0.5, 0.2, 0, 1);
    REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_LIMIT, "domain is too large");
    levels = 9;
    REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_SOLVER, "1 to 6 levels");
}

TEST(lattice, faulty_tables_are_refused) {
    static const struct {
        silt_kernel kernel;
        const char *message;
    } cases[] = {
        {{.name = "k", &surveyor_glsl, "", "held"}, "not a field of what it runs over"},
        {{.name = "k", &surveyor_glsl, "", "velocity", "grid"}, "not a field of what it runs over"},
        {{.name = "k", &surveyor_glsl, "", "held", "mesh"}, "`over` that names no set"},
        {{.name = "k", &surveyor_glsl, "", "tally_of", .into = "counters"}, "names no lattice"},
        {{.name = "k", &surveyor_glsl, "", "held listed", .into = "grid"}, "a transfer adds only"},
        {{.name = "k", &surveyor_glsl, "held", "held", .into = "grid"}, "a field that it adds to"},
        {{.name = "k", &surveyor_glsl, "finer.held", "velocity"}, "a field of the lattice that"},
        {{.name = "k", &surveyor_glsl, "neighbors", "held", "grid"}, "for kernels over particles"},
        {{.name = "k", &surveyor_glsl, "", "colliders.trial"}, "for kernels over sets"},
        {{.name = "held", &surveyor_glsl, "", "velocity"}, "already in use"},
    };
    silt_registry *registry = silt_registry_create(NULL, 0, &fx.error);
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        silt_solver_desc faulty = solver;
        faulty.kernels = (silt_table){&cases[i].kernel, 1, sizeof(silt_kernel)};
        REFUSED(silt_registry_add(registry, &faulty, &fx.error), SILT_ERROR_SOLVER,
                cases[i].message);
    }
    silt_registry_destroy(registry);
}
