// Emitters, lifetimes and capacity.
#include "tests/support/harness.h"

#define FIELD(type, p, name) ((const type *)silt_snapshot_field((p).snapshot, name))

static const char *weightless(int dimensions, const char *solver, const char *sources) {
    return test_format("dimensions: %d\n%s\ngroups: {a: {solver: %s, sources: [%s]}}", dimensions,
                       dimensions == 2 ? "gravity: [0, 0]\ndomain: {min: [-50, -50], max: [50, 50]}"
                                       : "gravity: [0, 0, 0]\n"
                                         "domain: {min: [-50, -50, -50], max: [50, 50, 50]}",
                       solver, sources);
}

static silt_emitter *add_emitter(const silt_emitter_desc *desc) {
    silt_emitter *emitter = silt_emitter_add(fx.group, desc, &fx.error);
    OK(emitter);
    return emitter;
}

static double norm(const float v[3]) {
    return hypotf(hypotf(v[0], v[1]), v[2]);
}

SLOW_TEST(physics, the_live_count_is_rate_times_lifetime) {
    static const int rates[] = {24, 60, 240};
    load_scene(weightless(3, "vfx", ""));
    silt_emitter_desc desc = silt_emitter_defaults();
    desc.rate = validating() ? 200000 : 12000;
    silt_emitter *emitter = add_emitter(&desc);
    for (size_t i = 0; i < 2 * SILT_COUNT(rates); i++) {
        int fps = rates[i / 2];
        desc.lifetime[0] = i % 2 ? 0.21F : 0.31F;
        desc.lifetime[1] = i % 2 ? 0.41F : 0.31F;
        OK(silt_emitter_set(emitter, &desc, &fx.error));
        step(fps / 2, 1.0 / fps);
        double worst = 0;
        for (int frame = 0; frame < 5; frame++) {
            step(1, 1.0 / fps);
            NEAR(stats().count / (desc.rate * 0.31), 1, 0.01);
            worst = fmax(worst, fabs(stats().count / (desc.rate * 0.31) - 1));
        }
        report("%d fps, lifetimes %s: off by %.3f%%", fps, i % 2 ? "drawn" : "equal", 100 * worst);
    }
}

enum { BURST = 4000, BINS = 8 };

typedef struct histogram {
    int counts[BINS];
} histogram;

static void tally(histogram *seen, double share) {
    NEAR(share, 0.5, 0.501);
    seen->counts[(int)fmin(fmax(share * BINS, 0), BINS - 1)]++;
}

// With 7 degrees of freedom, chi squared passes 30 by chance once in 10,000.
static void check_even(const histogram *seen, size_t count) {
    for (size_t k = 0; k < count; k++) {
        double chi2 = 0;
        for (int bin = 0; bin < BINS; bin++) {
            chi2 += pow(seen[k].counts[bin] - (double)BURST / BINS, 2) * BINS / BURST;
        }
        CHECK(chi2 < 30, "measure %zu is uneven: chi squared is %g", k, chi2);
    }
}

// The share of the directions within `widest` of the y axis that are nearer to it than v.
static double cap_share(int dimensions, const float v[3], double widest) {
    double angle = atan2f(hypotf(v[0], v[2]), v[1]);
    return dimensions == 2 ? angle / widest : (1 - cos(angle)) / (1 - cos(widest));
}

static double bearing(int dimensions, const float v[3]) {
    return dimensions == 2 ? test_random(0, 0.5) + (v[0] > 0 ? 0.5 : 0)
                           : 0.5 + atan2f(v[2], v[0]) / (2 * M_PI);
}

