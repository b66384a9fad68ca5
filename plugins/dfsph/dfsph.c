// Divergence-free SPH (Bender and Koschier 2015). Pressure is solved for, rather than read from an
// equation of state, so the step is bound by the speed of the flow and not by that of sound.
#include "dfsph.glsl.h"
#include "jamming.h"
#include "pressure_schedule.h"

static const silt_param params[] = {
    LIQUID_PARAMS,
    {.name = "compressibility",
     .value = {0.01},
     .min = 1e-5,
     .max = 0.2,
     .help = "The mean compression to stay under, which sets the steps and iterations"},
    {.name = "iterations",
     .type = SILT_INT,
     .max = 1000,
     .help = "Of the density solver; 0 follows the compressibility"},
    {.name = "courant",
     .max = 1.5,
     .help = "The diameters that the fastest particle may move in a step; 0 for up to 1.4"},
    {.name = "calming",
     .value = {0.02},
     .max = 0.3,
     .help = "The least viscosity, over the flow's speed times a diameter"},
    LIQUID_DERIVED_PARAMS,
    VISCOSITY_PARAMS,
    {.name = "bulk_slopes", .flags = DERIVED, .help = "The sum of squared gradients in the bulk"},
    SCHEDULE_PARAMS,
    {.name = "core_share", .flags = DERIVED, .help = "Scales the repulsion of cores"},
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
    {.name = "last_compression", .flags = CARRIED, .help = "Kept for the next frame's plan"},
    {.name = "wall_slope", .type = SILT_VECTOR, .flags = INTERNAL, .help = "Boundary gradient"},
    {.name = "alpha", .flags = INTERNAL, .help = "The DFSPH factor: impulse per unit of dC/dt"},
    {.name = "source", .flags = INTERNAL, .help = "What walls and the density error add to dC/dt"},
    {.name = "yield", .flags = INTERNAL, .help = "What a body takes off it for a unit impulse"},
    {.name = "spent", .flags = INTERNAL, .help = "The impulse from before the density solve"},
    {.name = "wall_traction",
     .type = SILT_VECTOR,
     .flags = INTERNAL,
     .help = "The force per volume from surfaces, beside their pressure"},
    {.name = "first_pressure", .flags = INTERNAL, .help = "What acts along with the other forces"},
    {.name = "impulse", .flags = INTERNAL, .help = "Pressure times the step, so far in this solve"},
    {.name = "kick", .flags = INTERNAL, .help = "The last iteration's increment of that"},
    {.name = "inward",
     .type = SILT_VECTOR,
     .flags = INTERNAL,
     .help = "The colour field's gradient"},
    {.name = "explicit_viscosity", .flags = INTERNAL, .help = "What is not solved for"},
    {.name = "viscous_pressure", .flags = CARRIED, .help = "What a thick liquid keeps whole"},
    VISCOSITY_FIELDS,
    JAMMING_FIELDS,
};

#define DENSITY_READS                                                                              \
    "position velocity radius rest_density viscosity pressure give load neighbors "                \
    "colliders.properties"
#define DENSITY_WRITES                                                                             \
    "density compression wall_slope alpha source yield spent wall_traction first_pressure "        \
    "impulse kick neighbor_notes colliders"
#define PREDICT_READS                                                                              \
    "position velocity radius rest_density wall_slope wall_traction first_pressure "               \
    "neighbor_notes forces"
#define SOLVE_READS                                                                                \
    "position velocity radius wall_slope alpha source yield impulse kick neighbor_notes"

