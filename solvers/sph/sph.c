// Liquids by smoothed particle hydrodynamics. The method is told in docs/sph.md.
#include "jamming.h"
#include "sph.glsl.h"
#include "unmix.glsl.h"
#include "viscosity.h"

enum { METHOD_WCSPH, METHOD_DDR };

static const silt_param params[] = {
    {.name = "method",
     .type = SILT_CHOICE,
     .choices = "wcsph ddr",
     .help = "Weakly compressible, or double density relaxation: cheap, soft and cohesive"},
    LIQUID_PARAMS,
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
     .max = 10,
     .help = "An artistic aid: how fast stranded particles of a phase swap their way up or down"},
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
    {.name = "overshoot", .flags = DERIVED, .help = "The stiffness that sound feels, above K"},
    {.name = "relaxation", .flags = DERIVED, .help = "The share of that which a step lets go"},
    {.name = "trade_due", .flags = DERIVED, .help = "Progress towards the next unmixing swap"},
    {.name = "far_scale", .flags = DERIVED, .help = "Normalises DDR's density kernel"},
    {.name = "far_fall_scale", .flags = DERIVED, .help = "Normalises its gradient"},
    {.name = "near_scale", .flags = DERIVED, .help = "Normalises its near-density kernel"},
    {.name = "near_fall_scale", .flags = DERIVED, .help = "Normalises its gradient"},
    LIQUID_DERIVED_PARAMS,
    VISCOSITY_PARAMS,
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
    {.name = "pair_force",
     .type = SILT_VECTOR,
     .unit = "N/m^3",
     .flags = INTERNAL,
     .help = "From its neighbours"},
    {.name = "dewetting", .unit = "Pa", .flags = INTERNAL, .help = "What frees it from a surface"},
    {.name = "mean_stress", .unit = "Pa", .flags = CARRIED, .help = "Its moving average"},
    {.name = "boundary_share", .flags = CARRIED, .help = "Of its density, from surfaces"},
    {.name = "partner", .type = SILT_INT, .flags = INTERNAL, .help = "Whom it would swap with"},
    {.name = "stranded", .type = SILT_INT, .flags = INTERNAL, .help = "1 amid another phase"},
    {.name = "rest_density", .unit = "kg/m^3", .help = "Of its phase"},
    {.name = "viscosity", .unit = "Pa s", .help = "Of its phase; 0 for the group's"},
    {.name = "color", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Of its phase"},
    VISCOSITY_FIELDS,
    JAMMING_FIELDS,
};

#define PARTICLE                                                                                   \
    "position velocity radius mass rest_density viscosity neighbors colliders.properties "
#define DENSITY_WRITES "density pressure compression stress thickness neighbor_notes"
#define PLAIN_FORCE_READS "position velocity radius stress neighbor_notes"
#define FORCE_READS PLAIN_FORCE_READS " rest_density viscosity thickness"
#define FORCE_WRITES "pair_force dewetting"
#define ADVANCE_READS                                                                              \
    "id position velocity radius mass rest_density viscosity compression stress thickness forces " \
    "colliders.properties emitters.inlets"
#define ADVANCE_WRITES "position velocity radius colliders"

