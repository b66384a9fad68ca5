// Probes, against geometry that is known exactly, and sums over a copy of the particles.
#include "tests/support/command.h"

typedef struct reading {
    double at[SILT_PROBE_VALUES];
} reading;

static reading read_probe(size_t index) {
    reading values;
    OK(silt_probe_read(silt_world_probe(fx.world, index), values.at, &fx.error));
    return values;
}

static reading read_once(silt_probe_desc desc) {
    reading values;
    silt_probe *probe = silt_probe_add(fx.world, &desc, &fx.error);
    OK(probe && silt_probe_read(probe, values.at, &fx.error));
    silt_probe_remove(probe);
    return values;
}

static silt_probe_desc probe_at(const char *field, double x, double y, double z) {
    silt_probe_desc desc = silt_probe_defaults();
    desc.kind = field ? SILT_PROBE_POINT : SILT_PROBE_HEIGHT;
    desc.field = field;
    memcpy(desc.position, (float[]){(float)x, (float)y, (float)z}, sizeof desc.position);
    return desc;
}

static void open_unit_box(int dimensions, const char *walls, const char *sources) {
    load_scene(test_format("dimensions: %d\ndomain: {walls: %s}\ngravity: [0, 0%s]\n"
                           "groups: {a: {solver: vfx, radius: 0.025, sources: [%s]}}",
                           dimensions, walls, dimensions == 3 ? ", 0" : "", sources));
}

static void flow_at(const double x[3], double v[3]) {
    v[0] = 1 + 2 * x[1];
    v[1] = 3 * x[0] - x[2];
    v[2] = 4 * x[2];
}

// A lattice of pitch 0.05 from wall to wall, in that flow. `jitter` is in pitches.
static void add_layers(int dimensions, int first, int end, double jitter) {
    size_t most = (size_t)400 * (size_t)(end - first);
    float(*x)[3] = test_alloc(most, sizeof *x);
    float(*v)[3] = test_alloc(most, sizeof *v);
    uint32_t count = 0;
    for (int layer = first; layer < end; layer++) {
        for (int i = 0; i < (dimensions == 3 ? 400 : 20); i++, count++) {
            const int cell[3] = {i % 20, layer, i / 20};
            double place[3] = {0};
            double flow[3];
            for (int axis = 0; axis < dimensions; axis++) {
                place[axis] = 0.05 * (cell[axis] + 0.5 + test_random(-jitter, jitter));
            }
            flow_at(place, flow);
            for (int axis = 0; axis < 3; axis++) {
                x[count][axis] = (float)place[axis];
                v[count][axis] = (float)flow[axis];
            }
        }
    }
    add_particles(count, x, v, 0.025F);
}

GPU_TEST(probes, a_point_gives_back_a_linear_field) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_unit_box(dimensions, "closed", "");
        add_layers(dimensions, 0, 12, 0);
        for (int trial = 0; trial < 10; trial++) {
            double x[3] = {test_random(0.2, 0.8), test_random(0.2, 0.4),
                           dimensions == 3 ? test_random(0.2, 0.8) : 0};
            double v[3];
            flow_at(x, v);
            silt_probe_desc desc = probe_at("velocity", x[0], x[1], x[2]);
            desc.radius = trial % 2 ? 0.2F : 0;
            reading found = read_once(desc);
            for (int axis = 0; axis < 3; axis++) {
                NEAR(found.at[axis], v[axis], 1e-5);
            }
            NEAR(read_once(probe_at("vy", x[0], x[1], x[2])).at[0], v[1], 1e-5);
            NEAR(read_once(probe_at("speed", x[0], x[1], x[2])).at[0],
                 sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]), 0.01);
        }
        NEAR(read_once(probe_at("radius", 0, 0, 0)).at[0], 0.025, 1e-8);
        REQUIRE(isnan(read_once(probe_at("vx", 0.5, 0.7, 0.5)).at[0]));
    }
}