static void check_shapes(int d) {
    load_scene(weightless(
        d, "vfx",
        test_format("{emit: point, speed: [1, 3], lifetime: [4, 6], particle_radius: [0.1, 0.2], "
                    "bursts: &b [{count: %d}]}, "
                    "{emit: cone, angle: 40, radius: 2, speed: 1, mass: [2, 3], bursts: *b}, "
                    "{emit: sphere, radius: 3, speed: 1, bursts: *b}, "
                    "{emit: box, size: %s, speed: 1, bursts: *b}",
                    BURST, d == 2 ? "[2, 4], rotation: 90" : "[2, 4, 6], rotation: [0, 0, 90]")));
    step(1, 1e-7);
    particles p = read_particles();
    REQUIRE(p.count == 4 * BURST);
    histogram seen[15] = {0};
    for (int i = 0; i < BURST; i++) {
        double r = p.radius[i];
        tally(&seen[0], cap_share(d, p.v[i], M_PI));
        tally(&seen[1], bearing(d, p.v[i]));
        tally(&seen[2], (norm(p.v[i]) - 1) / 2);
        tally(&seen[3], (FIELD(float, p, "lifetime")[i] - 4) / 2);
        tally(&seen[4], (r - 0.1) / 0.1);
        NEAR(p.mass[i] / (M_PI * r * r * (d == 2 ? 1 : 4 * r / 3)), 1000, 0.1);

        int cone = BURST + i;
        tally(&seen[5], cap_share(d, p.v[cone], 40 * M_PI / 180));
        tally(&seen[6], bearing(d, p.v[cone]));
        tally(&seen[7], pow(norm(p.x[cone]) / 2, d - 1));
        tally(&seen[8], bearing(d, p.x[cone]));
        tally(&seen[9], p.mass[cone] - 2);
        NEAR(p.x[cone][1], 0, 1e-6);

        int ball = 2 * BURST + i;
        tally(&seen[10], pow(norm(p.x[ball]) / 3, d));
        tally(&seen[11], cap_share(d, p.x[ball], M_PI));
        NEAR(p.v[ball][0] * norm(p.x[ball]), p.x[ball][0], 1e-5);

        int box = 3 * BURST + i;
        tally(&seen[12], p.x[box][0] / 4 + 0.5);
        tally(&seen[13], p.x[box][1] / 2 + 0.5);
        tally(&seen[14], p.x[box][2] / 6 + 0.5);
        NEAR(p.v[box][0], -1, 1e-5);
    }
    check_even(seen, d == 2 ? 14 : 15);
}

BACKEND_TEST(emitters, shapes_and_ranges_are_drawn_from_evenly) {
    check_shapes(2);
    check_shapes(3);
}

// A box of half sides `half`, whose faces across x get `share` of the particles.
static void check_surface(particles p, int first, int d, const double half[3], double share) {
    int across_x = 0;
    histogram along = {0};
    for (int i = first; i < first + BURST; i++) {
        int axis = fabsf(p.v[i][0]) > 0.5F ? 0 : fabsf(p.v[i][1]) > 0.5F ? 1 : 2;
        NEAR(p.x[i][axis] * p.v[i][axis], half[axis] + 0.0101, 1e-4); // outside, and leaving
        tally(&along, 0.5 + 0.5 * p.x[i][(axis + 1) % d] / half[(axis + 1) % d]);
        across_x += axis == 0;
    }
    check_even(&along, 1);
    NEAR((double)across_x / BURST, share, 4 * sqrt(share * (1 - share) / BURST));
}

