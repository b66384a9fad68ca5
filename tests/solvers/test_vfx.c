// The vfx solver, and groups that touch.
#include "grains.h"

#define SPACE "dimensions: 2\ngravity: [0, 0]\ndomain: {min: [-9, -9], max: [9, 9]}\n"

static uint32_t holder(uint32_t i) {
    return ((const uint32_t *)silt_snapshot_field(read_particles().snapshot, "stuck"))[i];
}

static void add_body(float x, float y, float vx, float mass) {
    const silt_values values[] = {{"position", (const float[]){x, y, 0}},
                                  {"velocity", (const float[]){vx, 0, 0}},
                                  {"radius", &(float){0.1F}},
                                  {"mass", &mass}};
    OK(silt_group_add(fx.group, 1, values, SILT_COUNT(values), &fx.error));
}

BACKEND_TEST(vfx, particles_stick_ride_come_free_and_die) {
    load_scene(SPACE "groups: {a: {solver: vfx, params: {on_hit: stick}}}\n"
                     "colliders: {c: {shape: circle, position: [0, 0], radius: 0.9, spin: 90, "
                     "velocity: [1, 0]}}");
    add_body(-1.5F, 0, 2, 1); // catches up after half a second
    add_body(8, 5, 3, 1);
    step(90, 1.0 / 60);
    silt_collider *collider = silt_world_collider(fx.world, 0);
    REQUIRE(holder(0) == 1 + silt_collider_get_state(collider)->id && holder(1) == 1);
    particles p = read_particles();
    NEAR(p.x[0][0], 1.5, 0.01);
    NEAR(p.x[0][1], -1, 0.01);
    NEAR(p.v[0][0], 1 + M_PI / 2, 0.01);
    NEAR(p.x[1][0], 8.9, 1e-3);
    NEAR(p.v[1][0], 0, 0);

    silt_collider_remove(collider);
    set_param("on_hit", 2);
    step(1, 1);
    REQUIRE(holder(0) == 0 && holder(1) == 1);
    NEAR(read_particles().x[0][0], p.x[0][0] + p.v[0][0], 1e-4);
    step(1, 2);
    REQUIRE(stats().count == 1 && read_particles().id[0] == 1);
}

GPU_TEST(physics, vfx_pairs_collide_attract_and_repel_by_mass) {
    load_scene(SPACE "groups: {a: {solver: vfx}}");
    add_body(-0.3F, 0, 4, 1);
    add_body(0, 0, 0, 3);
    step(1, 0.15);
    NEAR(read_particles().v[0][0], 4, 0); // they pass through each other unless asked

    set_param("collide", 1);
    add_body(-0.5F, 1, 4, 1);
    add_body(0, 1, 0, 3);
    step(1, 0.2);
    NEAR(read_particles().v[2][0], 4 - 1.5 * 0.75 * 4, 1e-5);
    NEAR(read_particles().v[3][0], 1.5 * 0.25 * 4, 1e-5);

    // At 1.25 diameters, repulsion has faded to 1/2 and attraction to 5/6.
    static const double cases[][3] = {{6, 0, 1}, {0, 4, 1}, {6, 4, 4}};
    for (uint32_t i = 0; i < SILT_COUNT(cases); i++) {
        set_param("attraction", cases[i][0]);
        set_param("repulsion", cases[i][1]);
        set_param("interact_every", cases[i][2]);
        add_body(0, 2 + (float)i, 0, 1);
        add_body(0.25F, 2 + (float)i, 0, 3);
        step(4, 1e-4);
        double pull = cases[i][0] * 5 / 6 - cases[i][1] / 2;
        particles p = read_particles();
        NEAR(p.v[4 + 2 * i][0] / 4e-4, 1.5 * pull, 1e-3);
        NEAR(p.v[5 + 2 * i][0] / 4e-4, -0.5 * pull, 1e-3);
    }
    int kicks = 0;
    for (int frame = 0; frame < 8; frame++) {
        float before = read_particles().v[8][0];
        step(1, 1e-4);
        kicks += read_particles().v[8][0] != before;
    }
    REQUIRE(kicks == 2);
}

static void open_cloud(const char *params) {
    load_scene(test_format("gravity: [0, 0, 0]\ndomain: {min: [-9, -9, -9], max: [9, 9, 9]}\n"
                           "groups: {a: {solver: vfx, radius: [0.018, 0.02], params: {%s}, "
                           "sources: [{fill: sphere, radius: 0.3, count: 600}]}}",
                           params));
}

static double cloud_width(void) {
    silt_spread spread;
    OK(silt_group_reduce(fx.group, "x", &spread, &fx.error));
    return spread.deviation;
}

// The speed of the centre of mass, as a share of the particles' own.
static double drift(void) {
    silt_stats now = stats();
    return hypot(hypot(now.momentum[0], now.momentum[1]), now.momentum[2]) /
           sqrt(2 * now.kinetic_energy * now.mass);
}

SLOW_TEST(physics, a_vfx_cloud_clumps_and_keeps_its_momentum) {
    open_cloud("collide: true, restitution: 0.2, attraction: 1");
    double width = cloud_width();
    step(90, 1.0 / 60);
    report("width %.2f of the start's, rms speed %.3f m/s, drift %.1e", cloud_width() / width,
           rms_speed(), drift());
    NEAR(drift(), 0, 1e-4);
    NEAR(cloud_width() / width, cbrt(600 * pow(0.019 / 0.3, 3) / 0.64), 0.08); // a random packing
    NEAR(rms_speed(), 0, 0.1);
}