GPU_TEST(probes, a_height_is_exact_on_a_lattice_even_at_walls) {
    static const double places[][2] = {{0.5, 0.5}, {0.313, 0.77}, {0, 0.4}, {1, 1}, {0.02, 0.99}};
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_unit_box(dimensions, dimensions == 2 ? "[periodic, closed]" : "closed", "");
        NEAR(read_once(probe_at(NULL, 0.5, 0, 0.5)).at[0], 0, 0);
        add_layers(dimensions, 0, 7, 0);
        for (size_t i = 0; i < SILT_COUNT(places); i++) {
            silt_probe_desc desc = probe_at(NULL, places[i][0], 0, places[i][1]);
            desc.radius = i == 1 ? 50 : 0;
            reading found = read_once(desc);
            NEAR(found.at[0], 0.35, 1e-6);
            NEAR(found.at[1], 0.35, 1e-6);
        }
    }
}

BACKEND_TEST(probes, a_height_passes_over_spray_bubbles_and_disorder) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        silt_probe_desc gauge = probe_at(NULL, 0.5, 0, 0.5);
        open_unit_box(dimensions, "closed", "");
        add_particles(1, (float[]){0.5F, 0.9F, 0.5F}, NULL, 0.025F);
        NEAR(read_once(gauge).at[0], 0, 0);
        add_layers(dimensions, 2, 3, 0);
        NEAR(read_once(gauge).at[0], 0.15, 1e-6);
        add_layers(dimensions, 3, 6, 0);
        add_layers(dimensions, 7, 10, 0);
        add_layers(dimensions, 14, 15, 0);
        NEAR(read_once(gauge).at[0], 0.5, 1e-6);
        NEAR(read_once(gauge).at[1], 0.4 + 0.05 * pow(2.0 / 3, dimensions - 1), 1e-6);

        // Each particle lies anywhere in its cell. So the top layer may have a gap, and the next be
        // half a cell low.
        open_unit_box(dimensions, "closed", "");
        add_layers(dimensions, 0, 10, 0.5);
        double mean[2] = {0};
        for (int i = 0; i < 20; i++) {
            reading found = read_once(probe_at(NULL, (i + 0.5) / 20, 0, 0.5));
            NEAR(found.at[0], 0.5, 0.075);
            mean[0] += found.at[0] / 20;
            mean[1] += found.at[1] / 20;
        }
        NEAR(mean[0], 0.5, 0.01);
        NEAR(mean[1], 0.5, dimensions == 2 ? 1e-6 : 0.01); // in 2D the lines share every particle
    }
}

GPU_TEST(probes, boxes_count_what_a_copy_holds) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_unit_box(dimensions, "closed",
                      "{fill: box, count: 3000, particle_radius: [0.001, 0.004], speed: 2}");
        step(2, 0.01);
        OK(silt_group_remove(fx.group, (uint32_t[]){0, 31, 32, 1024, 2999}, 5, &fx.error));
        particles p = read_particles();
        double total = 0;
        for (int part = 0; part < 4; part++) {
            silt_probe_desc box = silt_probe_defaults();
            box.kind = SILT_PROBE_BOX;
            for (int axis = 0; axis < 2; axis++) { // they meet at a particle
                (part >> axis & 1 ? box.min : box.max)[axis] = p.x[1500][axis];
            }
            double count = 0;
            double mass = 0;
            for (uint32_t i = 0; i < p.count; i++) {
                bool inside = (p.x[i][0] >= p.x[1500][0]) + 2 * (p.x[i][1] >= p.x[1500][1]) == part;
                count += inside;
                mass += inside ? p.mass[i] : 0;
            }
            reading found = read_once(box);
            NEAR(found.at[0], count, 0);
            NEAR(found.at[1], mass, 1e-12 * mass);
            total += found.at[0];
        }
        NEAR(total, 2995, 0);
    }
}

