// Elements, neighbours of particles that stay in place, and peers, against sums on the host.
#include "tests/support/harness.h"

#include "truss.glsl.h"

enum { SOURCE = SILT_PARAM_SOURCE, HIDDEN = SILT_FIELD_HIDDEN };

static const silt_param params[] = {
    {.name = "range", .max = 10},
    {.name = "shift", .type = SILT_VECTOR, .min = -1, .max = 1},
    {.name = "spokes", .type = SILT_INT, .flags = SOURCE, .value = {5}, .max = 1e9},
    {.name = "stray", .type = SILT_INT, .flags = SOURCE, .max = 1e9},
};
static const silt_field fields[] = {
    {.name = "load"},
    {.name = "order", .type = SILT_UINT},
    {.name = "age_of_bars", .type = SILT_INT},
    {.name = "near", .type = SILT_INT},
    {.name = "partners"},
    {.name = "seen"},
    {.name = "change", .type = SILT_VECTOR, .flags = HIDDEN},
};
static const silt_field bar_fields[] = {
    {.name = "rest_length"}, {.name = "stretch"}, {.name = "runs", .type = SILT_INT}};
static const silt_field peer_fields[] = {{.name = "their_partners"}};
static const silt_set sets[] = {
    {.name = "bars", .kind = SILT_SET_ELEMENTS, .corners = 2, .fields = SILT_TABLE(bar_fields)},
    {.name = "others", .kind = SILT_SET_PEERS, .fields = SILT_TABLE(peer_fields)},
};

#define BOTH "position velocity mass peer.position peer.velocity peer.mass peer.neighbors "

static const silt_kernel kernels[] = {
    {.name = "drift", &truss_glsl, "position velocity", "position"},
    {.name = "measure_bars",
     &truss_glsl,
     "position bars.corners rest_length runs",
     "stretch runs",
     .over = "bars"},
    {.name = "gather",
     &truss_glsl,
     "bars.incidence bars.corners stretch runs",
     "load order age_of_bars"},
    {.name = "count_near", &truss_glsl, "id position radius neighbors", "near"},
    {.name = "count_peers", &truss_glsl, BOTH "peer.viscosity", "partners seen"},
    {.name = "count_own", &truss_glsl, BOTH, "their_partners", .over = "others"},
    {.name = "find_change", &truss_glsl, BOTH "partners their_partners", "change"},
    {.name = "drag_peers",
     &truss_glsl,
     BOTH "partners their_partners peer.pins",
     "peer.motion",
     .over = "others"},
    {.name = "take_change", &truss_glsl, "velocity change", "velocity"},
};

// A hub in the middle, and spokes to random places. Each bar's rest length is 0.1.
static void make_wheel(const silt_host *host, silt_batch *batch) {
    double spokes = host->param(host, "spokes");
    batch->resize(batch, spokes + 1);
    float(*x)[3] = batch->field(batch, "position");
    float(*v)[3] = batch->field(batch, "velocity");
    float *radii = batch->field(batch, "radius");
    silt_corners *bars = batch->elements(batch, "bars", spokes);
    float *lengths = batch->element_field(batch, "rest_length");
    for (uint32_t i = 0; lengths && i < batch->count; i++) {
        radii[i] = (float)batch->radius;
        for (int axis = 0; axis < host->dimensions; axis++) {
            x[i][axis] = i ? (float)batch->random(batch, 0.1, 0.9) : 0.5F;
            v[i][axis] = i ? (float)batch->random(batch, -0.1, 0.1) : 0;
        }
        if (i > 0) {
            bars[i - 1][i % 2] = i + (uint32_t)host->param(host, "stray");
            lengths[i - 1] = 0.1F;
        }
    }
}

static void make_outline(const silt_host *host, silt_batch *batch) {
    const silt_welded_mesh *mesh = batch->mesh;
    (void)host;
    batch->resize(batch, mesh->point_count);
    float(*x)[3] = batch->field(batch, "position");
    float *radii = batch->field(batch, "radius");
    silt_corners *bars = batch->elements(batch, "bars", mesh->face_count);
    for (uint32_t i = 0; bars && i < mesh->point_count; i++) {
        memcpy(x[i], mesh->points[i], sizeof *x);
        radii[i] = (float)batch->radius;
    }
    for (uint32_t f = 0; bars && f < mesh->face_count; f++) {
        memcpy(bars[f], mesh->faces[f], sizeof *mesh->faces);
    }
}

