// The order of flip's kernels in a step, and how many times its solves go round.
#pragma once

#include <silt/plugin.h>

static inline void set(const silt_host *host, const char *name, double value) {
    host->derive(host, name, &value);
}

// Chooses the multigrid's levels and iterations for a frame.
void plan_pressure(const silt_host *host, silt_plan *result);
// Takes the particles through a step of this length.
void advance_liquid(const silt_host *host);
