// A complete solver to start from: soft balls that fall, push each other apart and lose speed.
#include <silt/plugin.h>

#include <math.h>

#include "template.glsl.h"

// This table alone makes `param.stiffness` in the kernel, checks scenes and --set, and writes the
// help of `silt solvers template`.
static const silt_param params[] = {
    {.name = "stiffness",
     .value = {1e5},
     .min = 1,
     .max = 1e9,
     .unit = "1/s^2",
     .help = "Acceleration per metre of overlap, between equal masses"},
    {.name = "drag", .value = {1}, .max = 1000, .unit = "1/s", .help = "How fast speed dies away"},
};

// Beside id, position, velocity, radius and mass. It can be exported, and coloured by.
static const silt_field fields[] = {
    {.name = "contacts", .type = SILT_INT, .help = "How many neighbours it touches"},
};

// With no `step` callback, the engine sorts the particles and runs these in order.
static const silt_kernel kernels[] = {
    {.name = "advance",
     .source = &template_glsl,
     .reads = "position velocity radius mass neighbors forces",
     .writes = "position velocity contacts colliders"},
};

// A step must be short beside a contact's vibration, and must move no ball further than its radius.
static void plan(const silt_host *host, silt_plan *result) {
    double vibration = 3 * sqrt(host->param(host, "stiffness"));
    result->substeps = host->frame_time * fmax(vibration, host->max_speed / host->min_radius);
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "template",
    .summary = "Soft balls: a solver to copy and change",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .plan = plan,
};
