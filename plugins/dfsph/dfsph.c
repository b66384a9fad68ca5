// Divergence-free SPH (Bender and Koschier 2015). Pressure is solved for, rather than read from an
// equation of state, so the step is bound by the speed of the flow and not by that of sound.
#include <silt/plugin.h>

#include <math.h>

#include "dfsph.glsl.h"
#include "smoothing.glsl.h"

#define DERIVED(word)                                                                              \
    { .name = (word), .flags = SILT_PARAM_DERIVED }

static const silt_param params[] = {
    {.name = "density",
     .value = {1000},
     .min = 1e-3,
     .max = 1e6,
     .unit = "kg/m^3",
     .help = "Of the liquid, or of what a source leaves unsaid"},
    {.name = "viscosity", .value = {0.001}, .max = 1e6, .unit = "Pa s", .help = "Likewise"},
    {.name = "compressibility",
     .value = {0.01},
     .min = 1e-5,
     .max = 0.2,
     .help = "The mean compression to stay under, which sets the iterations"},
    {.name = "iterations",
     .type = SILT_INT,
     .max = 1000,
     .help = "Of the density solver; 0 follows the compressibility"},
    {.name = "courant",
     .value = {1},
     .min = 0.01,
     .max = 1.5,
     .help = "The diameters that the fastest particle may move in a step"},
    {.name = "calming",
     .value = {0.02},
     .max = 0.3,
     .help = "The least viscosity, over the flow's speed times a diameter"},
    DERIVED("pitch"),
    DERIVED("support"),
    DERIVED("peak"),
    DERIVED("wall_depth"),
    DERIVED("wall_peak"),
    DERIVED("bulk_slopes"),
    DERIVED("flow"),
    DERIVED("rounds"),
    DERIVED("correction"),
    DERIVED("momentum"),
    DERIVED("gain"),
};

enum { WORKING = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN };

