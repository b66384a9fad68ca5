// Flocks and schools, by the three rules of Reynolds 1987.
#include <silt/plugin.h>

#include <math.h>

#include "boids.glsl.h"

static const silt_param params[] = {
    {.name = "speed",
     .value = {1},
     .min = 1e-3,
     .max = 1e3,
     .unit = "m/s",
     .help = "That each keeps up"},
    {.name = "sight", .value = {12}, .min = 2, .max = 200, .help = "How far each sees, in radii"},
    {.name = "alignment",
     .value = {3},
     .max = 100,
     .unit = "1/s",
     .help = "How fast it takes its neighbours' velocity"},
    {.name = "cohesion",
     .value = {1},
     .max = 100,
     .unit = "1/s",
     .help = "How fast it turns towards their middle"},
    {.name = "spacing",
     .value = {4},
     .max = 100,
     .unit = "1/s",
     .help = "How fast it turns from those that are too near"},
    {.name = "wander",
     .value = {0.1},
     .max = 100,
     .unit = "1/s",
     .help = "How fast it would forget its heading if it were alone"},
    {.name = "reach", .flags = SILT_PARAM_DERIVED},
};

static const silt_field fields[] = {
    {.name = "seen", .type = SILT_INT, .help = "How many others are in its sight"}};

static const silt_kernel kernels[] = {{.name = "steer",
                                       &boids_glsl,
                                       "id position velocity radius mass neighbors forces",
                                       "position velocity seen colliders"}};

static const silt_figure figures[] = {{"mean_seen", "seen", SILT_MEAN}};

// No rule may overshoot in a step, and no boid may cross much of what another sees.
static void plan(const silt_host *host, silt_plan *result) {
    result->reach = host->param(host, "sight") * host->max_radius;
    host->derive(host, "reach", &result->reach);
    double turning = host->param(host, "alignment") + host->param(host, "cohesion") +
                     host->param(host, "spacing");
    double crossing = fmax(host->param(host, "speed"), host->max_speed) / result->reach;
    result->substeps = 4 * host->frame_time * fmax(turning, crossing);
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "boids",
    .summary = "Flocks of birds and schools of fish",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .plan = plan,
};