GPU_TEST(emitters, a_mesh_emits_outwards_by_area_at_any_scale_and_winding) {
    const char *corners = "v -2 -1 -1\nv 2 -1 -1\nv 2 1 -1\nv -2 1 -1\n"
                          "v -2 -1 1\nv 2 -1 1\nv 2 1 1\nv -2 1 1\n";
    write_scratch("out.obj", test_format("%sf 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\n"
                                         "f 2 3 7 6\nf 4 1 5 8\n",
                                         corners));
    write_scratch("in.obj", test_format("%sf 1 2 3 4\nf 8 7 6 5\nf 5 6 2 1\nf 7 8 4 3\n"
                                        "f 6 7 3 2\nf 8 5 1 4\n",
                                        corners));
    static const char *const meshes[2][2] = {
        {"points: [[-2, -1], [2, -1], [2, 1], [-2, 1]]",
         "points: [[-2, 1], [2, 1], [2, -1], [-2, -1]], scale: [-0.5, 3]"},
        {"file: out.obj", "file: in.obj, scale: [-0.5, 3, 2]"}};
    for (int d = 2; d <= 3; d++) {
        load_scene(weightless(d, "vfx",
                              test_format("{emit: mesh, %s, speed: 1, bursts: &b [{count: %d}]}, "
                                          "{emit: mesh, %s, speed: 1, bursts: *b}",
                                          meshes[d - 2][0], BURST, meshes[d - 2][1])));
        step(1, 1e-7);
        particles p = read_particles();
        REQUIRE(p.count == 2 * BURST);
        check_surface(p, 0, d, (const double[]){2, 1, 1}, d == 2 ? 1.0 / 3 : 0.2);
        check_surface(p, BURST, d, (const double[]){1, 3, 2}, d == 2 ? 0.75 : 6.0 / 11);
    }
}

TEST(emitters, bursts_and_rates_keep_to_their_times) {
    load_scene(weightless(2, "vfx",
                          "{emit: point, rate: 100, start: 0.25, stop: 0.75}, "
                          "{emit: point, period: 0.5, stop: 1.2, bursts: [{count: 1000}, "
                          "{time: 0.33, count: 300}]}"));
    static const uint32_t counts[] = {1000, 1000, 1005, 1315, 1325, 2335, 2345,
                                      2350, 2650, 2650, 3650, 3650, 3650, 3650};
    REQUIRE(stats().count == 0);
    step(1, 0.0999);
    for (size_t i = 0; i < SILT_COUNT(counts); i++) {
        NEAR(stats().count, counts[i], 0);
        step(1, 0.1);
    }
    NEAR(FIELD(float, read_particles(), "age")[1100], silt_world_time(fx.world) - 0.33, 1e-5);
}

BACKEND_TEST(emitters, a_fast_emitter_leaves_an_even_trail) {
    load_scene(weightless(3, "vfx",
                          "{emit: cone, angle: 0, speed: 5, rate: 1000, "
                          "drift: [100, 0, 0], inherit: 0.25}"));
    step(6, 1.0 / 24);
    silt_emitter *emitter = silt_group_emitter(fx.group, 0);
    OK(silt_emitter_move(emitter, (const float[]){35, 0, 0}, (const float[3]){0}, &fx.error));
    step(1, 0.1);
    particles p = read_particles();
    REQUIRE(p.count == 350);
    for (int i = 0; i < 350; i++) {
        double born = (i + 0.5) / 1000;
        NEAR(p.x[i][0], 100 * born + 25 * (0.35 - born), 1e-4);
        NEAR(p.x[i][1], 5 * (0.35 - born), 1e-5);
    }
}

GPU_TEST(emitters, local_particles_move_and_turn_with_their_emitter) {
    load_scene(weightless(2, "vfx",
                          "{emit: cone, angle: 0, speed: 2, rate: 100, drift: [7, 0], spin: 90, "
                          "space: local}, {emit: point, bursts: [{count: 1}], drift: [7, 0]}"));
    step(30, 1.0 / 30);
    silt_emitter_remove(silt_group_emitter(fx.group, 0));
    step(1, 0.5);
    particles p = read_particles();
    REQUIRE(p.count == 101);
    for (int i = 0; i < 101; i++) {
        bool local = FIELD(uint32_t, p, "emitter")[i] == 1;
        NEAR(p.x[i][0], local ? 7 - 2 * FIELD(float, p, "age")[i] : 0, 1e-4);
        NEAR(p.x[i][1], 0, 1e-4);
    }
}

