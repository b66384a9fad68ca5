// Where a collider or emitter is at each moment.
#pragma once

#include "base/archive.h"
#include "base/track.h"
#include "gl/sim/scenery_table.h"

#include <silt/scenery.h>

typedef struct trajectory {
    silt_motion motion;       // with its own keyframes
    track position, rotation; // in place of the steady motion, if they have keys; in radians
    int dimensions;
    double began;

    // Once it has been moved by hand, it glides from one pose to another and stays there.
    bool by_hand, pending;
    pose from, to;
    interval glide;
} trajectory;

// Steady motion through a step, to where it ends.
typedef struct step_motion {
    pose end;
    dvec3 velocity, spin;
} step_motion;

bool trajectory_create(trajectory *path, const silt_motion *motion, int dimensions, double began,
                       silt_error *error);
// Whether this is a key of trajectory_animate.
bool trajectory_has_key(const char *key);
// Gives "position" or "rotation" a track. With NULL, it stays as it is at `now`.
bool trajectory_animate(trajectory *path, const char *key, const silt_animation *animation,
                        double now, silt_error *error);
void trajectory_free(trajectory *path);
bool trajectory_equal(const trajectory *a, const trajectory *b); // as they were described
// Glides from `now` over the next frame.
bool trajectory_move(trajectory *path, pose now, const float position[3], const float rotation[3],
                     silt_error *error);
void trajectory_hold(trajectory *path, pose now);
// The steady motion that it was given.
void trajectory_start_velocity(const trajectory *path, dvec3 *velocity, dvec3 *spin);
// Returns whether a glide takes up this frame.
bool trajectory_begin_frame(trajectory *path, interval frame);

pose trajectory_at(const trajectory *path, double time);
step_motion trajectory_through(const trajectory *path, interval step);
// The most speed in m/s, and spin in rad/s, that it has in this time.
void trajectory_limits(const trajectory *path, interval frame, double *speed, double *spin);
// Whether it may jump while it has no speed.
static inline bool trajectory_has_steps(const trajectory *path) {
    return path->position.ease == SILT_EASE_STEP || path->rotation.ease == SILT_EASE_STEP;
}
// Whether it leaps in this time, by a step or from the end of a loop to a different start.
bool trajectory_jumps(const trajectory *path, interval step);

step_motion motion_between(pose from, pose to, double seconds);
gpu_transform motion_transform(step_motion through, uint32_t id, bool flag);

void archive_pose(archive *file, pose *at);
void archive_trajectory(archive *file, trajectory *path);
