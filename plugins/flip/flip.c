// Incompressible liquid, carried by particles and solved on a staggered grid. The method is told in
// docs/flip.md.
#include "cut_cells.glsl.h"
#include "flip_schedule.h"
#include "multigrid.glsl.h"
#include "particle_transfers.glsl.h"
#include "projection.glsl.h"
#include "staggered.glsl.h"
#include "viscous_stress.glsl.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { DERIVED = SILT_PARAM_DERIVED, HIDDEN = SILT_FIELD_HIDDEN, SCRATCH = SILT_FIELD_SCRATCH };

#define OF_SPH(key)                                                                                \
    {                                                                                              \
        .name = (key), .flags = SILT_PARAM_IGNORED, .max = FLT_MAX,                                \
        .help = "For sph, and of no effect here"                                                   \
    }

static const silt_param params[] = {
    {.name = "density",
     .value = {1000},
     .min = 1e-3,
     .max = 1e6,
     .unit = "kg/m^3",
     .help = "Unless its sources give their own"},
    {.name = "viscosity",
     .value = {0.001},
     .max = 1e6,
     .unit = "Pa s",
     .help = "Unless its sources give their own"},
    {.name = "surface_tension",
     .max = 1e4,
     .unit = "N/m",
     .help = "Water's is 0.072, which matters below a centimetre"},
    {.name = "flip",
     .value = {0.9},
     .max = 1,
     .help = "The share of its own motion that a particle keeps in a step: 1 is lively, and 0 is "
             "smooth APIC"},
    {.name = "courant",
     .value = {3},
     .min = 0.1,
     .max = 10,
     .help = "The cells that the fastest particle may cross in a step"},
    {.name = "tolerance",
     .value = {0.02},
     .min = 1e-5,
     .max = 0.5,
     .help = "The share of the divergence that the pressure solve may leave"},
    {.name = "substeps", .type = SILT_INT, .max = 100000, .help = "The fewest steps in each frame"},

    {.name = "method",
     .type = SILT_CHOICE,
     .flags = SILT_PARAM_IGNORED,
     .choices = "wcsph ddr",
     .help = "For sph, and of no effect here"},
    OF_SPH("compressibility"),
    OF_SPH("sound_speed"),
    OF_SPH("smoothing"),
    OF_SPH("cohesion"),
    OF_SPH("unmixing"),
    OF_SPH("support"),

    {.name = "cell", .flags = DERIVED, .help = "A cell's width, before it is fitted to the domain"},
    {.name = "closed",
     .type = SILT_VECTOR,
     .flags = DERIVED,
     .help = "1 along each axis that has walls"},
    {.name = "rest_density", .flags = DERIVED, .help = "Of the one liquid"},
    {.name = "kinematic_viscosity", .flags = DERIVED, .help = "Of the one liquid"},
    {.name = "last_step", .flags = DERIVED, .help = "Its length"},
    {.name = "kick_time", .flags = DERIVED, .help = "From the middle of that to this one's"},
    {.name = "settling_rate", .flags = DERIVED, .help = "How fast a cell's excess is let out, 1/s"},
    {.name = "correction_rate", .flags = DERIVED, .help = "The same, in this projection"},
    {.name = "levels", .type = SILT_INT, .flags = DERIVED, .help = "Of the multigrid"},
    {.name = "iterations", .type = SILT_INT, .flags = DERIVED, .help = "Of conjugate gradients"},
    {.name = "convergence", .flags = DERIVED, .help = "The worst factor for an iteration, lately"},
    {.name = "compliance", .flags = DERIVED, .help = "Added to the matrix's diagonal"},
    {.name = "repeated",
     .type = SILT_BOOL,
     .flags = DERIVED,
     .help = "The step's second projection"},
    {.name = "frame_begins",
     .type = SILT_BOOL,
     .flags = DERIVED,
     .help = "The frame's first projection"},
    {.name = "flip_share", .flags = DERIVED, .help = "`flip`, less what viscosity takes"},
    {.name = "stickiness", .flags = DERIVED, .help = "How far viscosity ties spray to the liquid"},
    {.name = "diffusion", .flags = DERIVED, .help = "nu dt"},
    {.name = "stride_gain", .flags = DERIVED, .help = "Chebyshev's weight on the last stride"},
    {.name = "residual_gain", .flags = DERIVED, .help = "And on the residual"},
};

// The density's unit is spelled unlike sph's, whose field of that name varies and must not carry
// over.
static const silt_field fields[] = {
    {.name = "slope_x", .type = SILT_UINT, .flags = HIDDEN},
    {.name = "slope_y", .type = SILT_UINT, .flags = HIDDEN},
    {.name = "slope_z", .type = SILT_UINT, .flags = HIDDEN},
    {.name = "color", .type = SILT_UINT, .flags = SILT_FIELD_COLOR, .help = "Its own, as a dye"},
    {.name = "density", .unit = "kg m^-3", .help = "As its source gave it; 0 for the group's"},
    {.name = "viscosity", .unit = "Pa s", .help = "As its source gave it; 0 for the group's"},
    {.name = "pressure", .unit = "Pa", .flags = SCRATCH, .help = "Above the air's"},
    {.name = "compression", .flags = SCRATCH, .help = "The share by which its cell is overfull"},
};