// Each pass has a kernel for each way that it may run, so that plain water pays for nothing else.
static const silt_kernel kernels[] = {
    LIQUID_KERNELS,
    {.name = "choose_partner",
     &unmix_glsl,
     "position rest_density neighbors colliders",
     "partner stranded"},
    {.name = "swap_partners",
     &unmix_glsl,
     "position velocity partner stranded",
     "position velocity"},
    {.name = "compute_density", &sph_glsl, PARTICLE, DENSITY_WRITES},
    {.name = "compute_density_plain",
     &sph_glsl,
     "position velocity radius density rest_density viscosity boundary_share neighbors",
     DENSITY_WRITES},
    {.name = "compute_density_surface", &sph_glsl, PARTICLE, DENSITY_WRITES " inward"},
    {.name = "compute_density_ddr", &sph_glsl, PARTICLE, DENSITY_WRITES},
    {.name = "damp_sound", &sph_glsl, "stress mean_stress", "stress mean_stress"},
    {.name = "sum_forces", &sph_glsl, FORCE_READS, FORCE_WRITES},
    {.name = "sum_forces_plain", &sph_glsl, PLAIN_FORCE_READS, FORCE_WRITES},
    {.name = "sum_forces_surface", &sph_glsl, FORCE_READS " inward", FORCE_WRITES},
    {.name = "sum_forces_ddr", &sph_glsl, FORCE_READS, FORCE_WRITES},
    {.name = "advance", &sph_glsl, ADVANCE_READS " pair_force dewetting", ADVANCE_WRITES},
    {.name = "step_plain",
     &sph_glsl,
     ADVANCE_READS " neighbor_notes",
     ADVANCE_WRITES " boundary_share"},
    VISCOSITY_KERNELS,
    JAMMING_KERNELS,
    {.name = "move",
     &sph_glsl,
     "position velocity radius mass rest_density viscosity colliders.properties",
     "position velocity colliders"},
};

static const silt_figure figures[] = {
    {"mean_compression", "compression", SILT_MEAN},
    {"peak_compression", "compression", SILT_MAX},
};

static double linear(double q) {
    return 1 - q;
}

static double quadratic(double q) {
    return pow(1 - q, 2);
}

static double cubic(double q) {
    return pow(1 - q, 3);
}

static void normalize_ddr(const silt_host *host, double pitch, double support) {
    static const kernel_shape far = {quadratic, linear, 2};
    static const kernel_shape near = {cubic, quadratic, 3};
    double volume = pow(pitch, host->dimensions);
    lattice_sums all = sum_lattice(host->dimensions, far, support / pitch);
    set(host, "far_scale", 1 / (all.value * volume));
    set(host, "far_fall_scale", 1 / (all.moment * volume * pitch));
    all = sum_lattice(host->dimensions, near, support / pitch);
    set(host, "near_scale", 1 / (all.value * volume));
    set(host, "near_fall_scale", 1 / (all.moment * volume * pitch));
    normalize_walls(host, far, pitch, support);
}

// The supports that sound may cross in a step. Alone, it is stable up to about 0.75 of them, or 1.9
// diameters. Viscosity and a fast flow use up that margin, and DDR, surface tension and dynamic
// bodies need all of it.
static const double SHARED_COURANT = 0.42;

static double courant_number(const silt_host *host, double sound) {
    if (host->param(host, "method") == METHOD_DDR || host->param(host, "surface_tension") > 0 ||
        body_pressure(host) > 0) {
        return SHARED_COURANT;
    }
    double support = host->param(host, "reach");
    double alone = fmin(0.66, 1.55 * host->param(host, "pitch") / support);
    double dt = alone * support / sound;
    double used =
        dt / viscous_limit(host) + host->param(host, "smoothing") + pow(host->max_speed / sound, 2);
    return SHARED_COURANT + fmax(alone - SHARED_COURANT, 0) * fmax(1 - used, 0);
}

typedef struct step_limit {
    double dt;
    double slack; // how many times as long a step may be forced to be
    const char *cause;
} step_limit;