// Each solver packs its fields in its own way. Nothing has been sorted into a grid yet.
TEST(probes, they_read_every_field_of_every_solver) {
    const char *name = NULL;
    for (size_t s = 0; (name = silt_registry_name(fx.registry, s)); s++) {
        bool follows = silt_solver_follows(silt_registry_find(fx.registry, name, &fx.error));
        load_scene(test_format(
            "dimensions: 2\ngroups: {a: {solver: %s, radius: 0.025, sources: "
            "[{fill: box, max: [1, 0.2], velocity: [2, -1]}]%s}}\n"
            "probes: [{type: box, groups: a}, {type: height, position: [0.5, 0], groups: a}]",
            name, follows ? ", follows: b}, b: {solver: vfx" : ""));
        NEAR(read_probe(0).at[0], 80, 0);
        NEAR(read_probe(0).at[1], stats().mass, 1e-6 * stats().mass);
        NEAR(read_probe(1).at[0], 0.2, 0.005);
        const silt_scalar *scalar = NULL;
        for (size_t i = 0; (scalar = silt_solver_scalar(silt_group_solver(fx.group), i)); i++) {
            silt_probe_desc point = probe_at(scalar->name, 0.5, 0.1, 0);
            point.groups = (silt_group_names){(const char *[]){"a"}, 1};
            double value = read_once(point).at[0];
            silt_spread all;
            OK(silt_group_reduce(fx.group, scalar->name, &all, &fx.error));
            double slack = 1e-6 * fabs(value);
            CHECK(value == all.min || (value >= all.min - slack && value <= all.max + slack),
                  "%s's %s is from %g to %g, but reads %g", name, scalar->name, all.min, all.max,
                  value);
        }
    }
}

TEST(probes, they_choose_their_groups) {
    load_scene("dimensions: 2\ngroups:\n"
               "  dust: {solver: vfx, radius: 0.025, sources: [{fill: box, min: [0, 0.2], "
               "max: [1, 0.8], velocity: [3, 0]}]}\n"
               "  water: {solver: sph, radius: 0.025, sources: [{fill: box, max: [1, 0.2]}]}\n"
               "probes:\n- {type: height, position: [0.5, 0]}\n"
               "- {type: height, position: [0.5, 0], groups: [dust, water]}\n"
               "- {type: box}\n- {type: box, groups: water}\n"
               "- {type: point, position: [0.5, 0.2], field: VX}\n"
               "- {type: point, position: [0.5, 0.2], field: pressure}\n"
               "- {type: point, position: [0.5, 0.5], field: age}");
    NEAR(read_probe(0).at[0], 0.2, 1e-6);
    NEAR(read_probe(1).at[0], 0.8, 1e-6);
    NEAR(read_probe(2).at[0], 320, 0);
    NEAR(read_probe(3).at[1], 200, 1e-3);
    NEAR(read_probe(4).at[0], 1.5, 1e-5);
    REQUIRE(isfinite(read_probe(5).at[0]));
    step(2, 0.001);
    NEAR(read_probe(6).at[0], 0.002, 1e-7);
    OK(silt_group_set_solver(silt_world_group(fx.world, 1), silt_group_solver(fx.group),
                             &fx.error));
    REQUIRE(isnan(read_probe(5).at[0]));
}

#define TANK                                                                                       \
    "dimensions: 2\nfps: 100\ngroups: {a: {solver: sph, radius: 0.025, "                           \
    "sources: [{fill: box, max: [0.4, 0.5]}]}}\n"