static const silt_generator generators[] = {
    {.name = "wheel", make_wheel, "spokes stray"},
    {.name = "outline", make_outline, "", SILT_GENERATOR_TAKES_MESH}};

static void plan_coupling(const silt_host *host, const silt_peer *peer, silt_plan *plan) {
    plan->reach = peer->friction == 7 ? 0 : host->param(host, "range");
    plan->substeps = 1;
}

static void couple(const silt_host *host, const silt_peer *peer) {
    static const char *const order[] = {"count_peers", "count_own", "find_change", "drag_peers",
                                        "take_change"};
    (void)peer;
    for (size_t k = 0; k < SILT_COUNT(order); k++) {
        host->run(host, order[k]);
    }
}

static void advance(const silt_host *host) {
    host->run(host, "drift");
    host->sort(host);
    for (size_t k = 1; k < 4; k++) {
        host->run(host, kernels[k].name);
    }
}

static const silt_solver_desc truss = {SILT_SOLVER_HEADER,
                                       .name = "truss",
                                       .params = SILT_TABLE(params),
                                       .fields = SILT_TABLE(fields),
                                       .kernels = SILT_TABLE(kernels),
                                       .step = advance,
                                       .sets = SILT_TABLE(sets),
                                       .generators = SILT_TABLE(generators),
                                       .plan_coupling = plan_coupling,
                                       .couple = couple};

static bool try_truss(const char *yaml) {
    silt_world_desc world = silt_world_defaults();
    make_world(&world, &truss);
    return try_scene(
        test_format("gravity: [0, 0%s]\n%s", strstr(yaml, "dimensions: 2") ? "" : ", 0", yaml));
}

static double apart(const float *a, const float *b) {
    return hypot(hypot((double)a[0] - b[0], (double)a[1] - b[1]), (double)a[2] - b[2]);
}

// The wheel whose hub is particle `hub` and whose first bar is `first`.
static void check_wheel(particles p, uint32_t hub, uint32_t first, uint32_t spokes, int steps) {
    const float *loads = silt_snapshot_field(p.snapshot, "load");
    const uint32_t *orders = silt_snapshot_field(p.snapshot, "order");
    const int32_t *ages = silt_snapshot_field(p.snapshot, "age_of_bars");
    double total = 0;
    uint32_t trace = 0;
    for (uint32_t k = 1; k <= spokes; k++) {
        double stretch = apart(p.x[hub], p.x[hub + k]) - 0.1;
        NEAR(loads[hub + k], stretch, 1e-6);
        REQUIRE(orders[hub + k] == 2 * (first + k - 1) + k % 2 + 1 && ages[hub + k] == steps);
        total += stretch;
        trace = trace * 31 + 2 * (first + k - 1) + (1 - k % 2) + 1;
    }
    NEAR(loads[hub], total, 1e-5 * spokes);
    REQUIRE(orders[hub] == trace);
}

GPU_TEST(elements, are_gathered_in_order_with_no_cap) {
    OK(try_truss(
        "groups: {a: {solver: truss, radius: 0.03, sources: [{generate: wheel, spokes: 1500}, "
        "{fill: box, count: 8}, {emit: point, rate: 10}]}}"));
    step(2, 0.25);
    uint32_t hub = stats().count;
    set_param("spokes", 7);
    OK(silt_group_generate(fx.group, 0.03F, 3, &fx.error));
    step(1, 0.25);
    particles p = read_particles();
    check_wheel(p, 0, 0, 1500, 3);
    check_wheel(p, hub, 1500, 7, 1);
    const uint32_t *orders = silt_snapshot_field(p.snapshot, "order");
    for (uint32_t i = 1501; i < p.count; i++) {
        REQUIRE(orders[i] == 0 || (i >= hub && i < hub + 8));
    }
}

