#include "cloth_schedule.h"

#include "peer.h"

#include <math.h>

// A vibration is stable while (omega dt)^2 is under 4 / (1 + 2 LEAD); see cloth_advance.glsl.
static const double stable_phase = 4 / (1 + 2 * 0.2);
// The same for one whose force is held for several steps, and a part of each to leave unused.
static const double stable_held_phase = 0.5, spare = 0.95;
// What hanging by one end stretches, where the user gives no stiffness; and pressure, and wind.
static const double sheet_sag = 0.01, rope_sag = 0.0005, swelling = 0.03, billowing = 0.2;
static const double carrying_strain = 0.05, most_stiffening = 30;
// In radii: the furthest that a particle goes in a step, and that two close between searches.
static const double step_travel = 0.5, search_travel = 2.9;
static const double search_scale = 2.45;   // the search's reach, in diameters
static const double longest_hold = 0.0045; // s

typedef struct moduli {
    double stretch, shear, bending, rope, rope_bending;
} moduli;

static double given_or(const silt_host *host, const char *name, double otherwise) {
    return host->param(host, name) > 0 ? host->param(host, name) : otherwise;
}

static void derive(const silt_host *host, const char *name, double value) {
    host->derive(host, name, &value);
}

static double gravity_of(const silt_host *host) {
    return hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
}

// The stiffness that would bear all the groups that it touches, up to some times its usual one.
static double stiffness_to_carry(const silt_host *host, double tension, double usual) {
    return fmin(fmax(host->coupled_mass * tension / carrying_strain, usual),
                most_stiffening * usual);
}

static moduli wanted_moduli(const silt_host *host) {
    double g = fmax(gravity_of(host), 9.81);
    double hanging = g * host->param(host, "sheet_weight") / (2 * sheet_sag);
    double inflated = fabs(host->param(host, "pressure")) * host->param(host, "sheet_span") /
                      (2 * (host->dimensions - 1) * swelling);
    double wind = 0.5 * host->param(host, "air_density") * host->param(host, "drag") *
                  host->wind_speed * host->wind_speed;
    inflated = fmax(inflated, wind * host->param(host, "sheet_span") / (2 * billowing));
    double rim = host->dimensions == 2 ? 2 : host->param(host, "sheet_span");
    double carrying = stiffness_to_carry(host, g / rim, hanging);
    double rope =
        stiffness_to_carry(host, g / 2, g * host->param(host, "rope_weight") / (2 * rope_sag));
    double stretch = given_or(host, "stretch_stiffness", fmax(carrying, inflated));
    return (moduli){stretch, given_or(host, "shear_stiffness", stretch / 10),
                    host->param(host, "bending_stiffness"), given_or(host, "rope_stiffness", rope),
                    host->param(host, "rope_bending_stiffness")};
}

// The squares of the highest frequencies, 1/s^2. `grid` is the part of `sheet` that the threads of
// whole sheets would have if they did not stiffen each other, and `shear` is the part of shear.
typedef struct spectrum {
    double sheet, grid, shear, rope, bending, rope_bending;
} spectrum;

// A program may have made the particles lighter since they were generated.
static spectrum spectrum_of(const silt_host *host, moduli of, double stiffening) {
    double lighter = fmax(host->param(host, "lightest") / host->min_mass, 1);
    spectrum made = {.grid = lighter * of.stretch * host->param(host, "grid_rate"),
                     .shear = lighter * of.shear * host->param(host, "shear_rate"),
                     .rope = lighter * of.rope * host->param(host, "rope_rate"),
                     .bending = lighter * of.bending * host->param(host, "bending_rate"),
                     .rope_bending =
                         lighter * of.rope_bending * host->param(host, "rope_bending_rate")};
    made.sheet = made.shear + fmax(stiffening * made.grid,
                                   lighter * of.stretch * host->param(host, "stretch_rate"));
    return made;
}

// A cloth that cannot have its steps is given the stiffness that they can bear.
static void derive_moduli(const silt_host *host, moduli wanted, spectrum squares, double dt) {
    double most = spare * stable_phase / (dt * dt);
    double sheet = fmin(most / (squares.sheet + squares.bending), 1);
    double rope = fmin(most / (squares.rope + squares.rope_bending), 1);
    derive(host, "most_stiffening",
           fmin((most / sheet - squares.shear - squares.bending) / squares.grid, 2));
    derive(host, "stretch_modulus", sheet * wanted.stretch);
    derive(host, "shear_modulus", sheet * wanted.shear);
    derive(host, "bending_modulus", sheet * wanted.bending);
    derive(host, "rope_modulus", rope * wanted.rope);
    derive(host, "rope_bending_modulus", rope * wanted.rope_bending);
}

