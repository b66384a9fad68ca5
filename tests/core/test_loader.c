// Finding solvers, and refusing descriptors that are wrong.
#include "tests/support/harness.h"

#include <stdlib.h>
#include <unistd.h>

static const silt_source source = {"a.glsl", ""};

typedef struct draft {
    silt_solver_desc desc;
    silt_param params[2];
    silt_field fields[2];
    silt_kernel kernels[1];
    silt_figure figures[1];
} draft;

static draft *valid_draft(void) {
    draft *d = test_alloc(1, sizeof *d);
    *d = (draft){.desc = {SILT_SOLVER_HEADER, .name = "mine", .params = SILT_TABLE(d->params),
                          .fields = SILT_TABLE(d->fields), .kernels = SILT_TABLE(d->kernels),
                          .figures = SILT_TABLE(d->figures)},
                 .params = {{.name = "rate", .max = 1}, {.name = "heat", .max = 1}},
                 .fields = {{.name = "heat"}, {.name = "spin", .type = SILT_VECTOR}},
                 .kernels = {{.name = "warm", &source, "heat neighbors", "heat"}},
                 .figures = {{"hottest", "heat", SILT_MAX}}};
    return d;
}

#define REFUSED_IF(change, part)                                                                   \
    do {                                                                                           \
        draft *d = valid_draft();                                                                  \
        (void)(change);                                                                            \
        REFUSED(silt_registry_add(fx.registry, &d->desc, &fx.error), SILT_ERROR_SOLVER, part);     \
    } while (0)

TEST(solvers, malformed_descriptors_are_refused_with_the_cause) {
    OK(silt_registry_add(fx.registry, &valid_draft()->desc, &fx.error));
    REFUSED_IF(d->desc.abi_version = SILT_ABI_VERSION + 1, "plugin ABI 2");
    REFUSED_IF(d->desc.size = 0, "SILT_SOLVER_HEADER");
    REFUSED_IF(d->desc.name = NULL, "solver name");
    REFUSED_IF(d->desc.kernels.count = 0, "no kernels");
    REFUSED_IF(d->desc.params.rows = NULL, "params table is malformed");
    REFUSED_IF(d->desc.fields.row_size = 4, "fields table is malformed");
    REFUSED_IF(d->desc.fields.count = 1000, "the limit is 56");
    REFUSED_IF(d->params[0].name = "x; } void main() {", "parameter name");
    REFUSED_IF(d->params[0].name = "float", "reserved");
    REFUSED_IF(d->params[1].name = "rate", "already in use");
    REFUSED_IF(d->params[0].value[0] = 2, "default of rate must be from 0 to 1");
    REFUSED_IF(d->params[0].type = SILT_CHOICE, "needs choices");
    REFUSED_IF(d->fields[1].name = "mass", "already in use");
    REFUSED_IF(d->fields[0].name = "vx", "already in use");
    REFUSED_IF(d->fields[0].name = "length", "already in use");
    REFUSED_IF(d->fields[0].type = SILT_BOOL, "must be a float");
    REFUSED_IF(d->kernels[0].reads = "heet", "reads 'heet'");
    REFUSED_IF(d->kernels[0].writes = "neighbors", "writes 'neighbors'");
    REFUSED_IF(d->kernels[0].writes = "id", "writes id");
    REFUSED_IF(d->kernels[0].writes = NULL, "writes nothing");
    REFUSED_IF(d->kernels[0].source = NULL, "no source");
    REFUSED_IF(d->figures[0].field = "cold", "figure 'hottest'");
}

TEST(solvers, rows_may_be_longer_if_what_they_add_is_unused) {
    struct {
        silt_field known;
        uint64_t newer;
    } rows[2] = {{.known = {.name = "heat"}}, {.known = {.name = "spin", .type = SILT_VECTOR}}};
    draft *d = valid_draft();
    d->desc.fields = (silt_table)SILT_TABLE(rows);
    const silt_solver *solver = silt_registry_add(fx.registry, &d->desc, &fx.error);
    OK(solver);
    REQUIRE(strcmp(silt_solver_scalar(solver, 15)->name, "spin_z") == 0);
    REQUIRE(strcmp(silt_solver_scalar(solver, 16)->name, "color") == 0);
    REQUIRE(!silt_solver_scalar(solver, 17));
    rows[1].newer = 1;
    REFUSED(silt_registry_add(fx.registry, &d->desc, &fx.error), SILT_ERROR_SOLVER, "newer silt");
}

TEST(solvers, files_that_are_not_solvers_are_refused) {
    REFUSED(silt_registry_load(fx.registry, write_scratch("text.so", "hello"), &fx.error),
            SILT_ERROR_SOLVER, "text.so");
    REFUSED(silt_registry_load(fx.registry, build_path("lib/libsilt.so"), &fx.error),
            SILT_ERROR_SOLVER, "does not define silt_plugin");
    REFUSED(silt_registry_load(fx.registry, "nowhere.so", &fx.error), SILT_ERROR_SOLVER,
            "No such file");
    REFUSED(silt_registry_find(fx.registry, "plastic", &fx.error), SILT_ERROR_SOLVER, "elastic");
}

static void reopen_registry(const char *const *directories, size_t count) {
    silt_registry_destroy(fx.registry);
    fx.registry = silt_registry_create(directories, count, &fx.error);
    OK(fx.registry);
}

TEST(solvers, the_search_path_comes_first_and_never_includes_the_current_directory) {
    REQUIRE(chdir(build_path("plugins")) == 0);
    setenv("SILT_PLUGIN_PATH", ":", 1);
    reopen_registry(NULL, 0);
    REFUSED(silt_registry_find(fx.registry, "template", &fx.error), SILT_ERROR_SOLVER, "no solver");

    setenv("SILT_PLUGIN_PATH", test_format("/nowhere:%s", build_path("plugins")), 1);
    reopen_registry(NULL, 0);
    OK(silt_registry_find(fx.registry, "template", &fx.error));

    REQUIRE(symlink(build_path("plugins/template.so"), scratch_path("elastic.so")) == 0);
    reopen_registry((const char *[]){scratch_path("")}, 1);
    REFUSED(silt_registry_find(fx.registry, "elastic", &fx.error), SILT_ERROR_SOLVER,
            "calls itself 'template'");
}

// Two balls at rest, overlapping by d, part with the spring's energy: each at d sqrt(k / 2).
GPU_TEST(solvers, the_template_runs_and_obeys_its_own_law) {
    reopen_registry((const char *[]){build_path("plugins")}, 1);
    write_scratch("pair.csv", "x,y,z\n0.46,0.5,0.5\n0.54,0.5,0.5\n");
    load_scene("gravity: [0, 0, 0]\ngroups: {a: {solver: template, radius: 0.05, "
               "params: {stiffness: 200, drag: 0}, sources: [{file: pair.csv}]}}");
    step(100, 0.001);
    NEAR(read_particles().v[1][0], 0.2, 0.002);
}
