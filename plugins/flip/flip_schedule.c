#include "flip_schedule.h"

#include <math.h>

// Below this share of a cell's area in a step, viscosity changes nothing that the lattice can show.
static const double negligible_spread = 1e-3;

// The factors by which an iteration may be expected to cut the residual.
static const double first_convergence = 0.8, best_convergence = 0.3, worst_convergence = 0.9;

// Conjugate gradients with multigrid gain a steady factor in each iteration. So the worst factor of
// the last frames tells how many this one needs, and the host never has to ask. They aim at a
// quarter of the tolerance, since the next frame may be harder.
static void choose_iterations(const silt_host *host) {
    double last = host->param(host, "iterations");
    double factor = first_convergence;
    if (last > 0) {
        double worst = fmax(host->reduce(host, "worst_residual", SILT_MAX), 0);
        double seen = fmin(fmax(pow(worst, 1 / last), best_convergence), worst_convergence);
        factor = fmax(seen, 0.9 * host->param(host, "convergence") + 0.1 * seen);
    }
    set(host, "convergence", last > 0 ? factor : 0);
    set(host, "iterations", ceil(log(host->param(host, "tolerance") / 4) / log(factor)));
}

void plan_pressure(const silt_host *host, silt_plan *result) {
    double across = fmax(pow(host->count, 1.0 / host->dimensions) / 2, 4); // in cells
    result->levels =
        (int)fmin(fmax(1 + round(log2(across / 3)), 2), SILT_MAX_LEVELS(host->dimensions));
    set(host, "levels", result->levels);
    if (host->frame_time > 0) {
        choose_iterations(host);
    }
    // It gives a sealed tank a solution, and yields about a thousandth of what any other would.
    set(host, "compliance", pow(0.03 / (across * result->spacing), 2));
}

static void v_cycle(const silt_host *host, int coarsest) {
    for (int level = 0; level < coarsest; level++) {
        host->run_level(host, "descend", level);
        host->run_level(host, "restrict_residual", level + 1);
    }
    host->run_level(host, "descend", coarsest);
    host->run_level(host, "sweep_boldly", coarsest);
    host->run_level(host, "sweep_gently", coarsest);
    for (int level = coarsest - 1; level >= 0; level--) {
        host->run_level(host, "ascend", level);
        host->run_level(host, level > 0 ? "sweep_gently" : "end_cycle", level);
    }
}

// A second projection in a step has the first one's coarser levels.
static void project(const silt_host *host, bool repeated, bool last) {
    int coarsest = (int)host->param(host, "levels") - 1;
    set(host, "repeated", repeated);
    set(host, "correction_rate",
        last ? fmin(host->param(host, "settling_rate"), 0.3 / host->dt) : 0);
    set(host, "frame_begins", host->substep == 0 && !repeated);
    host->run(host, "assemble");
    for (int level = 1; level <= coarsest && !repeated; level++) {
        host->run_level(host, "coarsen", level);
    }
    for (int k = 0; k < (int)host->param(host, "iterations"); k++) {
        v_cycle(host, coarsest);
        host->run(host, k == 0 ? "begin_search" : "turn_search");
        host->discard(host, "correction");
        host->run(host, "apply_matrix");
        host->run(host, "take_stride");
        host->discard(host, "image");
    }
    host->discard(host, "coupling diagonal direction");
    host->run(host, "project");
    host->discard(host, last ? "solid_area openness surface_impulse" : "solid_area");
    host->run(host, "extend");
    host->run(host, "note_residual");
}

// Chebyshev's iteration needs no sums. Its polynomial is given a root at the eigenvalue of rigid
// motion, so that a lump falls freely. It starts from the last velocity, so that a steady flow is
// exact. `spread` is nu dt / h^2.
static void diffuse(const silt_host *host, double spread) {
    double highest = 1 + 12 * host->dimensions * spread;
    double count = ceil(1.5 * sqrt(highest));
    double cosine = cos(acos(0) / count);
    double lowest = (2 - highest * (1 - cosine)) / (1 + cosine);
    double middle = (highest + lowest) / 2;
    double half = (highest - lowest) / 2;

    host->run(host, "weigh_stresses");
    double rho = half / middle;
    for (long k = 0; k < (long)count; k++) {
        double next = k == 0 ? rho : 1 / (2 * middle / half - rho);
        set(host, "stride_gain", k == 0 ? 0 : next * rho);
        set(host, "residual_gain", k == 0 ? 1 / middle : 2 * next / half);
        host->run(host, "iterate_viscosity");
        rho = next;
    }
    host->run(host, "apply_viscosity");
}

// Time goes by leapfrog: a velocity is that of the middle of the last step.
//
// Viscosity comes between two projections. Without the first, a floor's grip would bear the weight
// that pressure should.
void advance_liquid(const silt_host *host) {
    double cell = host->param(host, "cell");
    double kick_time = (host->param(host, "last_step") + host->dt) / 2;
    set(host, "kick_time", kick_time);
    set(host, "last_step", host->dt);
    double diffusion = host->param(host, "kinematic_viscosity") * kick_time;
    double spread = diffusion / (cell * cell);
    set(host, "diffusion", diffusion);
    set(host, "stickiness", fmin(4 * spread, 1));
    // Particles move with the grid, so one that kept another solver's kick would only seem to
    // leave.
    set(host, "flip_share",
        host->coupled_mass > 0 ? 0 : host->param(host, "flip") * exp(-6 * spread));

    host->build_lattice(host);
    host->run(host, "spread");
    host->run(host, "find_solids");
    host->run(host, "fill_cells");
    if (host->param(host, "surface_tension") > 0) {
        host->run(host, "blur_surface");
        host->run(host, "curve_surface");
    }
    bool viscous = spread > negligible_spread;
    host->discard(host, viscous ? "momentum crowding" : "momentum crowding weight");
    if (viscous) {
        project(host, false, false);
        diffuse(host, spread);
    }
    project(host, viscous, true);
    host->run(host, "advance");
}
