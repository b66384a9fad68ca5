// An overlap stores no energy, so a pile that sinks into itself and is pushed back out gains the
// height for nothing. Two things stop that. An impact gets as many rounds as keep the pile from
// sinking far. Then whatever a frame has still gained is taken back from those that were lifted.
#include "energy_limit.h"

#include <math.h>

// The share of its energy that a frame may keep, so that a pile does rise out of its overlaps.
static const double allowed_gain = 8e-4;
// Mean overlaps, in diameters: above which an impact gets more rounds, and above which particles
// were packed in more tightly than they fit.
static const double impact_overlap = 0.02, overfull_overlap = 0.1;
static const double travel_per_round = 0.002; // radii
enum { MAX_IMPACT_ROUNDS = 16, MAX_REPAYMENTS = 4 };

static double gravity(const silt_host *host) {
    return hypot(hypot(host->gravity[0], host->gravity[1]), host->gravity[2]);
}

bool elastic_limits_energy(const silt_host *host) {
    return !host->driven && gravity(host) > 0 && host->param(host, "restitution") < 1;
}

// The least of -g . x in a box.
static double lowest_potential(const silt_host *host, const double *min, const double *max) {
    double lowest = 0;
    for (int axis = 0; axis < host->dimensions; axis++) {
        lowest += fmin(-host->gravity[axis] * min[axis], -host->gravity[axis] * max[axis]);
    }
    return lowest;
}

// The speed is remembered for a few frames, as the overlaps of an impact outlast it.
void elastic_plan_limit(const silt_host *host) {
    if (elastic_limits_energy(host)) {
        double speed = fmax(host->reduce(host, "velocity", SILT_MEAN),
                            0.5 * host->param(host, "impact_speed"));
        host->derive(host, "impact_speed", &speed);
    } else {
        host->derive(host, "unpacking", &(double){1});
    }
}

// A round carries a load about one layer further, and meanwhile the layers behind close in by the
// step's travel. So a pile at rest needs none, however deep it is. They are chosen again each time
// that the group could have moved by a radius.
int elastic_impact_rounds(const silt_host *host) {
    double speed = host->param(host, "impact_speed");
    double most = floor(speed * host->dt / (travel_per_round * host->min_radius));
    double every = ceil(host->max_radius / ((speed + gravity(host) * host->frame_time) * host->dt));
    if (fmod(host->substep, every) == 0) {
        double excess =
            most > 0 ? host->reduce(host, "overlap", SILT_MEAN) / impact_overlap - 1 : 0;
        double rounds = fmin(ceil(MAX_IMPACT_ROUNDS * fmin(fmax(excess, 0), 1)), most);
        host->derive(host, "impact_rounds", &rounds);
    }
    return (int)host->param(host, "impact_rounds");
}

// Particles that were put where they do not fit are let expand: that work is whoever put them's.
static bool is_unpacking(const silt_host *host) {
    bool unpacking = host->param(host, "unpacking") > 0 &&
                     host->reduce(host, "overlap", SILT_MEAN) > overfull_overlap;
    host->derive(host, "unpacking", &(double){unpacking});
    return unpacking;
}

// Those that were lifted may have handed the energy on. Then the rest comes from everyone's speed.
static void repay(const silt_host *host, double excess) {
    double repayable = host->reduce(host, "repayable", SILT_SUM);
    if (repayable > 0.1 * excess) {
        host->derive(host, "repaid_share", &(double){fmin(excess / repayable, 1)});
        host->run(host, "repay_lift");
    } else {
        double kinetic = host->reduce(host, "kinetic", SILT_SUM);
        host->derive(host, "repaid_share", &(double){kinetic > excess ? excess / kinetic : 1});
        host->run(host, "repay_speed");
    }
}

// Height counts from the domain's lowest corner, so that one that leaves takes energy with it.
void elastic_repay_lift(const silt_host *host) {
    if (is_unpacking(host)) {
        return;
    }
    double datum[3] = {0};
    for (int axis = 0; axis < host->dimensions; axis++) {
        datum[axis] = host->gravity[axis] > 0 ? host->domain_max[axis] : host->domain_min[axis];
    }
    host->derive(host, "datum", datum);
    double underside = lowest_potential(host, host->min_position, host->max_position) -
                       gravity(host) * host->min_radius;
    double allowance = allowed_gain * (host->energy - host->mass * underside);
    double limit = host->energy - host->mass * lowest_potential(host, datum, datum) + allowance;
    for (int tries = 0; tries < MAX_REPAYMENTS; tries++) { // it may slide along what is in its way
        host->run(host, "measure_energy");
        double excess = host->reduce(host, "energy", SILT_SUM) - limit;
        if (!(excess > 0.1 * allowance)) {
            return;
        }
        repay(host, excess);
    }
}