BACKEND_TEST(emitters, elastic_particles_keep_their_ids_and_give_the_same_bits_twice) {
    particles runs[2];
    for (int run = 0; run < 2; run++) {
        load_scene("dimensions: 2\ngroups: {a: {solver: elastic, radius: [0.008, 0.012], sources: "
                   "[{emit: box, size: [0.5, 0.1], speed: 1, rate: 1200, lifetime: [0.1, 0.4]}]}}");
        step(9, 1.0 / 60);
        particles before = read_particles();
        step(9, 1.0 / 60);
        particles p = runs[run] = read_particles();
        uint32_t kept = 0;
        for (uint32_t i = 0; i < before.count; i++) {
            bool lives =
                FIELD(float, before, "age")[i] + 0.15 < FIELD(float, before, "lifetime")[i];
            REQUIRE(lives == (p.id[kept] == before.id[i]));
            REQUIRE(!lives || p.radius[kept] == before.radius[i]);
            kept += lives;
        }
        REQUIRE(kept > 50 && kept < before.count && p.id[p.count - 1] == 359);
    }
    REQUIRE(runs[0].count == runs[1].count);
    REQUIRE(memcmp((const void *)runs[0].x, (const void *)runs[1].x, runs[0].count * 12UL) == 0);
}

TEST(emitters, many_come_and_go_each_with_its_own_stream) {
    enum { EMITTERS = 300, EACH = 6 };
    load_scene(weightless(3, "vfx", ""));
    silt_emitter_desc desc = silt_emitter_defaults();
    desc.rate = 60;
    desc.speed[0] = desc.speed[1] = 1;
    silt_emitter *emitters[EMITTERS];
    for (int k = 0; k < EMITTERS + 10 * EACH; k++) {
        desc.seed = k % 2 ? 7 : 0;
        if (k >= 10 * EACH) {
            silt_emitter_remove(emitters[k - 10 * EACH]);
        }
        if (k < EMITTERS) {
            emitters[k] = add_emitter(&desc);
            REQUIRE(silt_emitter_id(emitters[k]) == (uint32_t)k + 1);
        }
        step(k % 10 == 9, 1.0 / 60);
    }
    particles p = read_particles();
    REQUIRE(p.count == EMITTERS * EACH && !silt_group_emitter(fx.group, 0));
    int made[EMITTERS + 1] = {0};
    for (uint32_t i = 0; i < p.count; i++) {
        REQUIRE(p.id[i] == i && ++made[FIELD(uint32_t, p, "emitter")[i]] <= EACH);
        for (uint32_t j = 0; j < i; j++) {
            REQUIRE(p.v[i][0] != p.v[j][0] || p.v[i][1] != p.v[j][1]);
        }
    }
    NEAR(stats().momentum[0] / stats().mass, 0, 4 / sqrt(3.0 * p.count));
}

BACKEND_TEST(emitters, capacity_doubles_holds_through_pulses_and_shrinks_after_a_lull) {
    load_scene(weightless(2, "vfx, params: {substeps: 1}",
                          "{emit: point, rate: 10000, stop: 1, lifetime: 1}, "
                          "{emit: point, bursts: [{time: 4, count: 9000}], period: 4, stop: 21, "
                          "lifetime: 0.5}, {emit: point, speed: 1, bursts: [{count: 10}]}"));
    static const uint32_t growth[] = {4096, 8192, 8192, 16384};
    for (int frame = 0; frame < 4 * 33; frame++) {
        step(1, 0.25);
        if (frame < 4 * 30) {
            NEAR(stats().capacity, growth[frame < 3 ? frame : 3], 0);
        }
    }
    REQUIRE(stats().capacity == 1024);
    particles p = read_particles();
    REQUIRE(p.count == 10);
    NEAR(norm(p.x[9]), 33, 1e-3);
}