GPU_TEST(elements, go_with_neighbours) {
    OK(try_truss(test_format(
        "dimensions: %d\ngroups: {a: {solver: truss, radius: 0.03, sources: [{generate: "
        "wheel, spokes: 1100}]}}",
        fx.target == TARGET_FRAGMENT ? 2 : 3)));
    step(1, 0.25);
    OK(silt_group_remove(fx.group, (const uint32_t[]){5, 700}, 2, &fx.error));
    step(2, 0.25);
    particles p = read_particles();
    const int32_t *near = silt_snapshot_field(p.snapshot, "near");
    uint32_t pairs = 0;
    for (uint32_t i = 0; i < p.count; i++) {
        int32_t sum = 0;
        bool unsure = false;
        for (uint32_t j = 0; j < p.count; j++) {
            double gap = j == i ? 1 : apart(p.x[i], p.x[j]) - 0.06;
            unsure |= fabs(gap) < 1e-7;
            sum += gap < 0 ? (int32_t)p.id[j] + 1 : 0;
            pairs += gap < 0;
        }
        CHECK(unsure || near[i] == sum, "particle %u found %d, not %d", p.id[i], near[i], sum);
    }
    REQUIRE(p.count == 1099 && pairs > 1000);
}

// The second wheel is not in the scene, and most of the first has been removed.
BACKEND_TEST(elements, survive_a_checkpoint_a_rebuilt_solver_and_removals) {
    const char *scene =
        "groups: {a: {solver: truss, sources: [{fill: box, count: 64}, {generate: wheel}]}}";
    OK(try_truss(scene));
    step(1, 0.25);
    uint32_t ids[64];
    for (uint32_t i = 0; i < 64; i++) {
        ids[i] = i;
    }
    OK(silt_group_remove(fx.group, ids, 64, &fx.error));
    OK(silt_group_generate(fx.group, 0.01F, 3, &fx.error));
    step(1, 0.25);
    saved_world saved = save_world();
    OK(try_truss(scene));
    restore_world(saved);
    step(1, 0.25);
    OK(silt_group_set_solver(fx.group, silt_registry_add(fx.registry, &truss, &fx.error),
                             &fx.error));
    step(1, 0.25);
    check_wheel(read_particles(), 0, 0, 5, 4);
    check_wheel(read_particles(), 6, 5, 5, 3);
}

TEST(elements, a_generator_is_given_a_welded_mesh) {
    const char *path =
        write_scratch("seams.obj", "v .2 .2 .2\nv .8 .2 .2\nv .2 .8 .2\nv .8 .2 .2\nv .2 .8 .2\n"
                                   "v .8 .8 .2\nf 1 2 3\nf 4 6 5\nf 2 4 1\n");
    OK(try_truss(test_format(
        "groups: {a: {solver: truss, sources: [{generate: outline, file: '%s'}]}}", path)));
    step(1, 0.25);
    silt_spread load;
    OK(silt_group_reduce(fx.group, "load", &load, &fx.error));
    REQUIRE(stats().count == 4);
    NEAR(load.sum, 4 * 0.6, 1e-6);
}

TEST(elements, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"{generate: wheel, stray: 9}", "names particle 10, of 6 new ones"},
        {"{generate: wheel, file: a.obj}", "unknown key"},
        {"{generate: outline}", "needs a `file`"},
        {"{generate: outline, spokes: 3}", "unknown key"},
        {"{generate: axle}", "wheel"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REQUIRE(
            !try_truss(test_format("groups: {a: {solver: truss, sources: [%s]}}", cases[i][0])));
        CONTAINS(fx.error.message, cases[i][1]);
    }
}

static double momentum_along_x(void) {
    double total = 0;
    for (size_t g = 0; g < 2; g++) {
        total += silt_group_stats(silt_world_group(fx.world, g), &fx.error)->momentum[0];
    }
    return total;
}

#define PAIR                                                                                       \
    "domain: {walls: periodic}\ngroups:\n"                                                         \
    "  a: {solver: truss, touches: b, params: {range: 0.12}, sources: [{generate: wheel, spokes: " \
    "300}]}\n"

