// Balls that fly freely, and note what each of the engine's services tells them.
#include <silt/plugin.h>

SILT_GLSL(source, "plugin.glsl");

static const silt_param params[] = {
    {.name = "margin", .value = {0.1}, .max = 1, .unit = "m", .help = "Counts as touching"},
    {.name = "lift", .type = SILT_VECTOR, .min = -99, .max = 99, .help = "Added to gravity"},
    {.name = "doomed", .type = SILT_INT, .value = {-1}, .min = -1, .max = 99, .help = "An id"},
    {.name = "bouncy", .type = SILT_BOOL, .value = {1}, .help = "Off walls"},
    {.name = "ending", .type = SILT_CHOICE, .choices = "on halt", .help = "At a wall"},
    {.name = "height", .flags = SILT_PARAM_DERIVED},
    {.name = "balls",
     .type = SILT_INT,
     .flags = SILT_PARAM_SOURCE,
     .value = {2},
     .max = 9,
     .help = "In a row"},
};

static const silt_field fields[] = {
    {.name = "touching", .type = SILT_INT, .help = "Counted in each of four ways, as digits"},
    {.name = "room", .type = SILT_VECTOR, .unit = "m", .help = "To a wall, a collider and the lid"},
    {.name = "fault", .type = SILT_UINT, .help = "The line of a check that failed"},
    {.name = "held", .type = SILT_INT, .flags = SILT_FIELD_PINS, .help = "Unused"},
    {.name = "paint", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Green"},
    {.name = "noted", .type = SILT_WORDS, .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
};

static const silt_kernel kernels[] = {
    {"look", &source, "position radius neighbors", "noted neighbor_notes"},
    {"feel", &source, "id position radius mass age lifetime emitter colliders fault", "room fault"},
    {"advance", &source, "id position velocity radius mass noted neighbor_notes forces",
     "position velocity touching colliders"},
};

static const silt_figure figures[] = {{"faults", "fault", SILT_MAX}};

static double mass(const silt_host *host, double radius) {
    return host->dimensions * radius;
}

static void plan(const silt_host *host, silt_plan *result) {
    double height = host->domain_max[1] - host->domain_min[1];
    host->derive(host, "height", &height);
    result->substeps = 3;
    result->reach += host->param(host, "margin");
    result->reach_slope = 1;
}

static void start(const silt_host *host) {
    host->run(host, "feel");
}

static void step(const silt_host *host) {
    double lift[3];
    host->vector_param(host, "lift", lift);
    if (host->reduce(host, "fault", SILT_MAX) != 0 || lift[0] != 0 ||
        host->substep >= host->substeps) {
        host->fail(host, "the engine has changed");
    }
    host->sort(host);
    host->run(host, "look");
    host->run(host, "advance");
    host->run(host, "feel");
}

static void prepare(const silt_host *host, silt_batch *batch) {
    (void)host;
    uint32_t *paint = batch->field(batch, "paint");
    for (uint32_t i = 0; paint && i < batch->count; i++) {
        paint[i] = 0x0100ff00;
    }
}

static void generate(const silt_host *host, silt_batch *batch) {
    batch->resize(batch, host->param(host, "balls"));
    float *position = batch->field(batch, "position");
    float *radius = batch->field(batch, "radius");
    if (batch->random(batch, 2, 3) < 2) {
        batch->refuse(batch, "the engine has changed");
    }
    for (size_t i = 0; position && radius && i < batch->count; i++) {
        position[3 * i] = 0.375F + 0.125F * (float)i;
        position[3 * i + 1] = position[3 * i + 2] = 0.5F;
        radius[i] = (float)batch->radius;
    }
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "kept",
    .summary = "A solver as 0.1.0 knew them",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .mass = mass,
    .plan = plan,
    .start = start,
    .step = step,
    .prepare = prepare,
    .generates = "row",
    .generate = generate,
};