// The visible ones are named as sph's are, and so carry over when a group changes between the two.
static const silt_field fields[] = {
    {.name = "density", .unit = "kg/m^3", .help = "A source sets its phase's with this"},
    {.name = "pressure", .unit = "Pa", .help = "Of the last step, from which the next starts"},
    {.name = "compression",
     .flags = SILT_FIELD_SCRATCH,
     .help = "Density over that at rest, less 1"},
    {.name = "rest_density", .unit = "kg/m^3", .help = "Of its phase"},
    {.name = "viscosity", .unit = "Pa s", .help = "Of its phase, if not the group's"},
    {.name = "color", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Of its phase"},
    {.name = "give",
     .flags = SILT_FIELD_HIDDEN,
     .help = "Its mass over that of the body that it last leaned on"},
    {.name = "load",
     .flags = SILT_FIELD_HIDDEN,
     .help = "Its pressure of late, which that body is bearing"},
    {.name = "excess",
     .flags = WORKING,
     .help = "The compression, or less than 0 where there is room"},
    {.name = "alpha",
     .flags = WORKING,
     .help = "The impulse that would undo a unit rate of compression"},
    {.name = "wall_rate", .flags = WORKING, .help = "How fast moving surfaces compress it"},
    {.name = "wall_slope", .type = SILT_VECTOR, .flags = WORKING, .help = "Of the surfaces' share"},
    {.name = "impulse", .flags = WORKING, .help = "Pressure times the step, so far in this solve"},
    {.name = "kick", .flags = WORKING, .help = "What the last iteration added to that"},
    {.name = "spent", .flags = WORKING, .help = "The impulse of the divergence solve"},
};

static const silt_kernel kernels[] = {
    {"join", &dfsph_glsl, "radius mass density rest_density", "mass rest_density"},
    {"survey", &dfsph_glsl, "position radius rest_density give neighbors colliders",
     "density compression excess alpha wall_rate wall_slope impulse kick neighbor_notes"},
    {"solve", &dfsph_glsl,
     "position velocity radius rest_density give load excess alpha wall_rate wall_slope "
     "impulse kick "
     "neighbor_notes",
     "impulse kick"},
    {"push", &dfsph_glsl, "position velocity radius rest_density wall_slope kick neighbor_notes",
     "velocity"},
    {"predict", &dfsph_glsl,
     "id position velocity radius rest_density viscosity pressure wall_slope impulse "
     "neighbor_notes forces",
     "velocity impulse kick spent"},
    {"move", &dfsph_glsl, "position velocity radius mass viscosity impulse spent load",
     "position velocity pressure give load colliders"},
};

static const silt_figure figures[] = {{"mean_compression", "compression", SILT_MEAN},
                                      {"peak_compression", "compression", SILT_MAX}};

static void set(const silt_host *host, const char *name, double value) {
    host->derive(host, name, &value);
}

static double mass(const silt_host *host, double radius) {
    return pow(2 * radius, host->dimensions) * host->param(host, "density");
}

// Scales the kernel so that a fill's lattice is exactly at rest density, and a wall so that it
// stands in for the layers beyond it.
static void fit_to_lattice(const silt_host *host, double pitch, double support) {
    double all = 0;
    double beyond = 0;
    double slopes = 0;
    int depth = host->dimensions == 3 ? 2 : 0;
    for (int x = -2; x <= 2; x++) {
        for (int y = -2; y <= 2; y++) {
            for (int z = -depth; z <= depth; z++) {
                double q = fmin(sqrt(x * x + y * y + z * z) * pitch / support, 1);
                double value = pow(1 - q, 4) * (1 + 4 * q);
                all += value;
                beyond += x > 0 ? value : 0;
                slopes += pow(20 * q * pow(1 - q, 3) / support, 2);
            }
        }
    }
    double wall_depth = pitch * (0.5 + 2.75 * beyond / all);
    set(host, "pitch", pitch);
    set(host, "support", support);
    set(host, "peak", 1 / (all * pow(pitch, host->dimensions)));
    set(host, "bulk_slopes", slopes / (all * all));
    set(host, "wall_depth", wall_depth);
    set(host, "wall_peak", beyond / all / pow(1 - pitch / 2 / wall_depth, 3));
}

// sqrt(2 g H) for a column of height H, from the energy that the liquid has. It only rises.
static double flow_speed(const silt_host *host, double pitch) {
    double energy = host->mass > 0 ? host->energy / host->mass : 0;
    double g = 0;
    for (int axis = 0; axis < host->dimensions; axis++) {
        double down = host->gravity[axis];
        energy += down * (down < 0 ? host->min_position[axis] : host->max_position[axis]);
        g = hypot(g, down);
    }
    return fmax(sqrt(fmax(4 * energy, 8 * g * pitch)), host->param(host, "flow"));
}

static void plan(const silt_host *host, silt_plan *result) {
    double pitch = 2 * host->max_radius;
    double flow = flow_speed(host, pitch);
    result->reach = pitch * (host->dimensions == 2 ? 2.6 : 2);
    fit_to_lattice(host, pitch, result->reach);
    set(host, "flow", flow);

    double thickest =
        fmax(host->param(host, "viscosity"), host->reduce(host, "viscosity", SILT_MAX));
    double lightest = host->min_mass / pow(pitch, host->dimensions);
    double per_second =
        fmax(fmax(1.5 * flow, host->max_speed) / (host->param(host, "courant") * pitch),
             thickest / (0.06 * lightest * result->reach * result->reach));
    result->substeps = fmax(ceil(host->frame_time * per_second), 1);

    // Each iteration carries pressure about a diameter, and it has to outrun the flow as sound
    // would.
    double travel = flow * host->frame_time / result->substeps / pitch;
    double rounds = host->param(host, "iterations");
    set(host, "rounds",
        rounds > 0 ? rounds : fmax(ceil(travel / sqrt(host->param(host, "compressibility"))), 2));
}

// Jacobi's iterations, weighted by Chebyshev polynomials of the fourth kind (Lottes 2023). Then n
// of them do the work of about n^2 plain ones.
static void iterate(const silt_host *host, int rounds, double correction) {
    static const double largest_eigenvalue = 5; // of the system, scaled by alpha
    set(host, "correction", correction);
    for (int k = 1; k <= rounds; k++) {
        set(host, "momentum", k == 1 ? 0 : (2.0 * k - 3) / (2 * k + 1));
        set(host, "gain", (8.0 * k - 4) / (2 * k + 1) / largest_eigenvalue);
        host->run(host, "solve");
        host->run(host, "push");
    }
}

static void start(const silt_host *host) {
    host->run(host, "join");
    host->sort(host);
    host->run(host, "survey");
}

static void step(const silt_host *host) {
    if (!host->undisturbed) {
        host->run(host, "join");
    }
    host->sort(host);
    host->run(host, "survey");
    iterate(host, 1, 0); // no divergence
    host->run(host, "predict");
    iterate(host, (int)host->param(host, "rounds"), 0.7); // constant density
    host->run(host, "move");
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "dfsph",
    .summary = "Incompressible liquids, at long steps",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &smoothing_glsl,
    .mass = mass,
    .plan = plan,
    .start = start,
    .step = step,
};
