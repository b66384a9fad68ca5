// Liquids by smoothed particle hydrodynamics. The method is told in docs/sph.md.
#include "lattice.h"

#include <math.h>

#include "density.glsl.h"
#include "momentum.glsl.h"
#include "phase.glsl.h"
#include "smoothing_kernel.glsl.h"
#include "unmix.glsl.h"

enum { DERIVED = SILT_PARAM_DERIVED };
enum { SCRATCH = SILT_FIELD_SCRATCH, INTERNAL = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN };

static const silt_param params[] = {
    {.name = "method",
     .type = SILT_CHOICE,
     .choices = "wcsph ddr",
     .help = "Weakly compressible, or double density relaxation: cheap, soft and cohesive"},
    {.name = "density",
     .value = {1000},
     .min = 1e-3,
     .max = 1e6,
     .unit = "kg/m^3",
     .help = "At rest, unless a source gives its own"},
    {.name = "viscosity",
     .value = {0.001},
     .max = 1e6,
     .unit = "Pa s",
     .help = "Unless a source gives its own"},
    {.name = "surface_tension",
     .max = 1e4,
     .unit = "N/m",
     .help = "Water's is 0.072, which matters below a centimetre"},
    {.name = "compressibility",
     .value = {0.01},
     .min = 1e-6,
     .max = 0.5,
     .help = "The most that the flow should compress it; `ddr` allows ten times this"},
    {.name = "sound_speed",
     .max = 1e6,
     .unit = "m/s",
     .help = "0 finds it from the compressibility"},
    {.name = "smoothing",
     .value = {0.02},
     .max = 1,
     .help = "The least viscosity, which calms particle noise, as Monaghan's alpha"},
    {.name = "cohesion",
     .value = {0.03},
     .max = 0.5,
     .help = "With `ddr`: the pull that it can bear, as a share of its stiffness"},
    {.name = "unmixing",
     .value = {1},
     .max = 10,
     .help = "How fast stranded particles of a phase rise or sink; 0 for not at all"},
    {.name = "support",
     .max = 4,
     .help = "The kernel's radius in diameters, at least 1.6; 0 for 2.6 in 2D and 2 in 3D, or 0.8 "
             "more with surface tension"},
    {.name = "substeps",
     .type = SILT_INT,
     .max = 100000,
     .help = "Steps in each frame; 0 chooses the fewest that are stable"},
    {.name = "fresh", .type = SILT_BOOL, .flags = DERIVED, .help = "The first step after a start"},
    {.name = "sound", .flags = DERIVED, .help = "The speed of sound, c"},
    {.name = "trade_due", .flags = DERIVED, .help = "Progress towards the next unmixing swap"},
    {.name = "flow", .flags = DERIVED, .help = "The flow's reference speed"},
    {.name = "pitch", .flags = DERIVED, .help = "The particle spacing"},
    {.name = "reach", .flags = DERIVED, .help = "The support radius"},
    {.name = "value_scale", .flags = DERIVED, .help = "Normalises W"},
    {.name = "fall_scale", .flags = DERIVED, .help = "Normalises its gradient"},
    {.name = "near_scale", .flags = DERIVED, .help = "Normalises the near-density kernel"},
    {.name = "near_fall_scale", .flags = DERIVED, .help = "Normalises its gradient"},
    {.name = "wall_reach", .flags = DERIVED, .help = "The boundary kernel's support radius"},
    {.name = "wall_scale", .flags = DERIVED, .help = "Normalises the boundary kernel"},
    {.name = "wall_fall_scale", .flags = DERIVED, .help = "Normalises its gradient"},
    {.name = "lightest", .flags = DERIVED, .help = "The least rest density"},
};

