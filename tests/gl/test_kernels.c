// What the engine promises to a kernel, and the reductions.
#include "tests/support/harness.h"

#include "cases.glsl.h"
#include "wide.glsl.h"

static void open_world(const silt_solver_desc *solver, int dimensions, uint32_t count) {
    silt_world_desc world = silt_world_defaults();
    world.dimensions = dimensions;
    make_world(&world, solver);
    float(*x)[3] = test_alloc(count, sizeof *x);
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            x[i][axis] = (float)test_random(0, 1);
        }
    }
    add_particles(count, x, NULL, 0.01F);
}

static void sort_and_widen(const silt_host *host) {
    host->sort(host);
    host->run(host, "widen");
}

GPU_TEST(kernels, wide_passes_are_split_and_every_type_survives_sorting) {
    static const silt_param params[] = {
        {.name = "flag", .type = SILT_BOOL, .value = {1}},
        {.name = "offset", .type = SILT_VECTOR, .value = {1, 2, 3}, .max = 9},
        {.name = "scale", .value = {0.5}, .max = 1},
        {.name = "times", .type = SILT_INT, .value = {3}, .max = 9},
        {.name = "method", .type = SILT_CHOICE, .value = {1}, .choices = "first second"}};
    static const silt_field fields[] = {
        {"a", .type = SILT_VECTOR},  {"b", .type = SILT_VECTOR},  {"c", .type = SILT_VECTOR},
        {"d", .type = SILT_VECTOR},  {"e", .type = SILT_VECTOR},  {"f", .type = SILT_VECTOR},
        {"g", .type = SILT_VECTOR},  {"h", .type = SILT_VECTOR},  {"k", .type = SILT_VECTOR},
        {"whole", .type = SILT_INT}, {"bits", .type = SILT_UINT}, {"real", .type = SILT_FLOAT},
        {"mode", .type = SILT_INT}};
    static const silt_kernel kernels[] = {{.name = "widen",
                                           &wide_glsl,
                                           "id a b c d e f g h whole",
                                           "a b c d e f g h k whole bits real mode"}};
    static const silt_solver_desc solver = {SILT_SOLVER_HEADER,
                                            .name = "wide",
                                            .params = SILT_TABLE(params),
                                            .fields = SILT_TABLE(fields),
                                            .kernels = SILT_TABLE(kernels),
                                            .step = sort_and_widen};
    fx.device_flags = SILT_DEVICE_MINIMUM_LIMITS;
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        open_world(&solver, dimensions, 1500);
        step(10, 1);
        particles p = read_particles();
        for (int32_t i = 0; i < 1500; i++) {
            for (int f = 0; f < 9; f++) {
                const float(*values)[3] = silt_snapshot_field(p.snapshot, fields[f].name);
                for (int axis = 0; axis < 3; axis++) {
                    NEAR(values[i][axis], axis < dimensions ? (10 - f) * i * (axis + 1) : 0, 0);
                }
            }
            REQUIRE(((const int32_t *)silt_snapshot_field(p.snapshot, "whole"))[i] == -30 * i);
            REQUIRE(((const uint32_t *)silt_snapshot_field(p.snapshot, "bits"))[i] ==
                    0xffc00001U + (uint32_t)i);
            REQUIRE(((const float *)silt_snapshot_field(p.snapshot, "real"))[i] == 0.5F);
            REQUIRE(((const int32_t *)silt_snapshot_field(p.snapshot, "mode"))[i] == 2);
        }
    }
}

enum { TAKE_NEXT, BREAK_DOWN, REMOVE_ODD, SPIN, ROLL };

static const silt_param case_params[] = {
    {.name = "does", .type = SILT_CHOICE, .choices = "take_next break_down remove_odd spin roll"},
    {.name = "amount", .max = 1e6}};
static const silt_field case_fields[] = {{.name = "value"}};
static const silt_kernel case_kernels[] = {
    {.name = "act", &cases_glsl, "id position value", "position value"}};
static const silt_solver_desc actor = {
    SILT_SOLVER_HEADER, .name = "actor", .params = SILT_TABLE(case_params),
    .fields = SILT_TABLE(case_fields), .kernels = SILT_TABLE(case_kernels)};

static const float *read_values(void) {
    return silt_snapshot_field(read_particles().snapshot, "value");
}

