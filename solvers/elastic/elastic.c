// Hard discs and spheres. The method is told in elastic.glsl and docs/elastic.md.
#include <silt/plugin.h>

#include <math.h>

SILT_GLSL(common, "elastic.glsl");
SILT_GLSL(move, "move.glsl");
SILT_GLSL(find_contacts, "find_contacts.glsl");
SILT_GLSL(exchange, "exchange.glsl");
SILT_GLSL(resolve, "resolve.glsl");

static const silt_param params[] = {
    {.name = "restitution",
     .value = {0.8},
     .max = 1,
     .help = "Share of the approach speed that a collision gives back"},
    {.name = "density",
     .value = {1000},
     .min = 1e-6,
     .max = 1e9,
     .unit = "kg/m^3",
     .help = "Sets the mass of particles that are given none"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 chooses them from speeds, sizes and gravity"},
    {.name = "rounds",
     .type = SILT_INT,
     .max = 64,
     .help = "Collisions that one particle may have in a step; 0 chooses"},
    {.name = "moves_on", .type = SILT_BOOL, .flags = SILT_PARAM_DERIVED},
    {.name = "slow", .flags = SILT_PARAM_DERIVED},
    {.name = "k0", .max=1e9},
    {.name = "k1", .max=1e9},
};

static const silt_field fields[] = {
    {.name = "overlap",
     .help = "Deepest overlap met in the last step, as a share of the smaller diameter",
     .flags = SILT_FIELD_SCRATCH},
    {.name = "push",
     .type = SILT_VECTOR,
     .unit = "m",
     .help = "The move that removes this particle's share of its overlaps",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
    {.name = "partner",
     .type = SILT_INT,
     .help = "The touching particle that approaches fastest, or -1",
     .flags = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN},
};

static const silt_kernel kernels[] = {
    {"move", &move, "position velocity radius mass", "position velocity"},
    {"find_contacts", &find_contacts, "position velocity radius mass id neighbors",
     "overlap push partner"},
    {"exchange", &exchange, "position velocity radius mass partner", "velocity"},
    {"resolve", &resolve, "position velocity radius mass partner push", "position velocity"},
};

static const silt_figure figures[] = {
    {"mean_overlap", "overlap", SILT_MEAN},
    {"max_overlap", "overlap", SILT_MAX},
};

static void plan(const silt_host *host, silt_plan *result) {
    double g = hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
    double speed = host->max_speed + g * host->frame_time;
    double chosen = host->param(host, "substeps");
    result->substeps = chosen > 0 ? chosen : speed * host->frame_time / host->min_radius;
    double slow = host->param(host, "k0");
    host->derive(host, "slow", &slow);
}

static void start(const silt_host *host) {
    host->sort(host);
    host->run(host, "find_contacts");
}

// A step is move, sort, collide. Each step's last pass also makes the next one's move, which saves
// a trip through memory. The frame's last does not, so that a frame ends with overlaps removed.
static void step(const silt_host *host) {
    if (host->substep == 0) {
        host->run(host, "move");
    }
    host->sort(host);
    host->run(host, "find_contacts");
    for (int round = (int)host->param(host, "rounds"); round > 1; round--) {
        host->run(host, "exchange");
        host->run(host, "find_contacts");
    }
    host->derive(host, "moves_on", &(double){host->substep + 1 < host->substeps});
    host->run(host, "resolve");
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "elastic",
    .summary = "Hard discs and spheres that bounce",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &common,
    .plan = plan,
    .start = start,
    .step = step,
};
