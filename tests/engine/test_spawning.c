// Particles from particles: sub-emitters, and solvers that spawn.
#include "tests/support/harness.h"

#include "breeder.glsl.h"

#define FIELD(type, p, name) ((const type *)silt_snapshot_field((p).snapshot, name))
#define FLAT "dimensions: 2\ndomain: {min: [-50, 0], max: [50, 100]}\n"

static const double g = 9.81;

static particles read_group(size_t index) {
    fx.group = silt_world_group(fx.world, index);
    return read_particles();
}

static uint32_t count_of(size_t index) {
    fx.group = silt_world_group(fx.world, index);
    return stats().count;
}

// Shells at x = 0, 0.1, ... that are thrown up, and die in turn.
static void write_shells(int count) {
    const char *rows = "x,y,vx,vy,lifetime\n";
    for (int k = 0; k < count; k++) {
        rows = test_format("%s%g,10,1,4,%g\n", rows, 0.1 * k, 0.105 + 0.01 * k);
    }
    write_scratch("p.csv", rows);
}

SLOW_GPU_TEST(spawning, children_leave_from_where_and_when_their_parent_died) {
    enum { SHELLS = 40, EACH = 7 };
    write_shells(SHELLS);
    for (int fps = 20; fps <= 100; fps *= 5) {
        load_scene(FLAT "groups:\n"
                        "  stars: {solver: vfx, sources: [{emit: particles, from: shells, when: "
                        "death, count: 7, inherit: 0.5, speed: 2}]}\n"
                        "  shells: {solver: vfx, sources: [{file: p.csv, color: '#ff8000'}]}");
        for (int frame = 1; frame <= fps * 3 / 5; frame++) {
            step(1, 1.0 / fps);
            REQUIRE(count_of(0) == EACH * (SHELLS - count_of(1)));
        }
        particles stars = read_group(0);
        REQUIRE(stars.count == SHELLS * EACH);
        for (uint32_t i = 0; i < stars.count; i++) {
            uint32_t shell = i / EACH;
            double death = 0.105 + 0.01 * shell;
            double age = 0.6 - death;
            double v[2] = {stars.v[i][0], stars.v[i][1] + g * age};
            REQUIRE(stars.id[i] == i && FIELD(uint32_t, stars, "color")[i] == 0x1ff8000);
            NEAR(FIELD(float, stars, "age")[i], age, 1e-5);
            NEAR(hypot(v[0] - 0.5, v[1] - 0.5 * (4 - g * death)), 2, 1e-4);
            NEAR(stars.x[i][0] - v[0] * age, 0.1 * shell + death, 1e-4);
            NEAR(stars.x[i][1] - (v[1] - 0.5 * g * age) * age, 10 + (4 - 0.5 * g * death) * death,
                 1e-4);
        }
    }
}

SLOW_TEST(spawning, births_hits_and_paths_are_counted_exactly_and_with_no_wait) {
    load_scene(FLAT "groups:\n"
                    "  rain: {solver: vfx, params: {on_hit: die}, style: {color: [0, 0, 1]}, "
                    "sources: [{emit: cone, position: [0, 1.01], direction: [1, 0], angle: 0, "
                    "speed: 3, rate: 100, stop: 0.5}]}\n"
                    "  puffs: {solver: vfx, sources: [{emit: particles, from: rain, when: birth, "
                    "count: 2, color: [1, 0, 0], inherit_color: 0.2}]}\n"
                    "  splash: {solver: vfx, sources: [{emit: particles, from: rain, when: hit, "
                    "count: 5, inherit: 1}, {emit: particles, from: rain, when: hit, count: 9, "
                    "min_speed: 5}]}\n"
                    "  wake: {solver: vfx, sources: [{emit: particles, from: rain, rate: 25}]}");
    step(1, 0.02);
    uint64_t waits = silt_device_get_info(fx.device)->waits;
    step(49, 0.02);
    REQUIRE(silt_device_get_info(fx.device)->waits - waits <= (uint64_t)4 * 49);

    double fall = sqrt(2 / g);
    particles puffs = read_group(1);
    REQUIRE(count_of(0) == 0 && puffs.count == 2 * 50);
    for (uint32_t i = 0; i < puffs.count; i++) {
        uint32_t drop = i / 2;
        NEAR(FIELD(float, puffs, "age")[i], 1 - (drop + 0.5) / 100, 1e-5);
        NEAR(puffs.x[i][0], 0, 1e-5);
        REQUIRE(FIELD(uint32_t, puffs, "color")[i] == 0x1cc0033);
    }
    particles splash = read_group(2);
    REQUIRE(splash.count == 5 * 50);
    for (uint32_t i = 0; i < splash.count; i++) {
        uint32_t drop = i / 5;
        double age = FIELD(float, splash, "age")[i];
        NEAR(age, 1 - (drop + 0.5) / 100 - fall, 2e-4);
        NEAR(splash.x[i][0], 3 * (fall + age), 2e-3);
        NEAR(splash.v[i][1], g * (fall - age), 2e-3);
    }
    REQUIRE(count_of(3) == 50 * 11); // it falls for 11.3 intervals
}