GPU_TEST(kernels, a_pass_sees_the_state_from_before_it) {
    enum { COUNT = 3000 };
    open_world(&actor, 2, COUNT);
    set_param("does", ROLL);
    step(1, 1);
    const float *before = read_values();
    set_param("does", TAKE_NEXT);
    set_param("amount", COUNT);
    step(5, 1);
    const float *after = read_values();
    for (int i = 0; i < COUNT; i++) {
        REQUIRE(after[i] == before[(i + 5) % COUNT]);
    }

    silt_spread spread;
    OK(silt_group_reduce(fx.group, "value", &spread, &fx.error));
    NEAR(spread.mean, 0.5, 0.02); // of random(), as uniform numbers have
    NEAR(spread.deviation, sqrt(1.0 / 12), 0.01);
}

GPU_TEST(kernels, removed_particles_are_gone_and_ids_stay) {
    open_world(&actor, 3, 2000);
    particles before = read_particles();
    set_param("does", REMOVE_ODD);
    step(3, 1);
    particles after = read_particles();
    REQUIRE(after.count == 1000 && stats().count == 1000);
    for (size_t i = 0; i < 1000; i++) {
        REQUIRE(after.id[i] == 2 * i && after.x[i][2] == before.x[2 * i][2]);
    }
}

GPU_TEST(kernels, a_nan_is_reported_with_group_frame_and_particle) {
    open_world(&actor, 2, 100);
    set_param("does", BREAK_DOWN);
    step(3, 1);
    REFUSED(silt_world_step(fx.world, 1, &fx.error), SILT_ERROR_UNSTABLE,
            "group 'a' broke down in frame 3: the position of particle 7");
}

GPU_TEST(kernels, a_long_loop_runs_to_its_end_or_is_reported) {
    open_world(&actor, 2, 20);
    set_param("does", SPIN);
    set_param("amount", 60000);
    step(1, 1);
    NEAR(read_values()[19], 60000, 0.25);
    set_param("amount", 70000);
    step(1, 1);
    if (strstr(silt_device_get_info(fx.device)->renderer, "llvmpipe")) {
        REFUSED(silt_group_stats(fx.group, &fx.error), SILT_ERROR_LIMIT, "65,535");
    } else {
        NEAR(read_values()[19], 70000, 0.25);
    }
}

GPU_TEST(kernels, a_compile_error_names_the_file_and_line) {
    static const silt_source source = {
        "mine.glsl", "// This is meant not to compile.\nvoid act(int i) {\n    set_mass(nil);\n}"};
    static const silt_kernel kernels[] = {{.name = "act", &source, "", "mass"}};
    static const silt_solver_desc broken = {SILT_SOLVER_HEADER, .name = "broken",
                                            .kernels = SILT_TABLE(kernels)};
    open_world(&actor, 2, 5);
    const silt_solver *solver = silt_registry_add(fx.registry, &broken, &fx.error);
    REFUSED(silt_group_create(fx.world, "b", solver, &fx.error), SILT_ERROR_SOLVER, "mine.glsl:3:");
    REQUIRE(!strstr(fx.error.message, "warning"));
    set_param("amount", 5);
    step(1, 1); // the device is still usable
    REQUIRE(stats().count == 5 && !silt_world_group(fx.world, 1));
}

static void run_missing(const silt_host *host) {
    host->run(host, "missing");
}

TEST(kernels, a_solvers_mistakes_are_named) {
    silt_solver_desc solver = actor;
    solver.step = run_missing;
    open_world(&solver, 2, 5);
    REFUSED(silt_world_step(fx.world, 1, &fx.error), SILT_ERROR_SOLVER, "no kernel 'missing'");

    static const silt_field scratch[] = {{.name = "value", .flags = SILT_FIELD_SCRATCH}};
    solver = actor;
    solver.fields = (silt_table)SILT_TABLE(scratch);
    open_world(&solver, 2, 5);
    REFUSED(silt_world_step(fx.world, 1, &fx.error), SILT_ERROR_SOLVER, "scratch field 'value'");
}

