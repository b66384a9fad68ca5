// Saving every frame would slow a run of quick ones. So the state is saved now and then, and the
// frames since are stepped again, which gives the same bits.
#include "stepper.h"

#include "base/os/process.h"

#include <math.h>
#include <stdlib.h>

static const double shortest_replay = 0.25; // seconds
enum { STEPPING_PER_SAVE = 20 };            // in times as long as a save takes

// A frame that will end sooner than a replay would is let finish.
static bool on_progress(void *user, double share) {
    stepper *steps = user;
    double seconds = os_seconds() - steps->frame_began;
    progress_within_frame(&steps->meter, share, seconds);
    return !os_stop_was_asked() || seconds * (1 - share) < steps->replay_seconds * share;
}

static bool save_if_due(stepper *steps) {
    simulation *sim = steps->sim;
    if (steps->state &&
        steps->replay_seconds < fmax(shortest_replay, STEPPING_PER_SAVE * steps->saving_seconds)) {
        return true;
    }
    if (!simulation_sync(sim)) {
        return false;
    }
    double began = os_seconds();
    silt_free(steps->state);
    steps->state = silt_world_save(sim->world, &steps->state_size, &sim->error);
    steps->saving_seconds = os_seconds() - began;
    steps->replay_seconds = 0;
    return steps->state != NULL;
}

bool stepper_step(stepper *steps) {
    simulation *sim = steps->sim;
    // The GPU works on after a step returns, so a frame lasts until the next begins.
    if (steps->state) {
        steps->replay_seconds += os_seconds() - steps->frame_began;
    }
    if (steps->rewinds && !save_if_due(steps)) {
        return false;
    }
    steps->frame_began = os_seconds();
    silt_world_watch_progress(sim->world, on_progress, steps);
    bool stepped = silt_world_step(sim->world, 1 / sim->info->fps, &sim->error);
    silt_world_watch_progress(sim->world, NULL, NULL);
    steps->part_done = !stepped;
    return stepped;
}

bool stepper_rewind(stepper *steps) {
    simulation *sim = steps->sim;
    if (!steps->rewinds) {
        return true;
    }
    uint32_t frame = silt_world_frame(sim->world);
    bool ok =
        silt_world_restore(sim->world, steps->state, steps->state_size, NULL, NULL, &sim->error);
    while (ok && silt_world_frame(sim->world) < frame) {
        ok = silt_world_step(sim->world, 1 / sim->info->fps, &sim->error);
    }
    steps->part_done = !ok;
    return ok;
}

void stepper_free(stepper *steps) {
    silt_free(steps->state);
}
