// Steps a simulation by frames that show their progress, and that a signal can stop part way.
#pragma once

#include "progress.h"
#include "setup.h"

typedef struct stepper {
    simulation *sim;
    progress meter;
    bool rewinds;   // the last whole frame is wanted back after a stop
    bool part_done; // the world is stopped within a frame
    double frame_began;

    void *state; // of an earlier frame, to step on from again
    size_t state_size;
    double saving_seconds; // what that took to save
    double replay_seconds; // what the frames since then took
} stepper;

// These leave their failure in the simulation. A stop is SILT_ERROR_STOPPED.
bool stepper_step(stepper *steps);
// After a stop, puts the world back to the last whole frame, if it `rewinds`.
bool stepper_rewind(stepper *steps);
void stepper_free(stepper *steps);
