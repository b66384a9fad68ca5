// Gravity between every pair, summed directly in tiles of shared memory, and leapfrog steps.
#include <silt/plugin.h>

#include "nbody.glsl.h"

static const silt_param params[] = {
    {.name = "constant",
     .value = {6.6743e-11},
     .max = 1e6,
     .unit = "m^3/(kg s^2)",
     .help = "Newton's G"},
    {.name = "softening",
     .value = {1},
     .max = 1000,
     .help = "Plummer's length, within which the pull fades, in radii of the pair's mean"},
    {.name = "accuracy",
     .value = {0.05},
     .min = 1e-4,
     .max = 1,
     .help = "The step, as a share of the shortest time in which a pair could fall together"},
};

static const silt_field fields[] = {
    {.name = "pull", .type = SILT_VECTOR, .unit = "m/s^2", .help = "Of all the others"},
    {.name = "potential", .unit = "J", .help = "Its half of the energy of each of its pairs"},
    {.name = "haste", .unit = "1/s", .flags = SILT_FIELD_HIDDEN, .help = "Peak orbital frequency"},
};

static const silt_kernel kernels[] = {
    {.name = "kick_drift",
     &nbody_glsl,
     "position velocity radius mass pull forces",
     "position velocity colliders"},
    {.name = "force_kick",
     &nbody_glsl,
     "position velocity radius mass workgroup",
     "velocity pull potential haste"},
};

static const silt_figure figures[] = {{"binding_energy", "potential", SILT_SUM}};

static void plan(const silt_host *host, silt_plan *result) {
    result->substeps =
        host->frame_time * host->reduce(host, "haste", SILT_MAX) / host->param(host, "accuracy");
}

// No time passes here, so this only finds the first pull.
static void start(const silt_host *host) {
    host->run(host, "force_kick");
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "nbody",
    .summary = "Stars and planets under their own gravity",
    .flags = SILT_SOLVER_COMPUTE_ONLY,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .plan = plan,
    .start = start,
};
