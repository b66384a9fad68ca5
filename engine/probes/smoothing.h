// How a probe spreads a particle over the space around it.
#pragma once

#include <silt/world.h>

// How far a particle is spread along each axis.
double smoothing_reach(double probe_radius, double particle_radius);
// The share of a particle at `from` that falls on each metre at `at`, along one axis. Nothing is
// lost through a closed or periodic wall.
double smoothing_weight(const silt_world_desc *domain, int axis, double at, double from,
                        double reach);