static const silt_field fields[] = {
    {.name = "density", .unit = "kg/m^3", .help = "As a start value, that of its phase at rest"},
    {.name = "pressure", .unit = "Pa", .flags = SCRATCH, .help = "Above the air's"},
    {.name = "compression",
     .flags = SCRATCH,
     .help = "The share by which it is denser than at rest"},
    {.name = "stress", .unit = "Pa", .flags = INTERNAL, .help = "p (rho0 / rho)^2"},
    {.name = "thickness",
     .unit = "Pa s",
     .flags = INTERNAL,
     .help = "The effective viscosity; with `ddr`, the near pressure"},
    {.name = "inward",
     .type = SILT_VECTOR,
     .unit = "1/m",
     .flags = INTERNAL,
     .help = "The gradient of the colour field: the inward normal"},
    {.name = "partner", .type = SILT_INT, .flags = INTERNAL, .help = "Whom it would swap with"},
    {.name = "stranded", .type = SILT_INT, .flags = INTERNAL, .help = "1 amid another phase"},
    {.name = "rest_density", .unit = "kg/m^3", .help = "Of its phase"},
    {.name = "viscosity", .unit = "Pa s", .help = "Of its phase; 0 for the group's"},
    {.name = "color", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Of its phase"},
};

#define PARTICLE "position velocity radius mass rest_density viscosity neighbors "
#define DENSITY_WRITES "density pressure compression stress thickness neighbor_notes"
#define ADVANCE_READS PARTICLE "id compression stress thickness neighbor_notes forces"
#define ADVANCE_WRITES "position velocity radius colliders"

// Each pass has a kernel for each way that it may run, so that plain water pays for nothing else.
static const silt_kernel kernels[] = {
    {"assign_phase", &phase_glsl, "radius mass density rest_density", "radius mass rest_density"},
    {"choose_partner", &unmix_glsl, "position rest_density neighbors", "partner stranded"},
    {"swap_partners", &unmix_glsl, "position velocity partner stranded", "position velocity"},
    {"compute_density", &density_glsl, PARTICLE "colliders", DENSITY_WRITES},
    {"compute_density_surface", &density_glsl, PARTICLE "colliders", DENSITY_WRITES " inward"},
    {"compute_density_ddr", &density_glsl, PARTICLE "colliders", DENSITY_WRITES},
    {"advance", &momentum_glsl, ADVANCE_READS, ADVANCE_WRITES},
    {"advance_surface", &momentum_glsl, ADVANCE_READS " inward", ADVANCE_WRITES},
    {"advance_ddr", &momentum_glsl, ADVANCE_READS, ADVANCE_WRITES},
};

static const silt_figure figures[] = {
    {"mean_compression", "compression", SILT_MEAN},
    {"peak_compression", "compression", SILT_MAX},
};

static double gravity(const silt_host *host) {
    return hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
}

static double mass(const silt_host *host, double radius) {
    return host->param(host, "density") * pow(2 * radius, host->dimensions);
}

// The square of the speed that the liquid's energy can give it: 2 g H for a column of height H.
static double flow_speed_squared(const silt_host *host, double pitch) {
    double lowest = 0; // potential
    for (int axis = 0; axis < host->dimensions; axis++) {
        double g = host->gravity[axis];
        lowest += fmin(-g * host->min_position[axis], -g * host->max_position[axis]);
    }
    double energy = host->mass > 0 ? host->energy / host->mass - lowest : 0;
    double capillary =
        8 * host->param(host, "surface_tension") / (host->param(host, "density") * pitch);
    return fmax(fmax(4 * energy, pow(host->max_speed / 3, 2)),
                fmax(8 * gravity(host) * pitch, fmax(capillary, pitch * pitch)));
}

// Compression goes as (v / c)^2. The speed of sound only rises, since a change jolts the pressure.
static double choose_sound_speed(const silt_host *host, double pitch) {
    double allowed =
        host->param(host, "compressibility") * (host->param(host, "method") == METHOD_DDR ? 10 : 1);
    double flow = fmax(sqrt(flow_speed_squared(host, pitch)), host->param(host, "flow"));
    double sound = host->param(host, "sound_speed") > 0 ? host->param(host, "sound_speed")
                                                        : flow / sqrt(allowed);
    host->derive(host, "flow", &flow);
    host->derive(host, "sound", &sound);
    return sound;
}

static double shortest_step(const silt_host *host, double pitch, double support,
                            const char **cause) {
    double sound = choose_sound_speed(host, pitch);
    double density = host->min_mass / pow(pitch, host->dimensions);
    host->derive(host, "lightest", &density);
    double viscosity =
        fmax(host->param(host, "viscosity"), host->reduce(host, "viscosity", SILT_MAX));
    double acoustic = 0.42 * support / fmax(sound, host->max_speed);
    double viscous = 0.06 * support * support * density / viscosity;
    double body_force = 0.25 * sqrt(support / gravity(host));
    double capillary = 0.1 * sqrt(density * pow(support, 3) / host->param(host, "surface_tension"));
    double dt = fmin(fmin(acoustic, viscous), fmin(body_force, capillary));
    *cause = dt == acoustic     ? "the speed of sound; raise `compressibility`"
             : dt == viscous    ? "the viscosity"
             : dt == body_force ? "gravity"
                                : "the surface tension";
    return dt;
}

static void plan(const silt_host *host, silt_plan *result) {
    double pitch = fmax(2 * host->max_radius, host->param(host, "pitch"));
    double support = host->param(host, "support");
    double usual =
        (host->dimensions == 2 ? 2.6 : 2) + (host->param(host, "surface_tension") > 0 ? 0.8 : 0);
    support = pitch * (support > 0 ? fmax(support, 1.6) : usual);
    sph_normalize_kernels(host, pitch, support);
    const char *cause = NULL;
    double dt = shortest_step(host, pitch, support, &cause);
    double needed = host->frame_time / dt;
    double forced = host->param(host, "substeps");
    result->substeps = forced > 0 ? forced : needed;
    result->reach = support;
    if (forced > 0 && needed > 1.25 * forced) {
        char message[256];
        snprintf(message, sizeof message,
                 "step %llu would be unstable: `substeps: %g` makes it %.3g s long, and %.3g s is "
                 "the most that is allowed by %s; use 0, or at least %g",
                 (unsigned long long)host->steps + 1, forced, host->frame_time / forced, dt, cause,
                 ceil(needed));
        host->fail(host, message);
    }
}

static void run_variant(const silt_host *host, const char *pass) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", pass,
             host->param(host, "method") == METHOD_DDR  ? "_ddr"
             : host->param(host, "surface_tension") > 0 ? "_surface"
                                                        : "");
    host->run(host, name);
}