TEST(spawning, a_steady_rate_is_spread_along_the_path_at_any_frame_rate) {
    write_scratch("p.csv", "x,y,vx,vy,lifetime\n0,10,5,4,0.4\n");
    for (int fps = 2; fps <= 50; fps *= 5) {
        load_scene(FLAT "groups: {a: {solver: vfx, sources: [{file: p.csv}]}, b: {solver: vfx, "
                        "sources: [{emit: particles, from: a, rate: 1000, start: 0.1}]}}");
        step(fps / 2, 1.0 / fps);
        particles wake = read_group(1);
        REQUIRE(wake.count == 300);
        for (uint32_t i = 0; i < wake.count; i++) {
            double born = 0.1 + (i + 0.5) / 1000;
            NEAR(wake.x[i][0], 5 * born, 1e-4);
            NEAR(wake.x[i][1], 10 + (4 - 0.5 * g * born) * born - 0.5 * g * pow(0.5 - born, 2),
                 1e-4);
        }
    }
}

TEST(spawning, an_animated_rate_gives_each_parent_its_integral) {
    write_scratch("p.csv", "x,y\n0,10\n1,10\n2,10\n");
    load_scene(FLAT
               "groups: {a: {solver: vfx, sources: [{file: p.csv}]}, b: {solver: vfx, sources: "
               "[{emit: particles, from: a, rate: {keyframes: [{time: 0, value: 0}, {time: 1, "
               "value: 200}]}}]}}");
    for (int frame = 1; frame <= 20; frame++) {
        step(1, 0.03);
        NEAR(count_of(1), 3 * 100 * pow(0.03 * frame, 2), 1.5);
    }
}

TEST(spawning, a_chain_that_multiplies_meets_its_budget) {
    write_scratch("p.csv", "x,y,lifetime\n0,50,0.1\n");
    load_scene(FLAT "groups: {a: {solver: vfx, sources: [{file: p.csv}, {emit: particles, from: a, "
                    "when: death, count: 3, lifetime: 0.1, budget: 1000}]}}");
    step(1, 0.05);
    for (uint32_t expected = 3; expected <= 729; expected *= 3) {
        step(4, 0.025);
        REQUIRE(count_of(0) == expected);
    }
    step(1, 0.06);
    for (int again = 0; again < 2; again++) {
        REFUSED(silt_world_step(fx.world, 0.01, &fx.error), SILT_ERROR_LIMIT,
                "to gain 2187 children in frame 26, from 'a', which would take it past its budget "
                "of 1000 particles");
    }
}

// The parents are sorted in every step, and so have the dead moved about among them.
SLOW_TEST(spawning, a_run_repeats_and_resumes_to_the_bit) {
    const char *scene = FLAT
        "groups:\n"
        "  a: {solver: vfx, radius: 0.05, params: {collide: true, substeps: 2}, style: {trail: "
        "0.4}, sources: [{fill: box, min: [0, 5], max: [4, 8], lifetime: [0.01, 0.2]}]}\n"
        "  b: {solver: vfx, style: {mesh: {points: [[0, 0], [1, 0], [0, 1]]}}, sources: [{emit: "
        "particles, from: a, when: death, count: 3, speed: 1}]}\n"
        "  c: {solver: vfx, sources: [{emit: particles, from: b, when: birth, count: 2}]}";
    load_scene(scene);
    uint32_t parents = count_of(0);
    step(4, 0.02);
    saved_world middle = save_world();
    step(4, 0.02);
    saved_world end = save_world();
    for (int resumed = 0; resumed < 2; resumed++) {
        load_scene(scene);
        if (resumed) {
            restore_world(middle);
        }
        step(resumed ? 4 : 8, 0.02);
        REQUIRE(same_state(save_world(), end));
    }
    step(4, 0.02);
    REQUIRE(parents > 1000 && count_of(1) == 3 * parents && count_of(2) == 6 * parents);
}