void cloth_plan(const silt_host *host, silt_plan *plan) {
    moduli wanted = wanted_moduli(host);
    double strain = host->reduce(host, "strain", SILT_MAX);
    double skew = host->reduce(host, "skew", SILT_MEAN);
    spectrum squares = spectrum_of(host, wanted, fmin(1.1 + fmax(strain, 1.5 * skew), 2));
    double highest = fmax(squares.sheet + squares.bending, squares.rope + squares.rope_bending);
    double rate =
        fmax(touched_step_factor(host) * sqrt(highest / (spare * stable_phase)), 1 / longest_hold);
    double speed = host->max_speed + gravity_of(host) * host->frame_time;
    rate = fmax(rate, 4 * host->param(host, "damping"));
    rate = fmax(rate, speed / (step_travel * host->min_radius));
    plan->substeps = ceil(given_or(host, "substeps", rate * host->frame_time));
    plan->reach = search_scale * 2 * host->max_radius;
    plan->reach_slope = search_scale;
    derive_moduli(host, wanted, squares, host->frame_time / fmax(plan->substeps, 1));
    derive(host, "search_scale", search_scale);
    // The fastest meets another as fast, unless it is far ahead of the rest, as a cracking tip is.
    derive(host, "closing_speed",
           speed + fmin(speed, 3 * host->reduce(host, "velocity", SILT_MEAN)));
    if (host->param(host, "tear_strain") > 0) {
        derive(host, "irregular", 1);
    }
}

// Splits the frame evenly into spans of at most `longest`, if its steps are as short. Returns the
// number of steps in the span that begins with this one, or 0 if none does.
static uint32_t span_from_here(const silt_host *host, double longest) {
    uint64_t steps = host->substeps;
    uint64_t most = (uint64_t)fmin(fmax(floor(longest / host->dt), 1), (double)steps);
    uint64_t spans = (steps + most - 1) / most;
    uint64_t span = (host->substep * spans + steps - 1) / steps;
    return span * steps / spans == host->substep
               ? (uint32_t)((span + 1) * steps / spans - host->substep)
               : 0;
}

// A force that is held lags, which would feed every vibration. So bending is found from the shape
// that the cloth is heading for.
static void update_loads(const silt_host *host, uint32_t steps) {
    double lead = steps > 1 ? (steps - 1.0) / steps : 0;
    derive(host, "load_time", steps * host->dt);
    derive(host, "fold_lead", lead);
    derive(host, "bending_lead", lead * steps * host->dt);
    if (host->dimensions == 3 && host->param(host, "sheet_span") > 0) {
        if (host->substep == 0 || host->param(host, "tear_strain") > 0 ||
            host->param(host, "pressure") != 0) {
            host->run(host, "inspect_triangles");
        }
        host->run(host, "bend_triangles");
        host->run(host, "load_triangles");
    }
    if (host->dimensions == 2 || host->param(host, "rope_span") > 0) {
        host->run(host, "bend_links");
    }
    host->run(host, "gather_loads");
}

void cloth_step(const silt_host *host) {
    moduli used = {.bending = host->param(host, "bending_modulus"),
                   .rope_bending = host->param(host, "rope_bending_modulus")};
    spectrum squares = spectrum_of(host, used, 0);
    double hold = sqrt(stable_held_phase / fmax(squares.bending, squares.rope_bending));
    uint32_t held = span_from_here(host, fmin(hold, longest_hold));
    if (held) {
        update_loads(host, held);
    }

    bool collides = host->param(host, "self_collision") != 0;
    double lasting = search_travel * host->min_radius / host->param(host, "closing_speed");
    lasting = collides ? fmin(lasting, 2 * longest_hold) : INFINITY;
    uint32_t listed = span_from_here(host, host->births ? 0 : lasting);
    if (listed) {
        derive(host, "search_time", listed * host->dt);
        host->sort(host);
        host->run(host, "list_contacts");
    }
    if (host->param(host, "irregular") != 0) {
        host->run(host, "gather_pull");
        host->run(host, "advance");
    } else {
        host->run(host, "advance_grid");
    }
}