#define VECTOR(field, text)                                                                        \
    { .name = (field), .type = SILT_VECTOR, .help = (text) }

static const silt_field node_fields[] = {
    VECTOR("momentum", "The weighted sum of the particles' velocities"),
    VECTOR("weight", "The sum of those weights: the share of the face's cube that is liquid"),
    {.name = "crowding", .help = "The share of the space round the node that is liquid"},

    VECTOR("away", "From the nearest collider"),
    {.name = "nearness", .help = "Of that collider; see gap_at"},
    {.name = "solid", .type = SILT_UINT, .help = "Its id, or 0"},
    {.name = "solid_share", .help = "The share of the space round the node that is solid"},
    VECTOR("openness", "The share of each face that is not solid"),
    {.name = "blurred", .help = "The fullness, smoothed"},
    {.name = "surface_impulse", .help = "Laplace's pressure, times dt / rho"},

    VECTOR("former", "The velocity as the particles gave it"),
    VECTOR("flow", "The velocity"),
    {.name = "fullness", .help = "The liquid's share of the space that is not solid"},
    VECTOR("kick", "What the pressure does to the flow"),
    {.name = "face_marks",
     .help = "Bits that say which faces were solved for, and which are closed"},
    VECTOR("change", "What the whole step has done to the flow"),
    {.name = "felt_pressure", .help = "The pressure, carried on into solids"},

    VECTOR("solid_area", "Of that collider in the cell, over the cell's volume"),
    VECTOR("coupling", "The matrix's entries for the lower neighbours, negated"),
    {.name = "diagonal", .help = "0 unless the cell is liquid"},
    {.name = "impulse", .help = "The unknown: p dt / rho"},
    {.name = "total_impulse", .help = "Of both projections"},
    {.name = "residual"},
    {.name = "correction"},
    {.name = "direction"},
    {.name = "image", .help = "The matrix times the direction"},

    VECTOR("stretch_weight", "Of the normal stresses"),
    VECTOR("shear_weight", "Of the stress on each lower edge"),
    VECTOR("mobility", "1 / weight; 0 where a solid holds the face"),
    VECTOR("iterate", "The flow after viscosity, so far"),
    VECTOR("stride", "Its last change"),
};

static const silt_set sets[] = {
    {.name = "grid", .kind = SILT_SET_LATTICE, .fields = SILT_TABLE(node_fields)},
    {.name = "once", .count = 1},
};

static const silt_device_scalar scalars[] = {
    {"imbalance", SILT_SUM, "The squared norm of the divergence before the solve"},
    {"remainder", SILT_SUM, "And after it"},
    {"worst_residual", SILT_MAX, "The root of their greatest ratio in this frame"},
    {"alignment", SILT_SUM, "The residual times the correction"},
    {"stiffness", SILT_SUM, "The direction times its image"},
};

#define ON_GRID(kernel, file, reading, writing)                                                    \
    { (kernel), &(file), (reading), (writing), .over = "grid" }
#define SOLIDS "away nearness solid openness colliders.properties "
#define AREAS "solid solid_area colliders.properties "
#define MATRIX "coupling diagonal residual "
#define STRESSES "iterate stretch_weight shear_weight flow "

static const silt_kernel kernels[] = {
    {.name = "spread",
     &particle_transfers_glsl,
     "velocity radius slope_x slope_y slope_z",
     "momentum weight crowding",
     .into = "grid"},
    ON_GRID("find_solids", cut_cells_glsl, "colliders.properties",
            "away nearness solid solid_share"),
    ON_GRID("fill_cells", cut_cells_glsl,
            "momentum weight crowding away nearness solid solid_share forces colliders.properties",
            "openness fullness former flow surface_impulse total_impulse"),
    ON_GRID("blur_surface", cut_cells_glsl, "crowding solid_share", "blurred"),
    ON_GRID("curve_surface", cut_cells_glsl, "blurred openness", "openness surface_impulse"),

    ON_GRID("assemble", projection_glsl,
            "nearness solid openness fullness surface_impulse flow colliders.trial",
            MATRIX "solid_area impulse imbalance"),
    ON_GRID("begin_search", projection_glsl, AREAS "correction", "direction colliders.trial"),
    ON_GRID("turn_search", projection_glsl, AREAS "correction direction alignment",
            "direction colliders.trial"),
    ON_GRID("apply_matrix", projection_glsl, AREAS "coupling diagonal direction colliders.trial",
            "image stiffness"),
    ON_GRID("take_stride", projection_glsl, "impulse residual direction image alignment stiffness",
            "impulse residual"),
    ON_GRID("project", projection_glsl,
            AREAS "openness fullness surface_impulse impulse total_impulse residual",
            "kick face_marks total_impulse remainder colliders colliders.trial"),
    ON_GRID(
        "extend", projection_glsl,
        "away nearness solid fullness total_impulse former flow kick face_marks colliders.trial",
        "flow fullness change felt_pressure"),
    {.name = "note_residual",
     &projection_glsl,
     "imbalance remainder worst_residual",
     "worst_residual",
     "once"},

    ON_GRID("coarsen", multigrid_glsl, "finer.coupling finer.diagonal", "coupling diagonal"),
    ON_GRID("descend", multigrid_glsl, MATRIX, "correction"),
    ON_GRID("restrict_residual", multigrid_glsl,
            "finer.coupling finer.diagonal finer.residual finer.correction", "residual"),
    ON_GRID("ascend", multigrid_glsl, MATRIX "correction coarser.correction", "correction"),
    ON_GRID("sweep_boldly", multigrid_glsl, MATRIX "correction", "correction"),
    ON_GRID("sweep_gently", multigrid_glsl, MATRIX "correction", "correction"),
    ON_GRID("end_cycle", multigrid_glsl, MATRIX "correction", "correction alignment"),

    ON_GRID("weigh_stresses", viscous_stress_glsl, SOLIDS "former weight colliders.trial",
            "stretch_weight shear_weight mobility iterate stride"),
    ON_GRID("iterate_viscosity", viscous_stress_glsl, STRESSES "mobility stride", "iterate stride"),
    ON_GRID("apply_viscosity", viscous_stress_glsl, SOLIDS STRESSES "weight",
            "flow fullness colliders"),

    {.name = "advance",
     &particle_transfers_glsl,
     "id position velocity radius mass density flow change fullness felt_pressure forces",
     "position velocity mass slope_x slope_y slope_z color pressure compression colliders"},
    {.name = "begin", &particle_transfers_glsl, "radius mass density", "mass pressure compression"},
};

