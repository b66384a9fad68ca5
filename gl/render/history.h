// What a style remembers of its particles: the points of their trails, and how far they have
// tumbled.
//
// Sorts carry only one column for it, which has 1 + the particle's row of points, or 0, and its
// angle. A point is a position, and how long before the last sample the particle was there.
#pragma once

#include "gl/sim/particles.h"

enum { GPU_TRAIL_POINTS = 16 };

typedef struct gpu_history {
    uint32_t column; // 0 until it is needed
    uint32_t rows;
    double sampled_at;
    gpu_array points, next_points;
    gpu_pass *update, *sample;
} gpu_history;

// As a frame of so many seconds begins. `trail` is in seconds, and `tumble` in radians a second.
void gpu_history_update(gpu_history *history, gpu_particles *particles, double seconds,
                        double trail, double tumble);
void gpu_history_free(gpu_context *gpu, gpu_history *history);