// Random packings of discs fill about 0.84, which gives the height of the centre of mass.
SLOW_TEST(physics, a_vfx_pile_of_five_layers_stands) {
    load_scene("dimensions: 2\ndomain: {max: [0.4, 2]}\ngroups: {a: {solver: vfx, params: "
               "{collide: true}, "
               "radius: [0.009, 0.011], sources: [{fill: box, max: [0.4, 0.15], count: 107}]}}");
    step(90, 1.0 / 60);
    report("height %.3f of a packing's, rms speed %.3f m/s, %u substeps", pile_depth() / 0.1,
           rms_speed(), stats().substeps);
    NEAR(pile_depth() / 0.1, 1, 0.08);
    NEAR(rms_speed(), 0, 0.05);
}

SLOW_TEST(physics, a_neighbour_budget_keeps_the_push_and_adds_no_drift) {
    double growth[2];
    for (int budget = 0; budget < 2; budget++) {
        open_cloud(
            test_format("repulsion: 0.2, repulsion_range: 3, max_neighbors: %d", 24 * budget));
        double width = cloud_width();
        step(30, 1.0 / 60);
        growth[budget] = cloud_width() - width;
        report("at most %d: grew %.4f m, drift %.1e", 24 * budget, growth[budget], drift());
        NEAR(drift(), 0, budget ? 2 / sqrt(600) : 1e-5);
    }
    REQUIRE(growth[1] != growth[0]);
    NEAR(growth[1] / growth[0], 1, 0.15);
}

GPU_TEST(physics, groups_ignore_each_other_until_they_touch_and_then_part_by_mass) {
    load_scene(SPACE "groups: {a: {solver: vfx}, b: {solver: elastic}}");
    silt_group *a = fx.group;
    silt_group *b = silt_world_group(fx.world, 1);
    add_body(0, 0, 0, 1);
    fx.group = b;
    add_body(0.1F, 0, 0, 4);
    step(1, 0.01);
    NEAR(read_particles().x[0][0], 0.1F, 0);
    OK(silt_group_set_touch(b, a, true, &fx.error));
    step(1, 0.01);
    NEAR(read_particles().x[0][0], 0.12, 1e-6);
    NEAR(read_particles().v[0][0], 0, 0);

    add_body(0, 3, 0, 4);
    fx.group = a;
    NEAR(read_particles().x[0][0], -0.08, 1e-6);
    add_body(-1.3F, 3, 50, 1); // four diameters a frame
    step(3, 1.0 / 60);
    NEAR(read_particles().v[1][0], 10, 1e-4);
    fx.group = b;
    NEAR(read_particles().v[1][0], 10, 1e-4);
    REFUSED(silt_group_set_touch(a, a, true, &fx.error), SILT_ERROR_INPUT, "two different groups");
}

TEST(vfx, rain_stays_on_top_of_a_bed_that_it_touches) {
    load_scene(
        "dimensions: 2\ndomain: {max: [0.4, 1]}\ngroups:\n"
        "  rain: {solver: vfx, radius: 0.015, mass: 0.1, touches: bed, sources: [{emit: box, "
        "size: [0.3, 0], position: [0.2, 0.8], velocity: [0, -5], rate: 40, stop: 0.25}]}\n"
        "  bed: {solver: elastic, radius: 0.02, sources: [{fill: box, max: [0.4, 0.12]}]}");
    step(60, 1.0 / 60);
    REQUIRE(stats().count == 10 && stats().min_position[1] > 0.1);
    REFUSED(try_scene("groups: {a: {solver: vfx, touches: [b]}}"), SILT_ERROR_INPUT,
            "there is no group 'b'");
    REFUSED(try_scene("groups: {a: {solver: vfx, touches: a}}"), SILT_ERROR_INPUT,
            "two different groups");
}

// Of many sparks, only those near the mesh run its code. Each flies alone either way.
TEST(vfx, sparing_those_far_from_a_mesh_changes_nothing) {
    const char *scene = "colliders: [{shape: mesh, model: bumpy_ball, triangles: 2000, scale: "
                        "[0.4, 0.3, 0.4], position: [0.5, 0.5, 0.5], spin: [0, 90, 0]}]\n"
                        "groups: {a: {solver: vfx, radius: 0.001, sources: [%s]}}";
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    load_scene(test_format(scene, "{fill: box, count: 25000, speed: 5}"));
    particles start = read_particles();
    particles ends[2];
    for (int few = 0; few < 2; few++) {
        load_scene(test_format(scene, ""));
        add_particles(few ? 9000 : start.count, start.x, start.v, 0.001F);
        silt_device_begin_profile(fx.device);
        step(2, 1.0 / 60);
        OK(silt_device_end_profile(fx.device, &fx.error));
        REQUIRE(was_profiled("select near") == !few);
        ends[few] = read_particles();
    }
    for (uint32_t k = 0; k < 3 * 9000; k++) {
        NEAR(ends[0].x[k / 3][k % 3], ends[1].x[k / 3][k % 3], 1e-5);
    }
}
