// The steps of a frame, and the iterations of each.
//
// A solve that is cut short leaves the liquid springy, as if it had a speed of sound c. Its
// stiffness, c^2, goes as the square of the iterations over the step. So the stiffness that the
// flow demands is found from the last frame's compression, and then bought with the fewest passes.
#pragma once

#include "viscosity.h"

// clang-format off
#define SCHEDULE_PARAMS \
    {.name = "demand", .flags = DERIVED, .help = "The stiffness that the flow has lately needed"}, \
    {.name = "stiffness", .flags = DERIVED, .help = "That of the last frame's solves"}, \
    {.name = "squeeze", .flags = DERIVED, .help = "The recent peak of compression times stiffness"}, \
    {.name = "rounds", .flags = DERIVED, .help = "The density solver's iterations"}, \
    {.name = "eigenvalue", .flags = DERIVED, .help = "The largest that they allow for"}, \
    {.name = "warm_start", .flags = DERIVED, .help = "The share of the last pressure to start from"}, \
    {.name = "correction", .flags = DERIVED, .help = "The share of the density error to remove"}
// clang-format on

static const double CORRECTION = 0.7;
static const double WARM_START = 0.5;
static const double FEWEST_ITERATIONS = 2;
// The share of `compressibility` that is aimed at. The rest is for what a frame does not foresee.
static const double AIM = 0.7;

// The pressure under a body, as a share of the flow's: at most 1.
static inline double body_load(const silt_host *host) {
    return body_pressure(host) /
           (host->param(host, "heaviest") * pow(host->param(host, "flow"), 2));
}

// Of the system, scaled by alpha. On a lattice it is 5.2 / support^2 before that scaling, and
// disorder and walls add to it.
static inline double largest_eigenvalue(const silt_host *host) {
    return 1.15 * 5.2 / (pow(host->param(host, "reach"), 2) * host->param(host, "bulk_slopes"));
}

// What n iterations, and the one in `compute_density`, do to long waves.
static inline double work_of(double n) {
    return 2 * (n * (n + 1) + 2) / 3;
}

static inline double iterations_for(double work) {
    return fmax(ceil(sqrt(fmax(1.5 * work - 1.75, 0)) - 0.5), FEWEST_ITERATIONS);
}

static inline double stiffness_per_work(const silt_host *host, double dt) {
    return CORRECTION / (1 - WARM_START) /
           (largest_eigenvalue(host) * host->param(host, "bulk_slopes") * dt * dt);
}

// Enough with nothing measured: a column that is let go at rest density overshoots its weight.
static inline double safe_stiffness(const silt_host *host) {
    return 0.7 * pow(host->param(host, "flow"), 2) / host->param(host, "compressibility");
}

// The compression gives no warning of an impact. That is the harder, and meets the more of the
// liquid at once, the more of its energy has become speed.
static inline double impact_stiffness(const silt_host *host) {
    if (host->size <= offsetof(silt_host, kinetic_energy) || host->mass == 0) {
        return safe_stiffness(host);
    }
    double rms = sqrt(2 * host->kinetic_energy / host->mass) + gravity(host) * host->frame_time;
    double kinetic_share = 2 * pow(rms / host->param(host, "flow"), 2);
    return fmin(3 * pow(kinetic_share, 3), 1.5) * safe_stiffness(host);
}

// The liquid rings, and a stiffness that followed the ringing would drive it. So the demand follows
// the peak of the last few periods, and only once that leaves a band.
static inline double follow_demand(const silt_host *host) {
    double allowed = host->param(host, "compressibility");
    double safe = safe_stiffness(host);
    double last = host->param(host, "demand");
    double memory = 15 * sqrt(allowed) * host->param(host, "flow") / gravity(host);
    double held = last > 0
                      ? host->param(host, "squeeze") * exp(-fmin(host->frame_time / memory, 0.1))
                      : safe * AIM * allowed;
    double now = host->reduce(host, "last_compression", SILT_MEAN) * host->param(host, "stiffness");
    double needed = fmin(fmax(now, held) / (AIM * allowed), 3 * safe);
    set(host, "squeeze", needed * AIM * allowed);
    set(host, "demand", fmin(fmax(last, needed), 1.2 * needed));
    return fmax(host->param(host, "demand"), impact_stiffness(host));
}