TEST(spawning, particles_that_a_program_adds_follow_the_children) {
    write_shells(1);
    load_scene(FLAT "groups: {a: {solver: vfx}, b: {solver: vfx, sources: [{file: p.csv}]}}");
    silt_emitter_desc desc = silt_sub_emitter_defaults("b", SILT_WHEN_DEATH);
    desc.count = 4;
    silt_emitter *emitter = silt_emitter_add(fx.group, &desc, &fx.error);
    OK(emitter && silt_emitter_set(emitter, silt_emitter_get_desc(emitter), &fx.error));
    step(1, 0.2);
    add_particles(1, (const float[3]){7, 7}, NULL, 0.01F);
    particles all = read_particles();
    REQUIRE(all.count == 5 && all.id[4] == 4 && all.x[4][0] == 7);
    desc.from = "c";
    OK(silt_emitter_set(emitter, &desc, &fx.error));
    REFUSED(silt_world_step(fx.world, 0.1, &fx.error), SILT_ERROR_INPUT, "no such group");
}

TEST(spawning, mistakes_are_named_with_their_line) {
    static const char *const cases[][2] = {
        {"when: death", "this needs `from`"},
        {"from: nobody, when: death", "there is no group 'nobody'"},
        {"from: a", "either `when` and a `count`, or a `rate`"},
        {"from: a, when: hit, rate: 3", "and not both"},
        {"from: a, rate: 3, count: 2", "a `count` goes with `when`"},
        {"from: a, when: never", "birth"},
        {"from: a, when: hit, direction: [0, 1]", "the surface's normal"},
        {"from: a, when: death, min_speed: 1", "only for `when: hit`"},
        {"from: a, when: death, bursts: [{count: 1}]", "bursts"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(test_format(FLAT "groups: {a: {solver: vfx, sources: [{emit: particles, "
                                           "%s}]}}",
                                      cases[i][0])),
                SILT_ERROR_INPUT, cases[i][1]);
        CONTAINS(fx.error.message, ":3:");
    }
}

// Each solver's particles are dropped on the floor and then die, and each is given children.
VALIDATION_TEST(spawning, every_solver_can_be_parent_and_child) {
    static const char *const solvers[] = {"pbd",  "sph", "dfsph", "elastic", "verlet",
                                          "flip", "mpm", "cloth", "soft"};
    for (size_t s = 0; s < SILT_COUNT(solvers); s++) {
        if (fx.target != TARGET_COMPUTE && s % 3) {
            continue;
        }
        load_scene(test_format(
            "dimensions: 2\ngroups:\n"
            "  a: {solver: %s, radius: 0.02, sources: [{fill: box, min: [0.1, 0.03], max: [0.3, "
            "0.15], velocity: [0, -2], lifetime: [0.06, 0.1]}]}\n"
            "  b: {solver: vfx, sources: [{emit: particles, from: a, when: death, count: 2}]}\n"
            "  c: {solver: vfx, sources: [{emit: particles, from: a, when: hit}]}\n"
            "  d: {solver: vfx, sources: [{emit: point, position: [0.7, 0.5], lifetime: 0.01, "
            "bursts: [{count: 1}]}]}\n"
            "  e: {solver: %s, radius: 0.02, sources: [{emit: particles, from: d, when: death, "
            "count: 9, radius: 0.15}]}",
            solvers[s], solvers[s]));
        uint32_t parents = count_of(0);
        bool rooted = strcmp(solvers[s], "verlet") == 0; // a fill of its particles does not fall
        step(6, 0.02);
        CHECK(count_of(0) == 0 && count_of(1) == 2 * parents && (count_of(2) == 0) == rooted &&
                  count_of(4) == 9,
              "%s: %u parents, %u at death, %u at hits, %u children", solvers[s], parents,
              count_of(1), count_of(2), count_of(4));
        CHECK(stats().max_speed < 3, "%s's children fly at %g", solvers[s], stats().max_speed);
    }
}

