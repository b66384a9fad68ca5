// Divergence-free SPH (Bender and Koschier 2015). Pressure is solved for, rather than read from an
// equation of state, so the step is bound by the speed of the flow and not by that of sound.
#include <silt/plugin.h>

#include <math.h>

#include "dfsph.glsl.h"
#include "wendland.glsl.h"

enum { DERIVED = SILT_PARAM_DERIVED, INTERNAL = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN };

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
    {.name = "pitch", .flags = DERIVED, .help = "The particle spacing"},
    {.name = "support", .flags = DERIVED, .help = "The support radius"},
    {.name = "peak", .flags = DERIVED, .help = "W(0)"},
    {.name = "wall_depth", .flags = DERIVED, .help = "The boundary kernel's support radius"},
    {.name = "wall_peak", .flags = DERIVED, .help = "The boundary kernel's value at 0"},
    {.name = "bulk_slopes", .flags = DERIVED, .help = "The sum of squared gradients in the bulk"},
    {.name = "flow", .flags = DERIVED, .help = "The flow's reference speed"},
    {.name = "rounds", .flags = DERIVED, .help = "The density solver's iterations"},
    {.name = "correction", .flags = DERIVED, .help = "The share of the density error to remove"},
    {.name = "momentum", .flags = DERIVED, .help = "Chebyshev's weight on the last increment"},
    {.name = "gain", .flags = DERIVED, .help = "Chebyshev's weight on the residual"},
};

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
    {.name = "give", .flags = SILT_FIELD_HIDDEN, .help = "Mass ratio to the body that it touches"},
    {.name = "load", .flags = SILT_FIELD_HIDDEN, .help = "Moving average of its pressure"},
    {.name = "excess", .flags = INTERNAL, .help = "The density error, C"},
    {.name = "alpha", .flags = INTERNAL, .help = "The DFSPH factor: impulse per unit of dC/dt"},
    {.name = "wall_rate", .flags = INTERNAL, .help = "The part of dC/dt from moving surfaces"},
    {.name = "wall_slope", .type = SILT_VECTOR, .flags = INTERNAL, .help = "Boundary gradient"},
    {.name = "impulse", .flags = INTERNAL, .help = "Pressure times the step, so far in this solve"},
    {.name = "kick", .flags = INTERNAL, .help = "The last iteration's increment of that"},
    {.name = "spent", .flags = INTERNAL, .help = "The impulse of the divergence solve"},
};

static const silt_kernel kernels[] = {
    {"assign_phase", &dfsph_glsl, "radius mass density rest_density", "mass rest_density"},
    {"compute_density", &dfsph_glsl, "position radius rest_density give neighbors colliders",
     "density compression excess alpha wall_rate wall_slope impulse kick neighbor_notes"},
    {"solve_pressure", &dfsph_glsl,
     "position velocity radius rest_density give load excess alpha wall_rate wall_slope "
     "impulse kick neighbor_notes",
     "impulse kick"},
    {"correct_velocity", &dfsph_glsl,
     "position velocity radius rest_density wall_slope kick neighbor_notes", "velocity"},
    {"predict_velocity", &dfsph_glsl,
     "id position velocity radius rest_density viscosity pressure wall_slope impulse "
     "neighbor_notes forces",
     "velocity impulse kick spent"},
    {"advect", &dfsph_glsl, "position velocity radius mass viscosity impulse spent load",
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
static void normalize_kernel(const silt_host *host, double pitch, double support) {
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
    normalize_kernel(host, pitch, result->reach);
    set(host, "flow", flow);

    double max_viscosity =
        fmax(host->param(host, "viscosity"), host->reduce(host, "viscosity", SILT_MAX));
    double min_density = host->min_mass / pow(pitch, host->dimensions);
    double per_second =
        fmax(fmax(1.5 * flow, host->max_speed) / (host->param(host, "courant") * pitch),
             max_viscosity / (0.06 * min_density * result->reach * result->reach));
    result->substeps = fmax(ceil(host->frame_time * per_second), 1);

    // Each iteration carries pressure about a diameter, and it has to outrun the flow as sound
    // would.
    double travel = flow * host->frame_time / result->substeps / pitch;
    double iterations = host->param(host, "iterations");
    set(host, "rounds",
        iterations > 0 ? iterations
                       : fmax(ceil(travel / sqrt(host->param(host, "compressibility"))), 2));
}

// Jacobi's iterations, weighted by Chebyshev polynomials of the fourth kind (Lottes 2023). Then n
// of them do the work of about n^2 plain ones.
static void iterate(const silt_host *host, int iterations, double correction) {
    static const double largest_eigenvalue = 5; // of the system, scaled by alpha
    set(host, "correction", correction);
    for (int k = 1; k <= iterations; k++) {
        set(host, "momentum", k == 1 ? 0 : (2.0 * k - 3) / (2 * k + 1));
        set(host, "gain", (8.0 * k - 4) / (2 * k + 1) / largest_eigenvalue);
        host->run(host, "solve_pressure");
        host->run(host, "correct_velocity");
    }
}

static void start(const silt_host *host) {
    host->run(host, "assign_phase");
    host->sort(host);
    host->run(host, "compute_density");
}

static void step(const silt_host *host) {
    if (!host->undisturbed) {
        host->run(host, "assign_phase");
    }
    host->sort(host);
    host->run(host, "compute_density");
    iterate(host, 1, 0); // no divergence
    host->run(host, "predict_velocity");
    iterate(host, (int)host->param(host, "rounds"), 0.7); // constant density
    host->run(host, "advect");
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "dfsph",
    .summary = "Incompressible liquids, at long steps",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &wendland_glsl,
    .mass = mass,
    .plan = plan,
    .start = start,
    .step = step,
};