// Compression goes as (v / c)^2. Sound is fastest in the lightest phase.
static step_limit longest_step(const silt_host *host) {
    double allowed =
        host->param(host, "compressibility") * (host->param(host, "method") == METHOD_DDR ? 10 : 1);
    double sound = host->param(host, "sound_speed") > 0 ? host->param(host, "sound_speed")
                                                        : host->param(host, "flow") / sqrt(allowed);
    set(host, "sound", sound);
    double support = host->param(host, "reach");
    double overshoot =
        body_pressure(host) > 0 && host->param(host, "method") != METHOD_DDR ? 0.3 : 0;
    set(host, "overshoot", overshoot);
    double fastest = sound * sqrt((1 + overshoot) * host->param(host, "heaviest") /
                                  host->param(host, "lightest"));
    double courant = courant_number(host, fastest);
    double acoustic = courant * support / fmax(fastest, host->max_speed);
    double body_force = 0.25 * sqrt(support / gravity(host));
    double thin = fmin(acoustic, fmin(body_force, capillary_limit(host)));
    double dt = plan_viscosity(host, thin, sound);
    return (step_limit){dt, dt == acoustic ? fmax(1.25 * SHARED_COURANT / courant, 1.05) : 1.25,
                        dt < thin            ? "the viscosity"
                        : thin == acoustic   ? "the speed of sound; raise `compressibility`"
                        : thin == body_force ? "gravity"
                                             : "the surface tension"};
}

static void plan(const silt_host *host, silt_plan *result) {
    describe_liquid(host, host->param(host, "support"));
    double support = host->param(host, "reach");
    if (host->param(host, "method") == METHOD_DDR) {
        normalize_ddr(host, host->param(host, "pitch"), support);
    }

    step_limit limit = longest_step(host);
    double needed = host->frame_time / limit.dt;
    double forced = host->param(host, "substeps");
    result->substeps = forced > 0 ? forced : needed;
    result->reach = support;
    if (forced > 0 && needed > limit.slack * forced) {
        char message[256];
        snprintf(message, sizeof message,
                 "step %llu would be unstable: `substeps: %g` makes it %.3g s long, and %.3g s is "
                 "the most that is allowed by %s; use 0, or at least %g",
                 (unsigned long long)host->steps + 1, forced, host->frame_time / forced, limit.dt,
                 limit.cause, ceil(needed));
        host->fail(host, message);
    }
}

static void run_variant(const silt_host *host, const char *pass, bool plain) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", pass,
             plain                                       ? "_plain"
             : host->param(host, "method") == METHOD_DDR ? "_ddr"
             : host->param(host, "surface_tension") > 0  ? "_surface"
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
    set(host, "trade_due", fmod(due, 1));
}

// The slowest ringing has a wavelength of about nine times the head of liquid.
static void damp_sound(const silt_host *host) {
    double head = pow(host->param(host, "flow"), 2) / (2 * gravity(host));
    set(host, "relaxation", fmin(host->param(host, "sound") * host->dt / (0.7 * head), 1));
    host->run(host, "damp_sound");
}

static void start(const silt_host *host) {
    set(host, "fresh", 1);
    host->sort(host);
    host->run(host, "assign_phase");
    run_variant(host, "compute_density", false);
    probe_viscosity(host);
}

// Plain water among still surfaces, with nothing added to it, takes two passes a step.
static void step_undriven(const silt_host *host) {
    host->sort(host);
    assign_newborn_phases(host);
    run_variant(host, "compute_density", host->substep > 0);
    host->run(host, "step_plain");
}

static void step_in_full(const silt_host *host, bool plain) {
    bool implicit = host->param(host, "implicit") != 0;
    unmix_phases(host);
    host->sort(host);
    assign_newborn_phases(host);
    run_variant(host, "compute_density", false);
    if (implicit) {
        host->run(host, "prepare_viscosity");
    } else if (host->param(host, "overshoot") > 0) {
        damp_sound(host);
    }
    if (host->param(host, "method") != METHOD_DDR) {
        relieve_jamming(host);
    }
    run_variant(host, "sum_forces", plain);
    host->run(host, "advance");
    if (implicit) {
        solve_viscosity(host);
        host->run(host, "move");
    }
}

static void step(const silt_host *host) {
    bool plain = is_plain(host) && host->param(host, "method") != METHOD_DDR;
    if (plain && !host->driven && host->coupled_mass == 0 && body_pressure(host) == 0 &&
        host->param(host, "implicit") == 0) {
        step_undriven(host);
    } else {
        step_in_full(host, plain);
    }
    set(host, "fresh", 0);
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "sph",
    .summary = "Water and other liquids",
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