BACKEND_TEST(probes, their_columns_survive_resuming_and_change_no_motion) {
    write_scratch("plain.yaml", TANK);
    write_scratch("s.yaml", TANK "probes:\n"
                                 "  '=1+1': {type: point, position: [0.1, 0.1], field: pressure}\n"
                                 "  dry: {type: point, position: [0.9, 0.9], field: velocity}\n"
                                 "  \"a,\\\"b\\\"\\n%s\": {type: height, position: [0.3, 0]}\n"
                                 "  all: {type: box}");
    const char *backend = fx.target == TARGET_COMPUTE ? "compute" : "fragment";
#define RUN_ON(...) SILT(0, "run", "--backend", backend, __VA_ARGS__)
    RUN_ON("s.yaml", "--frames", "6", "--stats", "whole.csv", "--export", "probed_%d.csv");
    RUN_ON("plain.yaml", "--frames", "5:5", "--export", "plain_%d.csv");
    RUN_ON("s.yaml", "--frames", "3", "--stats", "parts.csv", "--checkpoint", "c");
    RUN_ON("s.yaml", "--frames", "2:5", "--stats", "parts.csv", "--resume", "c");
    REQUIRE(same_files("whole.csv", "parts.csv") && same_files("probed_5.csv", "plain_5.csv"));
    CONTAINS(text_of("whole.csv"),
             ",'=1+1.pressure,dry.vx,dry.vy,dry.vz,\"a,\"\"b\"\"\n%s.height\","
             "\"a,\"\"b\"\"\n%s.depth\",all.count,all.mass\n");
    CONTAINS(text_of("whole.csv"), ",,,,0.49");
    CONTAINS(text_of("whole.csv"), ",80,200\n");
}

TEST(probes, a_removed_one_leaves_its_cells_empty) {
    load_scene("groups: {a: {solver: vfx, mass: 2, sources: [{fill: box, count: 3}]}}\n"
               "probes: [{type: box}, {type: box}]");
    silt_stats_file *file = silt_stats_file_create(fx.world, scratch_path("s.csv"), 0, &fx.error);
    silt_probe_remove(silt_world_probe(fx.world, 0));
    OK(file && silt_stats_file_add(file, 0, &fx.error));
    silt_stats_file_destroy(file);
    CONTAINS(text_of("s.csv"), ",probe_1.count,probe_1.mass,probe_2.count,probe_2.mass\n");
    CONTAINS(text_of("s.csv"), ",,,3,6\n");
}

TEST(probes, bad_ones_are_refused) {
    static const char *const cases[][2] = {
        {"p: {}", "needs a `type`"},
        {"p: {type: height}", "needs a `position`"},
        {"p: {type: point, position: [0, 0]}", "needs a `field`"},
        {"p: {type: point, position: [0, 0], field: heat}", "has no field 'heat'; it has speed"},
        {"p: {type: point, position: [0, 2], field: x}", "at y = 2, and the domain is from 0 to 1"},
        {"p: {type: box, min: [0.5, 0], max: [0.4, 1]}", "min below max"},
        {"p: {type: box, min: [2, 0], max: [3, 1]}", "meet the domain"},
        {"p: {type: box, groups: b}", "no group 'b'"},
        {"p: {type: box, groups: []}", "needs a group"},
        {"a: {type: point, position: [0, 0], field: x}", "could not be told apart"},
    };
    for (size_t i = 0; i < SILT_COUNT(cases); i++) {
        REFUSED(try_scene(test_format("dimensions: 2\ngroups: {a: {solver: vfx}}\nprobes: {%s}",
                                      cases[i][0])),
                SILT_ERROR_INPUT, cases[i][1]);
        CONTAINS(fx.error.message, "probes.");
    }
    load_scene("dimensions: 2\ngroups: {a: {solver: vfx}}\nprobes: {p: {type: box}}");
    silt_probe_desc desc = probe_at(NULL, NAN, 0, 0);
    REFUSED(silt_probe_add(fx.world, &desc, &fx.error), SILT_ERROR_INPUT, "x = nan");
    desc = probe_at(NULL, 0, 0, 0);
    desc.name = "p";
    REFUSED(silt_probe_add(fx.world, &desc, &fx.error), SILT_ERROR_INPUT, "already a probe 'p'");
    desc.name = NULL;
    for (int i = 1; i < SILT_MAX_PROBES; i++) {
        OK(silt_probe_add(fx.world, &desc, &fx.error));
    }
    REFUSED(silt_probe_add(fx.world, &desc, &fx.error), SILT_ERROR_LIMIT, "at most 1024");
}