TEST(emitters, the_old_still_age_in_steps_too_short_for_a_float) {
    write_scratch("p.csv", "x,y,age,lifetime\n0,0,600,700\n");
    load_scene(weightless(2, "vfx, params: {substeps: 1000}", "{file: p.csv}"));
    step(3, 1.0 / 60);
    NEAR(FIELD(float, read_particles(), "age")[0], 600.05, 0.005);
}

TEST(emitters, ages_are_exported_and_read_back) {
    load_scene(weightless(2, "vfx", "{emit: point, rate: 100, lifetime: 1, fields: {stuck: 1}}"));
    step(1, 0.5);
    OK(silt_export(fx.world, scratch_path("p.csv"), &fx.error));
    CONTAINS(read_whole_file(scratch_path("p.csv"), NULL), ",mass,age,lifetime,emitter,stuck\n");
    load_scene(weightless(2, "vfx",
                          "{file: p.csv}, {fill: circle, radius: 1, count: 7, "
                          "lifetime: 0.8}"));
    REQUIRE(stats().count == 57 && fx.warnings[0] == '\0');
    step(1, 0.7);
    particles p = read_particles();
    REQUIRE(p.count == 37 && p.id[0] == 20 && FIELD(uint32_t, p, "stuck")[0] == 1);
    step(1, 0.2);
    REQUIRE(stats().count == 10);
}

TEST(emitters, mistakes_are_named) {
    static const char *const cases[][2] = {
        {"{emit: ring, rate: 1}", "one of point, cone"},
        {"{emit: point}", "needs a `rate` or `bursts`"},
        {"{emit: point, rate: -1}", "rate: expected a number of at least 0"},
        {"{emit: point, rate: 1, start: 2, stop: 1}", "stop: expected a number of at least 2"},
        {"{emit: point, rate: 1, period: 2}", "needs `bursts`"},
        {"{emit: point, rate: 1, lifetme: 1}", "did you mean 'lifetime'?"},
        {"{emit: point, rate: 1, speed: [2, 1]}", "the smaller first"},
        {"{emit: point, rate: 1, fields: {heat: 1}}", "heat: unknown key"},
        {"{emit: point, bursts: [{time: 1}]}", "needs a `count`"},
        {"{emit: cone, rate: 1, direction: [0, 0]}", "sources.0: an emitter needs a direction"},
        {"{emit: sphere, rate: 1}", "needs a `radius`"},
        {"{emit: box, rate: 1, size: [1, -1]}", "size must be 0 or more"},
        {"{emit: mesh, rate: 1}", "needs `points`"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(weightless(2, "vfx", cases[i][0])), SILT_ERROR_INPUT, cases[i][1]);
    }
    load_scene(weightless(2, "vfx", "{emit: point, stop: 1, bursts: [{time: 2, count: 5}]}"));
    CONTAINS(fx.warnings, "never goes off");

    silt_emitter_desc desc = silt_emitter_defaults();
    desc.rate = 100;
    silt_emitter *emitter = add_emitter(&desc);
    desc.lifetime[1] = NAN;
    REFUSED(silt_emitter_set(emitter, &desc, &fx.error), SILT_ERROR_INPUT, "lifetime");
    desc = silt_emitter_defaults();
    desc.shape = SILT_EMIT_MESH;
    REFUSED(silt_emitter_add(fx.group, &desc, &fx.error), SILT_ERROR_INPUT, "a mesh");
    desc = silt_emitter_defaults();
    desc.values = &(silt_values){"radius", &desc.radius};
    desc.value_count = 1;
    REFUSED(silt_emitter_add(fx.group, &desc, &fx.error), SILT_ERROR_INPUT, "solver's own fields");
    step(1, 0.1);
    REQUIRE(stats().count == 10 && !silt_group_emitter(fx.group, 2));
    desc.value_count = 0;
    desc.rate = 1e30;
    OK(silt_emitter_set(emitter, &desc, &fx.error));
    REFUSED(silt_world_step(fx.world, 0.1, &fx.error), SILT_ERROR_LIMIT, "particles in one step");
}
