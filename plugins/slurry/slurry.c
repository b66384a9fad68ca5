// The least that makes a material point method: a soft liquid, with its forces found on a lattice.
#include "slurry.glsl.h"

static const silt_param params[] = {
    {.name = "sound_speed",
     .value = {10},
     .min = 0.1,
     .max = 1e4,
     .unit = "m/s",
     .help = "How stiff it is"},
};

static const silt_field fields[] = {
    {.name = "compression", .help = "The share of its volume that it has lost"},
    {.name = "gradient", .type = SILT_MATRIX, .flags = SILT_FIELD_HIDDEN, .unit = "1/s"},
};

static const silt_field node_fields[] = {
    {.name = "node_mass"},
    {.name = "momentum", .type = SILT_VECTOR},
    {.name = "flow", .type = SILT_VECTOR},
};

static const silt_set sets[] = {
    {.name = "grid", .kind = SILT_SET_LATTICE, .fields = SILT_TABLE(node_fields)},
};

static const silt_kernel kernels[] = {
    {.name = "spread",
     &slurry_glsl,
     "position velocity mass compression gradient",
     "node_mass momentum",
     .into = "grid"},
    {.name = "accelerate",
     &slurry_glsl,
     "node_mass momentum forces colliders",
     "flow",
     .over = "grid"},
    {.name = "advance",
     &slurry_glsl,
     "position radius compression flow colliders",
     "position velocity compression gradient"},
};

static void plan(const silt_host *host, silt_plan *result) {
    double speed = host->param(host, "sound_speed") + host->max_speed;
    result->substeps = host->frame_time * speed / (0.4 * result->spacing);
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "slurry",
    .summary = "A soft liquid on a lattice",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .sets = SILT_TABLE(sets),
    .kernels = SILT_TABLE(kernels),
    .plan = plan,
};
