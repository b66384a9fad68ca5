// The verlet solver against a reference on the host, and against theory.
#include "grains.h"

static void open_scene(int dimensions, const char *rest, const char *group) {
    const char *z = dimensions == 3 ? ", 30" : "";
    load_scene(test_format(
        "dimensions: %d\ndomain: {min: [-30, -30%s], max: [30, 30%s], walls: open}\n%s\n"
        "groups: {a: {solver: verlet, %s}}",
        dimensions, dimensions == 3 ? ", -30" : "", z, rest, group));
}

static void add_leaves(uint32_t count, const void *x, float radius, float mass) {
    float *radii = test_alloc(count, sizeof *radii);
    float *masses = test_alloc(count, sizeof *masses);
    int32_t *leaf = test_alloc(count, sizeof *leaf);
    for (uint32_t i = 0; i < count; i++) {
        radii[i] = radius;
        masses[i] = mass;
        leaf[i] = 1;
    }
    const silt_values values[] = {
        {"position", x}, {"radius", radii}, {"mass", masses}, {"leaf", leaf}};
    OK(silt_group_add(fx.group, count, values, SILT_COUNT(values), &fx.error));
}

// Circles of several sizes, far enough apart that a leaf meets one at most. With all twelve, the
// broad phase is used.
BACKEND_TEST(physics, leaves_are_pushed_out_of_circles_as_on_the_host) {
    static const uint32_t counts[] = {1, 7, 8, 1000};
    for (size_t run = 0; run < 2 * SILT_COUNT(counts); run++) {
        uint32_t count = counts[run / 2];
        int circles = run % 2 ? 12 : 3;
        char *colliders = "";
        for (int c = 0; c < circles; c++) {
            colliders = test_format("%s{shape: circle, position: [%d, 0], radius: %g},", colliders,
                                    2 * c, 0.2 + 0.05 * c);
        }
        open_scene(2, test_format("gravity: [0, 0]\ncolliders: [%s]", colliders), "sources: []");
        float(*x)[3] = test_alloc(count, sizeof *x);
        for (uint32_t i = 0; i < count; i++) {
            x[i][0] = (float)(2 * (int)(i % (uint32_t)circles) +
                              test_random(-1, 1) * (i < 8 ? 0.2 : 0.9));
            x[i][1] = (float)(test_random(-1, 1) * (i < 8 ? 0.1 : 0.9));
        }
        add_leaves(count, x, 0.05F, 1);
        step(1, 1.0 / 30);
        particles p = read_particles();
        for (uint32_t i = 0; i < count; i++) {
            int c = (int)(i % (uint32_t)circles);
            double dx = x[i][0] - 2.0 * c;
            double stretch = fmax((0.25 + 0.05 * c) / hypot(dx, x[i][1]), 1);
            NEAR(p.x[i][0], 2 * c + stretch * dx, 1e-5);
            NEAR(p.x[i][1], stretch * x[i][1], 1e-5);
        }
    }
    add_leaves(1, (const float[3]){0}, 0.05F, 1); // at the very centre
    step(1, 1.0 / 60);
    NEAR(hypotf(read_particles().x[1000][0], read_particles().x[1000][1]), 0.25, 1e-6);
}

SLOW_TEST(physics, a_leaf_and_a_body_of_equal_mass_each_move_half_the_overlap) {
    open_scene(2, "gravity: [0, 0]\ncolliders: [{shape: circle, radius: 1, mass: 2}]",
               "sources: []");
    add_leaves(1, (const float[3]){0.54F, 0.72F}, 0.2F, 2);
    step(1, 1.0 / 60);
    const float *body = silt_collider_get_state(silt_world_collider(fx.world, 0))->position;
    for (int axis = 0; axis < 2; axis++) {
        NEAR(read_particles().x[0][axis], (axis ? 0.8 : 0.6) * (0.9 + 0.15), 1e-5);
        NEAR(body[axis], (axis ? 0.8 : 0.6) * -0.15, 1e-5);
    }
}

