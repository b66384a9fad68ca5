// The tables that the liquid solvers share, and what their plans need to know of the liquid.
#pragma once

#include "lattice.h"
#include "liquid_common.glsl.h"
#include "phase.glsl.h"

#include <stddef.h>

enum { DERIVED = SILT_PARAM_DERIVED, SCRATCH = SILT_FIELD_SCRATCH };
enum { INTERNAL = SILT_FIELD_SCRATCH | SILT_FIELD_HIDDEN };
enum { CARRIED = SILT_FIELD_HIDDEN | SILT_FIELD_OPTIONAL };

// clang-format off
#define LIQUID_PARAMS \
    {.name = "density", .value = {1000}, .min = 1e-3, .max = 1e6, .unit = "kg/m^3", \
     .help = "At rest, unless a source gives its own"}, \
    {.name = "viscosity", .value = {0.001}, .max = 1e6, .unit = "Pa s", \
     .help = "Unless a source gives its own"}, \
    {.name = "surface_tension", .max = 1e4, .unit = "N/m", \
     .help = "Water's is 0.072, which matters below a centimetre"}

#define LIQUID_DERIVED_PARAMS \
    {.name = "flow", .flags = DERIVED, .help = "The flow's reference speed"}, \
    {.name = "pitch", .flags = DERIVED, .help = "The particle spacing"}, \
    {.name = "reach", .flags = DERIVED, .help = "The support radius"}, \
    {.name = "inverse_reach", .flags = DERIVED, .help = "1 over that"}, \
    {.name = "value_scale", .flags = DERIVED, .help = "Normalises W"}, \
    {.name = "fall_scale", .flags = DERIVED, .help = "Normalises its gradient"}, \
    {.name = "most_weight", .flags = DERIVED, .help = "A little more than the sum of V F at rest"}, \
    {.name = "wall_reach", .flags = DERIVED, .help = "The boundary kernel's support radius"}, \
    {.name = "wall_scale", .flags = DERIVED, .help = "Normalises the boundary kernel"}, \
    {.name = "wall_fall_scale", .flags = DERIVED, .help = "Normalises its gradient"}, \
    {.name = "heaviest", .flags = DERIVED, .help = "The greatest rest density"}, \
    {.name = "lightest", .flags = DERIVED, .help = "The least density of inertia"}, \
    {.name = "thickest", .flags = DERIVED, .help = "The greatest viscosity"}, \
    {.name = "thinnest", .flags = DERIVED, .help = "The least, or 0 if that is not known"}

#define LIQUID_KERNELS \
    {.name = "assign_phase", &phase_glsl, "position radius mass density rest_density neighbors", \
     "radius mass rest_density"}
// clang-format on

// Sound, or the pressure solve, would have to be this much faster in a lighter phase. Beyond it,
// the heavier liquid's inertia rules the flow anyway.
static const double MOST_INERTIA_RATIO = 8;

static inline double gravity(const silt_host *host) {
    return hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
}

static inline double body_pressure(const silt_host *host) {
    return host->size > offsetof(silt_host, body_pressure) ? host->body_pressure : 0;
}

static inline double liquid_mass(const silt_host *host, double radius) {
    return host->param(host, "density") * pow(2 * radius, host->dimensions);
}

// The speed that the liquid's energy, or a body on it, can give it: sqrt(2 g H) for a column of
// height H. It rises at once. A change jolts the pressure, so it falls slowly, and only when it is
// well above that speed and the fastest particle's.
static inline double flow_speed(const silt_host *host, double pitch) {
    double lowest = 0; // potential
    for (int axis = 0; axis < host->dimensions; axis++) {
        double g = host->gravity[axis];
        lowest += fmin(-g * host->min_position[axis], -g * host->max_position[axis]);
    }
    double density = host->param(host, "heaviest");
    double energy = host->mass > 0 ? host->energy / host->mass - lowest : 0;
    double load = body_pressure(host) / density;
    double capillary = 8 * host->param(host, "surface_tension") / (density * pitch);
    double square = fmax(fmax(fmax(4 * energy, 2 * energy + load), pow(host->max_speed / 3, 2)),
                         fmax(8 * gravity(host) * pitch, fmax(capillary, pitch * pitch)));
    double last = host->param(host, "flow");
    double faded = last - 0.25 * gravity(host) * host->frame_time;
    return fmax(sqrt(square), fmin(last, fmax(fmax(faded, 1.1 * sqrt(square)), host->max_speed)));
}

// Derives all of LIQUID_DERIVED_PARAMS. `support` is in diameters, or 0 for the usual.
static inline void describe_liquid(const silt_host *host, double support) {
    double pitch = fmax(2 * host->max_radius, host->param(host, "pitch"));
    double usual =
        (host->dimensions == 2 ? 2.6 : 2) + (host->param(host, "surface_tension") > 0 ? 0.8 : 0);
    normalize_wendland(host, pitch, pitch * (support > 0 ? fmax(support, 1.6) : usual));

    double volume = pow(pitch, host->dimensions);
    set(host, "heaviest", host->max_mass / volume);
    set(host, "lightest", fmax(host->min_mass, host->max_mass / MOST_INERTIA_RATIO) / volume);
    set(host, "flow", flow_speed(host, pitch));

    double usual_viscosity = host->param(host, "viscosity");
    double most = host->reduce(host, "viscosity", SILT_MAX);
    double least = most > 0 ? host->reduce(host, "viscosity", SILT_MIN) : usual_viscosity;
    set(host, "thickest", least > 0 && most > 0 ? most : fmax(most, usual_viscosity));
    set(host, "thinnest", least);
}

static inline bool has_one_density(const silt_host *host) {
    return host->param(host, "heaviest") < 1.001 * host->param(host, "lightest");
}

// One density and one viscosity, and no surface tension. Then a kernel need not ask its neighbours
// for theirs.
static inline bool is_plain(const silt_host *host) {
    return has_one_density(host) &&
           host->param(host, "thickest") == host->param(host, "thinnest") &&
           host->param(host, "surface_tension") == 0;
}

// After the sort of a step.
static inline void assign_newborn_phases(const silt_host *host) {
    bool emits = host->size <= offsetof(silt_host, births) || host->births > 0;
    if (!host->undisturbed && (emits || host->substep == 0)) {
        host->run(host, "assign_phase");
    }
}

// The longest steps at which explicit viscosity and surface tension are stable.
static inline double viscous_limit(const silt_host *host) {
    return 0.035 * pow(host->param(host, "reach"), 2) * host->param(host, "lightest") /
           host->param(host, "thickest");
}

static inline double capillary_limit(const silt_host *host) {
    return 0.1 * sqrt(host->param(host, "lightest") * pow(host->param(host, "reach"), 3) /
                      host->param(host, "surface_tension"));
}