GPU_TEST(kernels, reductions_match_sums_on_the_host) {
    static const int counts[] = {1, 33, 2049, 70000}; // one, two and three levels
    for (size_t c = 0; c < SILT_COUNT(counts); c++) {
        load_scene(
            test_format("groups: {a: {solver: elastic, radius: [0.001, 0.004], sources: "
                        "[{fill: box, count: %d, velocity: [1, 2, -3], velocity_spread: 1}]}}",
                        counts[c]));
        particles p = read_particles();
        silt_stats sum = {.min_radius = 1, .min_position = {1, 1, 1}};
        double mean_vz = 0;
        for (uint32_t i = 0; i < p.count; i++) {
            double speed = hypotf(hypotf(p.v[i][0], p.v[i][1]), p.v[i][2]);
            sum.mass += p.mass[i];
            sum.kinetic_energy += p.mass[i] * speed * speed / 2;
            sum.potential_energy += p.mass[i] * 9.81 * p.x[i][1];
            sum.momentum[2] += (double)p.mass[i] * p.v[i][2];
            sum.max_speed = fmax(sum.max_speed, speed);
            sum.min_radius = fmin(sum.min_radius, p.radius[i]);
            sum.min_position[0] = fmin(sum.min_position[0], p.x[i][0]);
            sum.max_position[2] = fmax(sum.max_position[2], p.x[i][2]);
            mean_vz += (double)p.v[i][2] / p.count;
        }
        silt_stats gpu = stats();
        REQUIRE(gpu.count == (uint32_t)counts[c] && gpu.min_radius == sum.min_radius);
        REQUIRE(gpu.min_position[0] == sum.min_position[0]);
        REQUIRE(gpu.max_position[2] == sum.max_position[2]);
        NEAR(gpu.mass / sum.mass, 1, 1e-6);
        NEAR(gpu.kinetic_energy / sum.kinetic_energy, 1, 1e-6);
        NEAR(gpu.potential_energy / sum.potential_energy, 1, 1e-6);
        NEAR(gpu.momentum[2] / sum.momentum[2], 1, 1e-6);
        NEAR(gpu.max_speed / sum.max_speed, 1, 1e-6);
        silt_spread spread;
        OK(silt_group_reduce(fx.group, "vz", &spread, &fx.error));
        NEAR(spread.mean, mean_vz, 1e-5);
    }
}

GPU_TEST(kernels, a_deviation_survives_a_large_offset) {
    load_scene("dimensions: 2\ndomain: {min: [5000, 0], max: [5001, 1]}\ngroups: {a: {solver: "
               "elastic, radius: 0.005, sources: [{fill: box}]}}");
    CONTAINS(fx.warnings, "too coarse");
    silt_spread spread;
    OK(silt_group_reduce(fx.group, "x", &spread, &fx.error));
    NEAR(spread.deviation, sqrt(1.0 / 12), 0.002);
}

TEST(kernels, each_group_has_its_own_random_numbers) {
    open_world(&actor, 2, 1);
    silt_group *first = fx.group;
    set_param("does", ROLL);
    fx.group = silt_group_create(fx.world, "b", silt_group_solver(first), &fx.error);
    add_particles(1, (const float[3]){0}, NULL, 0.01F);
    set_param("does", ROLL);
    step(1, 1);
    float second = read_values()[0];
    fx.group = first;
    REQUIRE(second > 0 && read_values()[0] != second);
}

TEST(kernels, an_energy_past_the_range_of_floats_is_reported) {
    REFUSED(
        try_scene("groups: {a: {solver: elastic, mass: 1e38, sources: [{fill: box, count: 9}]}}"),
        SILT_ERROR_UNSTABLE, "too large for 32-bit floats");
}

TEST(kernels, bad_particles_and_parameters_change_nothing) {
    open_world(&actor, 3, 4);
    const float x[2][3] = {{0.5F, NAN, 0.5F}};
    const float radii[2] = {0.1F, -1};
    const uint32_t id = 3;
    silt_values values[] = {{"position", x}, {"radius", radii}, {"id", &id}};
    REFUSED(silt_group_add(fx.group, 1, values, 2, &fx.error), SILT_ERROR_INPUT, "position");
    values[0].data = x[1];
    REFUSED(silt_group_add(fx.group, 1, values, 1, &fx.error), SILT_ERROR_INPUT, "radius");
    REFUSED(silt_group_add(fx.group, 1, values, 3, &fx.error), SILT_ERROR_INPUT, "with id 3");
    values[1].data = radii + 1;
    REFUSED(silt_group_add(fx.group, 1, values, 2, &fx.error), SILT_ERROR_INPUT, "positive");
    REFUSED(silt_group_add(fx.group, UINT32_MAX, values, 2, &fx.error), SILT_ERROR_LIMIT,
            "4294967299 particles need about");
    REFUSED(silt_group_set_param(fx.group, "amount", &(double){NAN}, &fx.error), SILT_ERROR_INPUT,
            "from 0 to 1e+06");
    REFUSED(silt_world_step(fx.world, -1, &fx.error), SILT_ERROR_INPUT, "positive");
    REFUSED(silt_world_create(fx.device, &(silt_world_desc){0}, &fx.error), SILT_ERROR_INPUT,
            "_defaults()");
    REQUIRE(stats().count == 4);
}