// The peer's own cells are much narrower than the coupling's reach, and it is sorted in every step.
GPU_TEST(peers, are_all_found_and_trade_momentum_exactly) {
    OK(try_truss(
        PAIR
        "  b: {solver: elastic, radius: 0.004, mass: 0.002, sources: [{fill: box, count: 1500, "
        "velocity: [0.2, 0, 0]}]}"));
    particles own = read_particles();
    fx.group = silt_world_group(fx.world, 1);
    OK(silt_group_set_param(fx.group, "substeps", &(double){1}, &fx.error));
    particles other = read_particles();
    double before = momentum_along_x();
    step(1, 0.01);
    fx.group = silt_world_group(fx.world, 0);
    const float *partners = silt_snapshot_field(read_particles().snapshot, "partners");
    for (uint32_t i = 0; i < own.count; i++) {
        int sure = 0;
        int unsure = 0;
        for (uint32_t j = 0; j < other.count; j++) {
            double square = 0;
            for (int axis = 0; axis < 3; axis++) {
                square += pow(remainder((double)own.x[i][axis] - other.x[j][axis], 1), 2);
            }
            sure += sqrt(square) < 0.12 - 1e-6;
            unsure += fabs(sqrt(square) - 0.12) <= 1e-6;
        }
        CHECK(partners[i] >= (float)sure && partners[i] <= (float)(sure + unsure), "%g for %d",
              partners[i], sure);
    }
    step(20, 0.01);
    NEAR(momentum_along_x(), before, 1e-5 * before);
    REQUIRE(stats().momentum[0] > 0.2 * before);
}

TEST(peers, may_lack_a_field_be_pinned_or_change_solver) {
    OK(try_truss(
        PAIR "  b: {solver: pbd, radius: 0.01, sources: [{fill: box, max: [1, 0.4, 1], count: 27}, "
             "{fill: box, min: [0, 0.6, 0], count: 27, pinned: 1}]}"));
    silt_group *a = fx.group;
    silt_group *b = fx.group = silt_world_group(fx.world, 1);
    OK(silt_group_set_param(a, "range", &(double){1e-4}, &fx.error));
    OK(silt_group_set_param(a, "shift", (const double[3]){0, 0, 0.01}, &fx.error));
    particles start = read_particles();
    step(1, 0.001);
    particles end = read_particles();
    for (uint32_t i = 0; i < end.count; i++) {
        NEAR(end.x[i][2] - start.x[i][2], i < 27 ? 0.01 : 0, 1e-6);
    }

    OK(silt_group_set_param(a, "range", &(double){0.3}, &fx.error));
    OK(silt_group_set_solver(b, silt_registry_find(fx.registry, "sph", &fx.error), &fx.error));
    float thick[54];
    for (size_t i = 0; i < 54; i++) {
        thick[i] = 0.5F;
    }
    OK(silt_group_set_values(b, 54, &(silt_values){"viscosity", thick}, 1, &fx.error));
    step(1, 0.001);
    silt_spread seen;
    OK(silt_group_reduce(a, "seen", &seen, &fx.error));
    REQUIRE(seen.max == 0.5);
}

static void use_peer_too_soon(const silt_host *host) {
    host->run(host, "count_peers");
}

TEST(peers, are_there_only_while_a_solver_couples) {
    OK(try_truss(PAIR "  b: {solver: vfx, sources: [{fill: box, count: 500}]}"));
    silt_touch_desc declined = silt_touch_defaults();
    declined.friction = 7;
    OK(silt_group_set_touch_as(fx.group, silt_world_group(fx.world, 1), &declined, &fx.error));
    step(1, 0.01);
    silt_spread partners;
    OK(silt_group_reduce(fx.group, "partners", &partners, &fx.error));
    REQUIRE(partners.max == 0);
    declined.restitution = 2;
    REFUSED(silt_group_set_touch_as(fx.group, silt_world_group(fx.world, 1), &declined, &fx.error),
            SILT_ERROR_INPUT, "at most 1");

    silt_solver_desc eager = truss;
    eager.step = use_peer_too_soon;
    silt_world_desc world = silt_world_defaults();
    make_world(&world, &eager);
    OK(silt_group_generate(fx.group, 0.01F, 1, &fx.error));
    REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_SOLVER, "only in `couple`");
}
