// The clock of a world that has a period. Its time is a sum of frames, with their rounding errors.
// What it reads here is rounded more coarsely, and so is the same in every period.
#pragma once

#include <math.h>
#include <silt/world.h>

static const double PERIOD_TICK = 0x1p-26; // seconds

static inline double period_round(double seconds) {
    return round(seconds / PERIOD_TICK) * PERIOD_TICK;
}

// When the period that this time is in began.
static inline double period_began(const silt_world_desc *world, double time) {
    double laps = floor((time + PERIOD_TICK - world->period_start) / world->period);
    return world->period_start + laps * world->period;
}

// The seconds since then, or 0 without a period.
static inline double period_phase(const silt_world_desc *world, double time) {
    return world->period > 0 ? fmax(period_round(time - period_began(world, time)), 0) : 0;
}

// Whether a period is a whole number of these.
static inline bool period_divides_by(const silt_world_desc *world, double seconds) {
    double count = world->period / seconds;
    return fabs(count - round(count)) <= 1e-6 * count;
}
