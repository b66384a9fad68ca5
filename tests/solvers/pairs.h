// What the tests of coupled groups share.
#pragma once

#include "tests/support/harness.h"

static const char *const liquid_solvers[] = {"sph", "dfsph", "flip"};

static inline silt_stats stats_of(size_t group) {
    const silt_stats *found = silt_group_stats(silt_world_group(fx.world, group), &fx.error);
    OK(found);
    return *found;
}

static inline particles particles_of(size_t group) {
    silt_group *first = fx.group;
    fx.group = silt_world_group(fx.world, group);
    particles found = read_particles();
    fx.group = first;
    return found;
}

static inline silt_spread spread_of(size_t group, const char *quantity) {
    silt_spread spread;
    OK(silt_group_reduce(silt_world_group(fx.world, group), quantity, &spread, &fx.error));
    return spread;
}

static inline double mean_of(size_t group, const char *quantity) {
    return spread_of(group, quantity).mean;
}

static inline void run_seconds(double seconds) {
    step((int)lround(60 * seconds), 1.0 / 60);
}

// The first group is thrown at the second, with no gravity. Returns the change in their momentum
// over what the second has gained, which must be much of it.
static inline double momentum_error(double seconds) {
    silt_stats thrown = stats_of(0);
    run_seconds(seconds);
    silt_stats a = stats_of(0);
    silt_stats b = stats_of(1);
    double error = 0;
    for (int axis = 0; axis < 3; axis++) {
        error = hypot(error, a.momentum[axis] + b.momentum[axis] - thrown.momentum[axis]);
    }
    CHECK(b.momentum[0] > 0.2 * thrown.momentum[0], "only %g of %g was handed on", b.momentum[0],
          thrown.momentum[0]);
    return error / b.momentum[0];
}