static double most_children = 10000;

static void breed(const silt_host *host, const silt_peer *peer) {
    host->run(host, peer ? "find_edges" : "decide");
    host->spawn(host, peer ? "froth" : "divide", most_children);
}

static void rest(const silt_host *host) {
    (void)host;
}

static void ignore(const silt_host *host, const silt_peer *peer) {
    (void)host;
    (void)peer;
}

static void follow(const silt_host *host, const silt_peer *peer, silt_plan *plan) {
    (void)host;
    plan->reach = 3 * peer->max_radius;
}

static const silt_field breeder_fields[] = {{.name = "mother", .type = SILT_UINT},
                                            {.name = "children", .type = SILT_UINT}};
static const silt_field shedding[] = {{.name = "shed", .type = SILT_UINT}};
static const silt_set breeder_sets[] = {
    {.name = "others", .kind = SILT_SET_PEERS, .fields = SILT_TABLE(shedding)}};
static const silt_kernel breeder_kernels[] = {
    {.name = "decide", &breeder_glsl, "id children", "children"},
    {.name = "divide", &breeder_glsl, "id position", "position mother", .spawns = "children"},
    {.name = "find_edges", &breeder_glsl, "peer.position peer.radius peer.peers", "shed", "others"},
    {.name = "froth", &breeder_glsl, "peer.id", "mother lifetime", .spawns = "shed"}};
static const silt_solver_desc breeder = {SILT_SOLVER_HEADER,
                                         .name = "breeder",
                                         .fields = SILT_TABLE(breeder_fields),
                                         .sets = SILT_TABLE(breeder_sets),
                                         .kernels = SILT_TABLE(breeder_kernels),
                                         .step = rest,
                                         .plan_coupling = follow,
                                         .couple = ignore,
                                         .spawn = breed};

// So many that the prefix sum takes two passes.
SLOW_GPU_TEST(spawning, a_kernel_gives_each_particle_its_children_in_order) {
    OK(silt_registry_add(fx.registry, &breeder, &fx.error));
    load_scene(FLAT
               "groups: {a: {solver: breeder, radius: 0.05, sources: [{fill: box, min: [0, 0], "
               "max: [5, 5]}]}}");
    uint32_t next = count_of(0);
    for (int frame = 0; frame < 2; frame++) {
        step(1, 0.1);
        particles all = read_particles();
        for (uint32_t parent = 0, parents = next; parent < parents; parent++) {
            for (uint32_t nth = 0; nth < parent % 3; nth++, next++) {
                REQUIRE(all.id[next] == next && FIELD(uint32_t, all, "mother")[next] == parent);
                NEAR(all.x[next][0], all.x[parent][0] + 0.001 * (nth + 1), 1e-6);
                REQUIRE(all.mass[next] == all.mass[parent]);
            }
        }
        REQUIRE(all.count == next && next > 4000);
    }
    most_children = 100;
    step(1, 0.1);
    REFUSED(silt_group_stats(fx.group, &fx.error), SILT_ERROR_LIMIT,
            "the breeder solver's budget for 'divide' was 100");
}

VALIDATION_TEST(spawning, an_empty_group_makes_particles_from_those_of_its_peer) {
    OK(silt_registry_add(fx.registry, &breeder, &fx.error));
    load_scene(FLAT "gravity: [0, 0]\ngroups:\n  froth: {solver: breeder, touches: pool}\n"
                    "  pool: {solver: vfx, radius: 0.05, sources: [{fill: box, min: [0, 1], max: "
                    "[1, 1.6], velocity: [1, 0]}]}");
    step(1, 0.1);
    particles pool = read_group(1);
    particles froth = read_group(0);
    REQUIRE(pool.count == 60 && froth.count == 2 * (10 + 6));
    for (uint32_t i = 0; i < froth.count; i++) {
        uint32_t mother = FIELD(uint32_t, froth, "mother")[i];
        REQUIRE(froth.x[i][0] == pool.x[mother][0] && froth.v[i][0] == 1);
        REQUIRE(FIELD(float, froth, "lifetime")[i] == 1);
    }
}
