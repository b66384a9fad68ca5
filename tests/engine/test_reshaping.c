// A collider's change of shape is no motion: it throws nothing, and lets nothing through.
#include "tests/support/harness.h"

#include <stdlib.h>

static const double frame = 1.0 / 60;

static silt_collider_desc present(void) {
    return *silt_collider_get_desc(silt_world_collider(fx.world, 0));
}

static void change_to(const silt_collider_desc *desc) {
    OK(silt_collider_set(silt_world_collider(fx.world, 0), desc, &fx.error));
}

// A box over the middle of the unit cube, with only its first `faces`: the floor, the sides and the
// lid. A polygon has all of its own.
static void change_to_box(int dimensions, uint32_t faces, float low, float high, silt_side side) {
    static const uint32_t sizes[] = {4, 4, 4, 4, 4, 4};
    static const uint32_t indices[] = {0, 1, 5, 4, 3, 2, 1, 0, 4, 5, 6, 7,
                                       1, 2, 6, 5, 3, 0, 4, 7, 2, 3, 7, 6};
    const float outline[4][2] = {{0.1F, low}, {0.9F, low}, {0.9F, high}, {0.1F, high}};
    float corners[8][3];
    for (int k = 0; k < 8; k++) {
        memcpy(corners[k], outline[k % 4], sizeof outline[0]);
        corners[k][2] = k < 4 ? 0.1F : 0.9F;
    }
    silt_mesh_desc box = silt_mesh_defaults();
    box.positions = corners[0];
    box.vertex_count = 8;
    box.indices = indices;
    box.face_sizes = sizes;
    box.face_count = faces;
    silt_collider_desc desc = present();
    desc.shape = SILT_SHAPE_MESH;
    desc.side = side;
    OK(desc.mesh = dimensions == 3 ? silt_mesh_create(&box, &fx.error)
                                   : silt_mesh_create_polygon(outline[0], 4, &fx.error));
    change_to(&desc);
    silt_mesh_destroy(desc.mesh);
}

// A row of particles at rest on a level surface, from near one side of the box to near the other,
// and a last one beside the box.
static void open_row(int dimensions, uint32_t faces, float low, float high, silt_side side,
                     float level) {
    load_scene(test_format("dimensions: %d\ngroups: {a: {solver: vfx, params: {restitution: 0}, "
                           "sources: []}}\ncolliders: [{shape: box}]",
                           dimensions));
    change_to_box(dimensions, faces, low, high, side);
    for (int i = 0; i < 9; i++) {
        float x = i < 8 ? 0.13F + 0.105F * (float)i : 0.95F;
        add_particles(1, (const float[3]){x, level + 0.01F, dimensions == 3 ? 0.4F : 0}, NULL,
                      0.01F);
    }
    step(1, frame);
}

static void require_row_at(double level) {
    for (int pass = 0; pass < 2; pass++) {
        particles p = read_particles();
        for (int i = 0; i < 8; i++) {
            NEAR(p.x[i][0], 0.13 + 0.105 * i, 1e-3);
            NEAR(p.x[i][1], level + 0.01, 1e-3);
            NEAR(p.v[i][1], 0, 0.02);
        }
        NEAR(p.x[8][0], 0.95, 1e-6);
        step(5, frame);
    }
}

GPU_TEST(reshaping, an_open_mesh_keeps_what_lies_on_it) {
    for (uint32_t faces = 1; faces <= 5; faces += 4) { // a sheet and a cup
        open_row(3, faces, 0.3F, 0.6F, SILT_SIDE_HOLLOW, 0.3F);
        change_to_box(3, faces, 0.335F, 0.6F, SILT_SIDE_HOLLOW);
        require_row_at(0.335);
    }
}

SLOW_TEST(reshaping, a_closed_mesh_keeps_particles_out_or_in) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        for (int solid = 0; solid < 2; solid++) {
            silt_side side = solid ? SILT_SIDE_SOLID : SILT_SIDE_HOLLOW;
            open_row(dimensions, 6, 0.1F, 0.3F, side, 0.3F);
            change_to_box(dimensions, 6, 0.1F, 0.33F, side);
            require_row_at(0.33);
        }
        open_row(dimensions, 6, 0.3F, 0.6F, SILT_SIDE_HOLLOW, 0.3F);
        change_to_box(dimensions, 6, 0.4F, 0.6F, SILT_SIDE_HOLLOW);
        require_row_at(0.4);
    }
}

// First it is left with them near its underside, and then it passes them altogether.
SLOW_TEST(reshaping, a_thin_solid_does_not_slip_past) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_row(dimensions, 6, 0.29F, 0.3F, SILT_SIDE_SOLID, 0.3F);
        change_to_box(dimensions, 6, 0.308F, 0.318F, SILT_SIDE_SOLID);
        require_row_at(0.318);
        change_to_box(dimensions, 6, 0.335F, 0.345F, SILT_SIDE_SOLID);
        require_row_at(0.345);
    }
}