// The step in which the fastest particle moves `courant` diameters, or `usual` if that is 0.
static inline double travel_limit(const silt_host *host, double usual) {
    double courant = host->param(host, "courant") > 0 ? host->param(host, "courant") : usual;
    double speed = fmax(1.5 * host->param(host, "flow"), host->max_speed);
    return fmin(courant * host->param(host, "pitch") / speed, capillary_limit(host));
}

// Returns the steps.
static inline double schedule_by_demand(const silt_host *host) {
    double demand = follow_demand(host);
    double safe = safe_stiffness(host);
    // No iteration foresees the bends in the particles' paths, which compress the liquid by about
    // 0.3 g dt^2 / pitch. A demand above the safe one comes from such bends, and shortens the step.
    double bending = sqrt(1.5 * host->param(host, "compressibility") * host->param(host, "pitch") /
                          gravity(host));
    double dt = fmin(travel_limit(host, 1.4), bending) * sqrt(fmin(safe / demand, 1));
    double fewest = fmax(ceil(host->frame_time / fmin(dt, viscous_limit(host))), 1);

    // A few more steps may spare each an iteration. An iteration is two passes, and the rest of a
    // step takes as long as eight.
    double steps = fewest;
    double least_passes = INFINITY;
    for (int more = 0; more <= fmin(fewest / 2, 64); more++) {
        double unit = stiffness_per_work(host, host->frame_time / (fewest + more));
        double passes = (fewest + more) * (8 + 2 * iterations_for(demand / unit));
        if (passes < least_passes) {
            least_passes = passes;
            steps = fewest + more;
        }
    }

    // The iterations are weakened to give just that stiffness, or each change in their number
    // would jolt the liquid.
    double unit = stiffness_per_work(host, host->frame_time / steps);
    double work = fmax(demand / unit, work_of(FEWEST_ITERATIONS));
    set(host, "rounds", iterations_for(demand / unit));
    set(host, "eigenvalue", largest_eigenvalue(host) * work_of(host->param(host, "rounds")) / work);
    set(host, "stiffness", fmin(work * unit, fmax(demand, safe)));
    return steps;
}

// Each iteration carries pressure about a diameter, and it has to outrun the flow as sound would.
// A body's weight squeezes all of the liquid, where a flow squeezes only a part.
static inline void schedule_by_energy(const silt_host *host, double dt) {
    double travel =
        sqrt(1 + 8 * body_load(host)) * host->param(host, "flow") * dt / host->param(host, "pitch");
    double needed = ceil(travel / sqrt(host->param(host, "compressibility")));
    double given = host->param(host, "iterations");
    set(host, "rounds", given > 0 ? given : fmax(needed, FEWEST_ITERATIONS));
    set(host, "eigenvalue", fmax(largest_eigenvalue(host), 5));
    set(host, "demand", 0);
    set(host, "stiffness", 0);
}

// Returns the steps. The mean compression says too little of a body, of a light phase, which is
// softer than the rest, of a thick liquid, or of a drop that surface tension holds.
static inline double schedule_pressure(const silt_host *host) {
    // To restore the density more slowly damps a heavy body, which would bounce on it.
    set(host, "correction", CORRECTION / (1 + 1.5 * body_load(host)));
    set(host, "warm_start", WARM_START);
    double thin = travel_limit(host, 1);
    double sound = host->param(host, "flow") / sqrt(host->param(host, "compressibility"));
    double steps = fmax(ceil(host->frame_time / plan_viscosity(host, thin, sound)), 1);
    if (host->frame_time > 0 && host->param(host, "iterations") == 0 && body_load(host) == 0 &&
        has_one_density(host) && host->param(host, "implicit") == 0 &&
        host->param(host, "surface_tension") == 0) {
        return schedule_by_demand(host);
    }
    schedule_by_energy(host, fmin(host->frame_time / steps, thin));
    return steps;
}