static double distance(const float a[3], const float b[3]) {
    return hypotf(hypotf(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

typedef struct strain {
    double stretch, depth; // the worst: of a link's length, and of a leaf's radius into a ball
} strain;

// Ids are the nodes' places in a snapshot, since none is removed.
static void watch(particles rest, strain *worst) {
    particles p = read_particles();
    const int32_t *parent = silt_snapshot_field(p.snapshot, "parent");
    const int32_t *leaf = silt_snapshot_field(p.snapshot, "leaf");
    REQUIRE(p.count == rest.count);
    for (uint32_t i = 0; i < p.count; i++) {
        double stretch =
            parent[i] < 0
                ? distance(p.x[i], rest.x[i])
                : distance(p.x[i], p.x[parent[i]]) / distance(rest.x[i], rest.x[parent[i]]) - 1;
        NEAR(stretch, 0, 0.02);
        worst->stretch = fmax(worst->stretch, fabs(stretch));
    }
    silt_collider *ball = NULL;
    for (size_t c = 0; (ball = silt_world_collider(fx.world, c)); c++) {
        const float *centre = silt_collider_get_state(ball)->position;
        double size = silt_collider_get_desc(ball)->radius;
        for (uint32_t i = 0; i < p.count; i++) {
            if (leaf[i] && fabsf(p.x[i][0] - centre[0]) < 2 * size) {
                worst->depth =
                    fmax(worst->depth, 1 - (distance(p.x[i], centre) - size) / p.radius[i]);
            }
        }
    }
    NEAR(worst->depth, 0, 0.05);
}

static double mean_tip_move(particles rest) {
    particles p = read_particles();
    double sum = 0;
    for (uint32_t i = p.count / 2; i < p.count; i++) {
        sum += distance(p.x[i], rest.x[i]);
    }
    return 2 * sum / p.count;
}

static const char *const one_tree =
    "radius: 0.15, sources: [{generate: trees, depth: 10, height: 7}]";

static void check_tree(int dimensions) {
    const char *z = dimensions == 3 ? ", 0" : "";
    open_scene(dimensions, "", one_tree);
    particles rest = read_particles();
    double height = stats().max_position[1];
    REQUIRE(rest.count == 1024);
    run_for(1);
    NEAR(furthest_moved(rest, read_particles(), 99) / height, 0, 1e-3);

    // The wind of examples/forest.yaml, and then balls through the crown, two of which overlap.
    silt_force_desc wind = silt_force_defaults();
    wind.vector[0] = 6;
    wind.strength = 0.8F;
    wind.gusts = 0.6F;
    wind.length = 6;
    open_scene(dimensions, "forces: [{type: turbulence, strength: 2, size: 1.2}]", one_tree);
    OK(silt_force_add(fx.world, &wind, &fx.error));
    strain worst = {0};
    double sway = 0;
    int tenths = validating() ? 200 : 30;
    plot_begin("sway", "time, s", "mean move of the tips, % of the height");
    for (int tenth = 1; tenth <= tenths; tenth++) {
        run_for(0.1);
        watch(rest, &worst);
        double moved = 100 * mean_tip_move(rest) / height;
        plot_point(test_format("%dD", dimensions), tenth / 10.0, moved);
        sway += moved / tenths;
    }
    NEAR(sway, 12.5, 7.5);

    open_scene(
        dimensions,
        test_format(
            "colliders: [{shape: sphere, radius: 1.5, position: [-6, 5%s], velocity: [5, 0%s]},"
            "{shape: sphere, radius: 0.6, position: [5, 5.5%s], velocity: [-4, 0%s]}]",
            z, z, z, z),
        one_tree);
    double bent = 0;
    for (int frame = 0; frame < 180; frame++) {
        step(1, 1.0 / 60);
        watch(rest, &worst);
        bent = fmax(bent, furthest_moved(rest, read_particles(), 99));
    }
    run_for(6);
    double left = furthest_moved(rest, read_particles(), 99) / height;
    report("%dD: tips sway by %.1f%% of the height; links within %.1e, leaves at most %.2f%% "
           "inside; %.1e of the height from rest after 6 s",
           dimensions, sway, worst.stretch, 100 * worst.depth, left);
    REQUIRE(bent > 1);
    NEAR(left, 0, 0.005);
}

SLOW_TEST(physics, a_tree_stands_sways_keeps_its_lengths_and_springs_back) {
    check_tree(2);
}

VALIDATION_TEST(physics, a_tree_does_so_in_3d_too) {
    check_tree(3);
}

BACKEND_TEST(physics, a_link_swings_with_the_pendulums_period) {
    for (int short_one = 0; short_one < 2; short_one++) {
        double length = short_one ? 0.05 : 1;
        write_scratch("link.csv", test_format("id,parent,x,y\n7,3,%.9g,%.9g\n3,-1,0,0\n",
                                              length * sin(0.1), -length * cos(0.1)));
        open_scene(2, "", "sources: [{file: link.csv}]");
        double crossings[5] = {0};
        for (int frame = 0, found = 0; found < 5; frame++) {
            double before = read_particles().x[1][0];
            step(1, 1.0 / 60);
            double after = read_particles().x[1][0];
            crossings[found] = (frame + before / (before - after)) / 60;
            found += before * after < 0;
            REQUIRE(frame < 600);
        }
        double ratio = (crossings[4] - crossings[0]) / 2 / (2 * M_PI * sqrt(length / 9.81));
        report("%g m: %.4f of the period", length, ratio);
        NEAR(ratio, 1, 0.02);
    }
}

SLOW_TEST(physics, a_rope_falls_without_gaining_energy_and_drapes_over_a_peg) {
    char *nodes = "x,y,parent\n";
    for (int i = 0; i < 21; i++) {
        nodes = test_format("%s%g,0,%d\n", nodes, 0.1 * i, i - 1);
    }
    write_scratch("rope.csv", nodes);
    open_scene(2,
               "forces: [{type: drag, strength: 1}]\ncolliders: [{shape: circle, radius: 0.2, "
               "position: [0.5, -0.25]}]",
               "radius: 0.03, sources: [{file: rope.csv}]");
    particles rest = read_particles();
    strain worst = {0};
    for (int tenth = 0; tenth < 50; tenth++) {
        run_for(0.1);
        watch(rest, &worst);
        REQUIRE(stats().kinetic_energy + stats().potential_energy < 0);
    }
    NEAR(read_particles().x[20][0], 0.73, 0.15);
    NEAR(read_particles().x[20][1], -1.4, 0.1);
}

// In free fall it would be on the ground in a second.
SLOW_TEST(physics, foliage_holds_a_light_body_and_slows_a_heavy_one) {
    for (int heavy = 0; heavy < 2; heavy++) {
        open_scene(
            2,
            test_format("colliders: [{shape: box, size: [2, 0.4], position: [0, 7.5], mass: %d}]",
                        heavy ? 5000 : 300),
            "radius: 0.15, sources: [{generate: trees, depth: 10, height: 7, variation: 0}]");
        run_for(heavy ? 1 : 3);
        const silt_collider_state *body = silt_collider_get_state(silt_world_collider(fx.world, 0));
        report("%s: at %.2f m and %.2f m/s", heavy ? "heavy" : "light", body->position[1],
               body->velocity[1]);
        REQUIRE(body->position[1] > (heavy ? 3.5 : 6));
        NEAR(body->velocity[1], 0, heavy ? 7 : 0.3);
    }
}

GPU_TEST(links, they_survive_removals_and_touching_another_group) {
    write_scratch("grass.csv", "x,y,parent,leaf,lifetime\n5,0,-1,1,0.05\n5,0,-1,1,0.05\n0,0,-1,0,"
                               "0\n5,0,-1,1,0.05\n0,1,2,1,0\n");
    load_scene("dimensions: 2\ngravity: [0, 0]\ndomain: {min: [-9, -9], max: [9, 9]}\ngroups: {a: "
               "{solver: verlet, radius: 0.1, "
               "sources: [{file: grass.csv, stiffness: 50}]}, b: {solver: vfx, radius: 0.1, mass: "
               "20, touches: a, "
               "sources: [{fill: box, min: [-0.6, 0.9], max: [-0.4, 1.1], velocity: [2, 0]}]}}");
    run_for(0.3);
    particles p = read_particles();
    REQUIRE(p.count == 2 && p.id[1] == 4 && p.x[1][0] > 0.1);
    NEAR(distance(p.x[0], p.x[1]), 1, 1e-5);
    fx.group = silt_world_group(fx.world, 1);
    REQUIRE(stats().max_speed < 1.8);
}

TEST(links, a_forest_follows_its_seed_and_reads_back_from_an_export) {
    const char *forest = "sources: [{generate: trees, count: 3, size: [9, 0], depth: 4}, "
                         "{generate: trees, depth: 2, seed: %d}]";
    particles runs[3];
    for (int run = 0; run < 3; run++) {
        open_scene(2, "", test_format(forest, run / 2));
        runs[run] = read_particles();
    }
    REQUIRE(runs[0].count == 52 && furthest_moved(runs[0], runs[1], 99) == 0 &&
            furthest_moved(runs[0], runs[2], 99) > 0.01);
    OK(silt_export(fx.world, scratch_path("forest.csv"), &fx.error));
    CONTAINS(read_whole_file(scratch_path("forest.csv"), NULL), "mass,parent,leaf,");
    open_scene(2, "", "sources: [{file: forest.csv}]");
    run_for(0.5);
    NEAR(furthest_moved(runs[2], read_particles(), 99), 0, 1e-3);
    const int32_t *parent = silt_snapshot_field(read_particles().snapshot, "parent");
    REQUIRE(parent[48] == -1 && parent[49] == 48 && parent[51] == 49);
}

TEST(links, broken_ones_are_named) {
    static const char *const cases[][2] = {
        {"0,0,-1\n0,1,9\n", "node 1, whose parent is 9, hangs from a node that is not"},
        {"0,0,1\n0,1,0\n", "is in a loop"},
        {"0,0,-1\n0,0,0\n", "is at the same place"}};
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        write_scratch("bad.csv", test_format("x,y,parent\n%s", cases[i][0]));
        REFUSED(
            try_scene("dimensions: 2\ngroups: {a: {solver: verlet, sources: [{file: bad.csv}]}}"),
            SILT_ERROR_INPUT, cases[i][1]);
    }
    REFUSED(try_scene("groups: {a: {solver: pbd, sources: [{generate: trees}]}}"), SILT_ERROR_INPUT,
            "generates nothing");
    REFUSED(
        try_scene(
            "groups: {a: {solver: verlet, sources: [{generate: trees, depth: 24, count: 9000}]}}"),
        SILT_ERROR_LIMIT, "150994944000 particles need about");
}

// The benchmark's own scene: in the short form, one tree of each row.
BACKEND_TEST(physics, the_benchmarks_forest_keeps_its_tolerances) {
    silt_scene_desc desc = silt_scene_defaults();
    const char *overrides[8];
    for (int row = 0; row < 8; row++) {
        overrides[row] = test_format(
            "groups.forest.sources.%d={generate: trees, position: [-207, %d], depth: 8, height: 7}",
            row, 10 * row);
    }
    desc.path = build_path("share/silt/bench/forest.yaml");
    desc.overrides = overrides;
    desc.override_count = validating() ? 0 : 8;
    silt_scene *scene = silt_scene_load(&desc, fx.registry, &fx.error);
    OK(scene && (fx.world = silt_scene_create_world(scene, test_device(), &fx.error)));
    silt_scene_destroy(scene);
    fx.group = silt_world_group(fx.world, 0);
    particles rest = read_particles();
    strain worst = {0};
    for (int look = 0; look < 4; look++) {
        run_for(validating() ? 1 : 0.1);
        watch(rest, &worst);
    }
    report("%u nodes: links within %.1e, leaves at most %.2f%% inside", rest.count, worst.stretch,
           100 * worst.depth);
}