static const silt_figure figures[] = {
    {"mean_compression", "compression", SILT_MEAN},
    {"peak_compression", "compression", SILT_MAX},
    {"residual", "worst_residual", SILT_MAX},
};

static double liquid_mass(const silt_host *host, double radius) {
    return host->param(host, "density") * pow(2 * radius, host->dimensions);
}

static void refuse_phases(const silt_host *host, const char *what, double least, double most) {
    char message[200];
    snprintf(message, sizeof message,
             "flip holds one liquid, and this group has two phases, whose %s is %g and %g; use sph "
             "or dfsph for that",
             what, least, most);
    host->fail(host, message);
}

// What the sources give for a parameter, or else the group's own.
static double common_value(const silt_host *host, const char *name, double usual) {
    double most = host->reduce(host, name, SILT_MAX);
    double least = most > 0 ? host->reduce(host, name, SILT_MIN) : 0;
    least = least > 0 ? least : usual;
    if (most > 0 && fabs(most - least) > 1e-3 * most) {
        refuse_phases(host, name, fmin(least, most), fmax(least, most));
    }
    return most > 0 ? most : usual;
}

static void describe_liquid(const silt_host *host) {
    double heaviest = host->max_mass / pow(2 * host->max_radius, host->dimensions);
    double lightest = host->min_mass / pow(2 * host->min_radius, host->dimensions);
    bool given = host->reduce(host, "density", SILT_MAX) > 0;
    if (!given && lightest < 0.98 * heaviest) {
        refuse_phases(host, "density", lightest, heaviest);
    }
    double density = common_value(host, "density", given ? host->param(host, "density") : heaviest);
    set(host, "rest_density", density);
    set(host, "kinematic_viscosity",
        common_value(host, "viscosity", host->param(host, "viscosity")) / density);
    host->derive(host, "closed",
                 (const double[]){host->closed[0], host->closed[1], host->closed[2]});
}

// A step must be short beside the time to cross a few cells, and beside the period of the shortest
// waves, whether gravity or surface tension drives them.
static void plan(const silt_host *host, silt_plan *result) {
    double cell = result->spacing;
    set(host, "cell", cell);
    describe_liquid(host);
    plan_pressure(host, result);

    double gravity = hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
    double tension = host->param(host, "surface_tension") / host->param(host, "rest_density");
    double crossing = (host->max_speed + gravity * host->frame_time) / cell;
    double waves = sqrt(gravity / cell + tension / pow(cell, 3));
    result->substeps =
        fmax(host->frame_time * fmax(crossing / host->param(host, "courant"), 2 * waves),
             host->param(host, "substeps"));
    set(host, "settling_rate", 0.5 * fmax(waves, host->max_speed / cell));
}

static void start(const silt_host *host) {
    host->run(host, "begin");
}

const silt_solver_desc silt_plugin = {
    SILT_SOLVER_HEADER,
    .name = "flip",
    .summary = "Large bodies of one liquid, in long steps on a grid",
    .flags = SILT_SOLVER_EVEN_BIRTHS,
    .params = SILT_TABLE(params),
    .fields = SILT_TABLE(fields),
    .sets = SILT_TABLE(sets),
    .scalars = SILT_TABLE(scalars),
    .kernels = SILT_TABLE(kernels),
    .figures = SILT_TABLE(figures),
    .common = &staggered_glsl,
    .mass = liquid_mass,
    .plan = plan,
    .start = start,
    .step = advance_liquid,
};
