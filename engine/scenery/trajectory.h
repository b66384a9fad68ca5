// Where a collider or emitter is at each moment.
#ifndef ENGINE_TRAJECTORY_H
#define ENGINE_TRAJECTORY_H

#include "base/vector.h"
#include "gl/sim/scenery_table.h"

#include <silt/scenery.h>

// A stretch of the world's time.
typedef struct span {
    double start, end;
} span;

typedef struct track {
    silt_motion motion; // with its own keyframes
    int dimensions;
    double began;

    // Once it has been moved by hand, it glides from one pose to another and stays there.
    bool by_hand, pending;
    pose from, to;
    span glide;
} track;

// Steady motion through a step, to where it ends.
typedef struct movement {
    pose end;
    dvec3 velocity, spin;
} movement;

bool track_create(track *path, const silt_motion *motion, int dimensions, double began,
                  silt_error *error);
void track_free(track *path);
bool track_same(const track *a, const track *b); // as they were described
// Glides from `now` over the next frame.
bool track_move(track *path, pose now, const float position[3], const float rotation[3],
                silt_error *error);
void track_stay(track *path, pose now);
// The steady motion that it was given.
void track_start(const track *path, dvec3 *velocity, dvec3 *spin);
// Returns whether a glide takes up this frame.
bool track_begin_frame(track *path, span frame);

pose track_at(const track *path, double time);
movement track_through(const track *path, span step);
// The most speed in m/s, and spin in rad/s, that it has in this time.
void track_limits(const track *path, span frame, double *speed, double *spin);
// Whether it leaps in this time, from the end of a loop to a different start.
bool track_leaps(const track *path, span step);

movement movement_between(pose from, pose to, double seconds);
gpu_frame movement_frame(movement through, uint32_t id, bool flag);

#endif
