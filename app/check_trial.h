// One short run of a solver, for `silt check`.
#pragma once

#include <silt/io.h>

enum { FRAMES = 6, COMPARED_FRAME = 2 };
#define CHECKED_RADIUS 0.02F

typedef struct solver_check {
    const silt_solver *solver;
    silt_device *device;
    int dimensions;
    silt_error error;
} solver_check;

typedef struct trial {
    const silt_generator *generator; // or NULL for a block
    const silt_solver *peer;         // of a second group, which is thrown at the first; or NULL
    silt_touch_desc touch;
} trial;

typedef struct snapshots {
    silt_snapshot *early, *last; // at COMPARED_FRAME and FRAMES
} snapshots;

// It fails if a kernel does not compile, or a particle or the drawn surface is not finite.
bool run_trial(solver_check *check, const trial *tried, bool with_scenery, snapshots *run);
void free_snapshots(snapshots *run);