SLOW_TEST(reshaping, any_shape_may_become_any_other) {
    load_scene("dimensions: 3\ngravity: [0, 0, 0]\ndomain: {min: [-2, -2, -2], max: [2, 2, 2]}\n"
               "groups: {a: {solver: vfx, sources: []}}\n"
               "colliders: [{shape: mesh, model: bumpy_ball, triangles: 500, scale: 0.5}]");
    enum { COUNT = 400 };
    float(*x)[3] = test_alloc(COUNT, sizeof *x);
    for (int i = 0; i < COUNT; i++) {
        double y = test_random(-1, 1), turn = test_random(0, 2 * M_PI), size = i % 2 ? 0.7 : 0.3;
        x[i][0] = (float)(size * sqrt(1 - y * y) * cos(turn));
        x[i][1] = (float)(size * y);
        x[i][2] = (float)(size * sqrt(1 - y * y) * sin(turn));
    }
    add_particles(COUNT, x, NULL, 0.01F);
    static const struct {
        silt_shape shape;
        float scale[3];
    } changes[] = {
        {SILT_SHAPE_MESH, {0.8F, 0.8F, 0.8F}},    {SILT_SHAPE_MESH, {0.25F, 0.25F, 0.25F}},
        {SILT_SHAPE_BOX, {1.8F, 0.3F, 1}},        {SILT_SHAPE_SPHERE, {2, 1, 1.5F}},
        {SILT_SHAPE_CAPSULE, {0.4F, 0.4F, 0.4F}}, {SILT_SHAPE_SPHERE, {1, 1, 1}}};
    for (size_t k = 0; k < SILT_COUNT(changes); k++) {
        silt_collider_desc desc = present();
        desc.side = SILT_SIDE_HOLLOW;
        desc.shape = changes[k].shape;
        memcpy(desc.scale, changes[k].scale, sizeof desc.scale);
        change_to(&desc);
        step((int)k % 2, frame);
    }
    particles p = read_particles();
    for (int i = 0; i < COUNT; i++) {
        double height = hypotf(hypotf(p.x[i][0], p.x[i][1]), p.x[i][2]) - 0.5;
        CHECK((i % 2 ? height : -height) > 0.0095, "particle %d is at %g", i, height);
    }
    NEAR(stats().max_speed, 0, 0);
}

static void open_pool(const char *solver) {
    load_scene(test_format(
        "dimensions: 2\ndomain: {max: [0.4, 0.6]}\n"
        "groups: {a: {solver: %s, radius: 0.005, sources: [{fill: box, max: [0.4, 0.2]}]}}\n"
        "colliders: [{shape: circle, radius: 0.04, position: [0.2, 0.1]}]",
        solver));
}

static void change_radius(float radius) {
    silt_collider_desc desc = present();
    desc.radius = radius;
    change_to(&desc);
}

// The ball grows by four radii of the particles, and they rise by 1.6 cm to make room.
SLOW_TEST(reshaping, a_ball_that_grows_in_a_pool_throws_nothing) {
    static const char *const solvers[] = {"sph", "dfsph", "pbd"};
    for (size_t k = 0; k < (validating() ? SILT_COUNT(solvers) : 1); k++) {
        open_pool(solvers[k]);
        step(40, frame);
        silt_stats before = stats();
        change_radius(0.06F);
        double fastest = 0, highest = 0;
        for (int f = 0; f < 45; f++) {
            step(1, frame);
            fastest = fmax(fastest, stats().max_speed);
            highest = fmax(highest, stats().max_position[1] - before.max_position[1]);
        }
        // A fall through the pool's depth gives 2 m/s. With no limit, sph reaches 13.
        CHECK(fastest < 1.2 && highest < 0.035, "%s: %g m/s, and %g m up", solvers[k], fastest,
              highest);
        REQUIRE(stats().count == before.count);
    }
}

SLOW_TEST(reshaping, a_change_that_meets_no_particle_changes_nothing) {
    double energies[2];
    for (int changes = 0; changes < 2; changes++) {
        load_scene(
            "dimensions: 2\ngroups: {a: {solver: elastic, sources: [{fill: box, max: [1, "
            "0.2], count: 50}]}}\ncolliders: [{shape: circle, radius: 0.1, position: [0.5, 0.8]}]");
        change_radius(changes ? 0.15F : 0.1F);
        step(20, frame);
        energies[changes] = stats().kinetic_energy;
    }
    NEAR(energies[1], energies[0], 0);
}

SLOW_TEST(reshaping, a_resumed_run_is_held_back_as_the_whole_one_is) {
    open_pool("sph");
    step(2, frame);
    change_radius(0.06F);
    for (int k = 0; k < 2; k++) { // before its first frame, and after
        saved_world state = save_world();
        step(2, frame);
        double energy = stats().kinetic_energy;
        open_pool("sph");
        change_radius(0.06F);
        restore_world(state);
        step(2, frame);
        NEAR(stats().kinetic_energy, energy, 0);
    }
}
