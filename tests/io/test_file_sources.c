// Placing a file's particles, and keeping its extra columns.
#include "tests/support/harness.h"

static bool try_table(const char *solver, const char *table, const char *keys, const char *more) {
    return try_scene(test_format("groups: {a: {solver: %s, sources: [{file: '%s', %s}], %s}}",
                                 solver, write_scratch("p.csv", table), keys, more));
}

static const void *values_of(const char *field) {
    const void *values = silt_snapshot_field(read_particles().snapshot, field);
    CHECK(values, "there is no %s", field);
    return values;
}

static float first(const char *field) {
    return *(const float *)values_of(field);
}

TEST(file_sources, a_file_is_scaled_turned_and_moved) {
    const char *table = "x,y,z,vx,vy,vz,radius,mass,scale\n1,2,3,1,0,0,0.5,16,7\n";
    OK(try_table(
        "vfx", table,
        "keep: all, position: [0.5, 0.1, 0.2], rotation: [0, 0, 90], scale: [0.2, 0.1, 0.1]", ""));
    particles p = read_particles();
    for (int axis = 0; axis < 3; axis++) {
        NEAR(p.x[0][axis], axis < 2 ? 0.3 : 0.5, 1e-6);
        NEAR(p.v[0][axis], axis == 1 ? 0.2 : 0, 1e-6);
    }
    NEAR(p.radius[0], 0.05, 1e-8);
    NEAR(p.mass[0], 0.016, 1e-8);
    REQUIRE(first("scale") == 7);
    REFUSED(try_table("vfx", table, "scale: [1, 0, 1]", ""), SILT_ERROR_INPUT, "cannot be 0");
}

static const char *const survey =
    "x,y,z,Wall Shear (Pa),speed,tag,note,gappy,\xc2\xb5,sample\n"
    "0.5,0.5,0.5,1.5,2,4000000001,a,,6,7\n0.2,0.5,0.5,-1,3,5,b,1,8,9\n";

TEST(file_sources, columns_are_kept_under_plain_names) {
    OK(try_table("vfx", survey, "keep: all", ""));
    REQUIRE(first("wall_shear") == 1.5F && first("file_speed") == 2 && first("column_9") == 6);
    REQUIRE(*(const uint32_t *)values_of("tag") == 4000000001U && first("sample") == 7);
    CONTAINS(fx.warnings, "'note'");
    CONTAINS(fx.warnings, "'gappy'");
    OK(try_table("vfx", survey, "keep: [wall_shear, $10, x]", ""));
    REQUIRE(first("wall_shear") == 1.5F && first("sample") == 7 &&
            !silt_group_has_field(fx.group, "tag"));
    OK(try_table("vfx", survey, "keep: {s: speed}, heat: 4", "fields: {sample: int, heat: float}"));
    REQUIRE(first("s") == 2 && *(const int32_t *)values_of("sample") == 7 && first("heat") == 4);

    REFUSED(try_table("vfx", survey, "keep: [note]", ""), SILT_ERROR_INPUT, "p.csv:2: note");
    REFUSED(try_table("vfx", survey, "keep: [heat]", ""), SILT_ERROR_INPUT, "no column 'heat'");
    REFUSED(try_table("vfx", survey, "keep: [tag, tag]", ""), SILT_ERROR_INPUT, "twice");
    REFUSED(try_table("vfx", survey, "keep: {mass: tag}", ""), SILT_ERROR_INPUT, "in use");
    REFUSED(try_table("vfx", survey, "", "fields: [Bad Name]"), SILT_ERROR_INPUT, "lower-case");
    REFUSED(try_table("vfx", survey, "", "fields: [a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q]"),
            SILT_ERROR_INPUT, "over 16");
}

// Each particle's `sample` is its first height. That is a word of GLSL, which must not matter.
static void check_carried(const char *solver, const char *fields) {
    const char *table = "x,y,z,sample\n";
    for (int i = 0; i < 27; i++) {
        double y = 0.09 - 0.02 * (i % 3);
        table = test_format("%s%g,%g,%g,%g\n", table, 0.5 + 0.02 * (i / 3 % 3), y,
                            0.5 + 0.02 * (i / 9 % 3), y);
    }
    OK(try_table(solver, table, "keep: all",
                 test_format("style: {color: sample}, fields: [%s]", fields)));
    step(1, 0.002);
    saved_world state = save_world();
    OK(silt_group_set_values(fx.group, 27, &(silt_values){"sample", (float[27]){0}}, 1, &fx.error));
    restore_world(state);
    step(1, 0.002);
    const char *const names[] = {"out.csv", "out.ply"};
    for (size_t k = 0; k < SILT_COUNT(names); k++) {
        OK(silt_export(fx.world, scratch_path(names[k]), &fx.error));
        load_scene(test_format(
            "groups: {a: {solver: %s, style: {color: sample}, sources: [{file: '%s', keep: all}]}}",
            solver, scratch_path(names[k])));
        const float *heights = values_of("sample");
        for (int i = 0; i < 27; i++) {
            NEAR(heights[i], 0.09 - 0.02 * (i % 3), 1e-7);
        }
    }
    silt_gradient gradient;
    float range[2];
    OK(silt_group_get_legend(fx.group, &gradient, range, &fx.error));
    NEAR(range[0] + range[1], 0.14, 0.01);
}

GPU_TEST(file_sources, a_kept_column_lasts_through_sorts_checkpoints_and_exports) {
    check_carried("elastic", "");
}

VALIDATION_TEST(physics, every_solver_carries_sixteen_extra_fields) {
    static const char *const solvers[] = {"vfx", "pbd", "sph", "verlet", "flip", "mpm", "soft"};
    for (size_t i = 0; i < SILT_COUNT(solvers); i++) {
        check_carried(solvers[i], "a, b, c, d, e, f, g, h, i, j, k, l, m, n, o");
    }
}