// A drop of one pitch moves at the slower of its inertial speed and Stokes's.
static void unmix_phases(const silt_host *host) {
    double pitch = host->param(host, "pitch");
    double buoyancy = gravity(host) * (1 - host->min_mass / host->max_mass);
    double stokes = buoyancy * host->param(host, "density") * pitch * pitch /
                    (18 * host->param(host, "viscosity"));
    double speed =
        buoyancy > 0 ? host->param(host, "unmixing") * fmin(sqrt(buoyancy * pitch), stokes) : 0;
    double due = host->param(host, "trade_due") + speed * host->dt / pitch;
    if (due >= 1) {
        host->sort(host);
        host->run(host, "choose_partner");
        host->run(host, "swap_partners");
    }
    host->derive(host, "trade_due", &(double){fmod(due, 1)});
}

static void start(const silt_host *host) {
    host->derive(host, "fresh", &(double){1});
    host->run(host, "assign_phase");
    host->sort(host);
    run_variant(host, "compute_density");
}

static void step(const silt_host *host) {
    if (!host->undisturbed) {
        host->run(host, "assign_phase");
    }
    unmix_phases(host);
    host->sort(host);
    run_variant(host, "compute_density");
    run_variant(host, "advance");
    host->derive(host, "fresh", &(double){0});
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "sph",
    .summary = "Water and other liquids",
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &smoothing_kernel_glsl,
    .mass = mass,
    .plan = plan,
    .start = start,
    .step = step,
};
