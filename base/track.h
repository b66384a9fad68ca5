// Keyframes of up to three numbers, and their value, integral and bounds over any stretch of time.
#pragma once

#include "vector.h"

#include <silt/animation.h>

// A stretch of time.
typedef struct interval {
    double start, end;
} interval;

static const interval ALL_TIME = {-INFINITY, INFINITY};

static inline interval instant(double time) {
    return (interval){time, time};
}

// The same stretch, on a clock that read 0 at `began`.
static inline interval counted_from(interval time, double began) {
    return (interval){time.start - began, time.end - began};
}

// The part of `time` that is within `window`. It has no length if there is none.
static inline interval overlap_of(interval time, interval window) {
    double start = fmax(time.start, window.start);
    return (interval){start, fmax(start, fmin(time.end, window.end))};
}

typedef struct track_key {
    double time;
    dvec3 value;
    dvec3 area; // the integral from the first key
} track_key;

// One that is all zero has no keys. It may only be freed.
typedef struct track {
    track_key *keys;
    uint32_t count;
    silt_ease ease;
    bool loop;
} track;

// Makes the value that a track holds of a keyframe's.
typedef dvec3 track_convert_fn(dvec3 value, const void *user);

// `convert` may be NULL.
bool track_create(track *made, const silt_animation *animation, track_convert_fn *convert,
                  const void *user, silt_error *error);
void track_free(track *curve);

dvec3 track_at(const track *curve, double time);
dvec3 track_integral(const track *curve, interval time);
dvec3 track_mean(const track *curve, interval time);
void track_bounds(const track *curve, interval time, dvec3 *least, dvec3 *most);
bool track_changes(const track *curve, interval time);
// When the integral of its first number, which must not be negative, has reached `area`.
double track_time_of_area(const track *curve, interval time, double area);
// The most that it changes in a second, by this measure of a change. Leaps do not count.
double track_top_rate(const track *curve, interval time, double (*measure)(dvec3));
// Whether it steps, or goes back to the start of its loop. Gives the values on either side of that,
// or else the value at the start as both.
bool track_leaps(const track *curve, interval time, dvec3 *before, dvec3 *after);
