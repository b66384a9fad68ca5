// Finding a liquid's surface on a vertical line, from how full space is along it.
#pragma once

#include "base/error.h"

// The fullness is piecewise linear in y, and is kept as the places where its slope changes.
typedef struct gauge_knot {
    double y, bend;
} gauge_knot;

typedef struct wave_gauge {
    gauge_knot *knots;
    size_t count, capacity;
    double depth;    // the integral of the fullness
    double diameter; // of the smallest particle
} wave_gauge;

// Adds a particle that makes the liquid on the line deeper by `depth`.
void gauge_add(wave_gauge *gauge, double y, double radius, double depth, sticky_error *errors);
// The y of the surface, or `dry` if the line meets nothing but spray.
double gauge_height(wave_gauge *gauge, double dry);
void gauge_free(wave_gauge *gauge);