// Plain water has kernels of its own, so that it pays for nothing else.
static const silt_kernel kernels[] = {
    LIQUID_KERNELS,
    {.name = "compute_density",
     &dfsph_glsl,
     DENSITY_READS " viscous_pressure",
     DENSITY_WRITES " inward explicit_viscosity"},
    {.name = "compute_density_plain", &dfsph_glsl, DENSITY_READS, DENSITY_WRITES},
    {.name = "predict_velocity",
     &dfsph_glsl,
     PREDICT_READS " pressure inward explicit_viscosity",
     "velocity"},
    {.name = "predict_velocity_plain", &dfsph_glsl, PREDICT_READS, "velocity"},
    {.name = "solve_pressure", &dfsph_glsl, SOLVE_READS, "impulse kick"},
    {.name = "solve_viscous_pressure",
     &dfsph_glsl,
     SOLVE_READS " viscosity viscous_pressure",
     "impulse kick viscous_pressure"},
    {.name = "correct_velocity",
     &dfsph_glsl,
     "position velocity radius rest_density wall_slope kick neighbor_notes",
     "velocity"},
    VISCOSITY_KERNELS,
    JAMMING_KERNELS,
    {.name = "advect",
     &dfsph_glsl,
     "position velocity radius mass rest_density viscosity compression impulse spent load "
     "colliders.properties emitters.inlets",
     "position velocity radius pressure give load last_compression colliders"},
};

static const silt_figure figures[] = {{"mean_compression", "compression", SILT_MEAN},
                                      {"peak_compression", "compression", SILT_MAX}};

// The sum of the squared gradients of V W, in the lattice of a fill.
static double bulk_slopes(const silt_host *host, double pitch, double support) {
    lattice_sums all = sum_lattice(host->dimensions, wendland, support / pitch);
    return all.squares / pow(all.moment * pitch, 2);
}

static void plan(const silt_host *host, silt_plan *result) {
    describe_liquid(host, 0);
    result->reach = host->param(host, "reach");
    set(host, "bulk_slopes", bulk_slopes(host, host->param(host, "pitch"), result->reach));
    result->substeps = schedule_pressure(host);
}

// Jacobi's iterations, weighted by Chebyshev polynomials of the fourth kind (Lottes 2023). Then n
// of them do the work of about n^2 plain ones.
static void weight_iteration(const silt_host *host, int k) {
    set(host, "momentum", k == 1 ? 0 : (2.0 * k - 3) / (2 * k + 1));
    set(host, "gain", (8.0 * k - 4) / (2 * k + 1) / host->param(host, "eigenvalue"));
}

static bool is_thin_and_plain(const silt_host *host) {
    return is_plain(host) && host->param(host, "implicit") == 0;
}

// A coupled group may force steps on it that are far shorter than its own. Cores that were stiff
// enough for those would jam like grains, so they are at most as stiff as at a third of its own.
static void soften_cores(const silt_host *host) {
    double shortening = host->coupled_mass > 0 ? host->dt / travel_limit(host, 1) : 1;
    set(host, "core_share", fmin(pow(3 * shortening, 2), 1));
}

static void compute_density(const silt_host *host) {
    soften_cores(host);
    weight_iteration(host, 1);
    host->run(host, is_thin_and_plain(host) ? "compute_density_plain" : "compute_density");
}

static void start(const silt_host *host) {
    host->sort(host);
    host->run(host, "assign_phase");
    compute_density(host);
    probe_viscosity(host);
}

static void step(const silt_host *host) {
    bool implicit = host->param(host, "implicit") != 0;
    host->sort(host);
    assign_newborn_phases(host);
    compute_density(host);
    if (implicit) {
        host->run(host, "correct_velocity");
        host->run(host, "prepare_viscosity");
    }
    relieve_jamming(host);
    host->run(host, is_thin_and_plain(host) ? "predict_velocity_plain" : "predict_velocity");
    if (implicit) {
        solve_viscosity(host);
    }
    for (int k = 1; k <= (int)host->param(host, "rounds"); k++) {
        weight_iteration(host, k);
        host->run(host, implicit && k == 1 ? "solve_viscous_pressure" : "solve_pressure");
        host->run(host, "correct_velocity");
    }
    host->run(host, "advect");
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "dfsph",
    .summary = "Incompressible liquids, at long steps",
    .flags = SILT_SOLVER_EVEN_BIRTHS,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &liquid_common_glsl,
    .mass = liquid_mass,
    .plan = plan,
    .start = start,
    .step = step,
};
