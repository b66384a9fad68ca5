// Implicit viscosity: when it is used, the step that it allows, and its solve. See viscosity.glsl.
//
// The solve is Chebyshev's iteration, which needs no sums over the particles and so never waits.
// Its polynomial has a root at the eigenvalue of rigid motion, so momentum is kept and a free lump
// falls as it should. It starts from the last velocity, so a steady flow is exact however few the
// iterations.
#pragma once

#include "phases.h"
#include "viscosity.glsl.h"

// clang-format off
#define VISCOSITY_PARAMS \
    {.name = "implicit", .type = SILT_BOOL, .flags = DERIVED, .help = "Viscosity is solved for"}, \
    {.name = "viscous_step", .flags = DERIVED, .help = "The step that it is solved over"}, \
    {.name = "direction_gain", .flags = DERIVED, .help = "Chebyshev's weight on the last direction"}, \
    {.name = "residual_gain", .flags = DERIVED, .help = "And on the residual"}, \
    {.name = "speeding", .flags = DERIVED, .help = "The greatest acceleration in the last solve"}, \
    {.name = "planned_count", .flags = DERIVED, .help = "The particles of the last plan"}

#define VISCOSITY_FIELDS \
    {.name = "spin", .type = SILT_VECTOR, .flags = CARRIED, .unit = "rad/s"}, \
    {.name = "tension", .flags = CARRIED, .unit = "Pa"}, \
    {.name = "start_velocity", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "wall_force", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "wall_diagonal", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "wall_shear", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "solved_viscosity", .flags = INTERNAL}, \
    {.name = "direction", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "spin_direction", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "residual", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "spin_residual", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "change", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "spin_change", .type = SILT_VECTOR, .flags = INTERNAL}, \
    {.name = "mobility", .flags = INTERNAL}

#define ITERATES "direction spin_direction residual spin_residual change spin_change mobility"
#define VISCOSITY_KERNELS \
    {.name = "prepare_viscosity", &viscosity_glsl, \
     "position velocity radius viscosity tension neighbor_notes colliders.properties", \
     "tension start_velocity wall_force wall_diagonal wall_shear solved_viscosity"}, \
    {.name = "begin_viscosity", &viscosity_glsl, \
     "position velocity radius mass rest_density spin tension start_velocity wall_force " \
     "solved_viscosity neighbors emitters.inlets", ITERATES " neighbor_notes"}, \
    {.name = "iterate_viscosity", &viscosity_glsl, \
     "position radius wall_diagonal wall_shear solved_viscosity neighbor_notes " ITERATES, ITERATES}, \
    {.name = "apply_viscosity", &viscosity_glsl, \
     "position radius spin tension start_velocity solved_viscosity change spin_change " \
     "colliders.properties", "velocity spin colliders"}
// clang-format on

// `step` is the longest that a thin liquid could take, whose sound would have the speed `sound`.
// Returns the step to take. Viscosity damps that sound, so a thick liquid may take longer ones, as
// far as its real speeds allow. Iterations go as the root of the step, which keeps its cost near
// water's.
static inline double plan_viscosity(const silt_host *host, double step, double sound) {
    bool implicit = viscous_limit(host) < step / 2;
    bool known =
        host->param(host, "implicit") != 0 && host->count <= host->param(host, "planned_count");
    set(host, "implicit", implicit);
    set(host, "planned_count", host->count);
    if (!implicit) {
        return fmin(step, viscous_limit(host));
    }
    double pitch = host->param(host, "pitch");
    double mu = host->param(host, "thinnest");
    double speeding =
        known ? fmin(2 * host->param(host, "speeding"), gravity(host)) : gravity(host);
    double damped = 0.7 * mu / (host->param(host, "heaviest") * sound * sound);
    double courant = 0.5 * pitch / (host->max_speed + speeding * host->frame_time);
    double capillary = 0.5 * mu * pitch / host->param(host, "surface_tension");
    return fmax(step, fmin(fmin(damped, courant), capillary));
}

static inline void iterate_viscosity(const silt_host *host, double step) {
    double nu = host->param(host, "thickest") / host->param(host, "lightest");
    double highest = 1 + 8.5 * step * nu * host->param(host, "most_weight");
    // Under 0.79 of the root it diverges. A flow that needs very many is all but steady.
    double count = ceil(fmin(1.2 * sqrt(highest), sqrt(highest) + 50));
    double cosine = cos(acos(0) / count);
    double lowest = (2 - highest * (1 - cosine)) / (1 + cosine); // puts the first root at 1
    double middle = (highest + lowest) / 2;
    double half = (highest - lowest) / 2;

    set(host, "viscous_step", step);
    set(host, "residual_gain", 1 / middle);
    host->run(host, "begin_viscosity");
    double rho = half / middle;
    for (long k = 1; k < (long)count; k++) {
        double next = 1 / (2 * middle / half - rho);
        set(host, "direction_gain", next * rho);
        set(host, "residual_gain", 2 * next / half);
        host->run(host, "iterate_viscosity");
        rho = next;
    }
}

// After "prepare_viscosity", and then a kernel that has added the other forces to the velocity.
static inline void solve_viscosity(const silt_host *host) {
    iterate_viscosity(host, host->dt);
    host->run(host, "apply_viscosity");
    if (host->substep + 1 == host->substeps) {
        set(host, "speeding", host->reduce(host, "change", SILT_MAX) / host->dt);
    }
}

// In `start`, after the density pass.
static inline void probe_viscosity(const silt_host *host) {
    double step = sqrt(host->param(host, "pitch") / fmax(gravity(host), 1));
    if (host->param(host, "implicit") != 0) {
        host->run(host, "prepare_viscosity");
        iterate_viscosity(host, step);
        set(host, "speeding", host->reduce(host, "change", SILT_MAX) / step);
    }
}
