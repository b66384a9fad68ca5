// libsilt-io: going back and forth among the frames of a world, from checkpoints that are kept in
// memory. See docs/timeline.md.
#ifndef SILT_TIMELINE_H
#define SILT_TIMELINE_H

#include "world.h"

#define SILT_TIMELINE_MIB 256 // the budget of the viewer and the page

typedef struct silt_timeline silt_timeline;

// Owned by the timeline.
typedef struct silt_timeline_info {
    uint32_t first;   // the earliest frame that it can go back to
    uint32_t reached; // the latest that has been simulated since the last edit
    uint32_t checkpoints;
    double bytes, budget;
} silt_timeline_info;

// It begins at the world's present frame. Each frame lasts `seconds`, and its checkpoints take at
// most `budget` bytes. From now on, step and restore the world only through the timeline. Make a
// new one when the world gains or loses a group, an emitter or a collider, or changes a solver.
SILT_API silt_timeline *silt_timeline_create(silt_world *world, double seconds, size_t budget,
                                             silt_error *error);
SILT_API void silt_timeline_destroy(silt_timeline *timeline); // before or after its world
SILT_API const silt_timeline_info *silt_timeline_get_info(silt_timeline *timeline);
// Advances one frame. From before an edit, that is an edit too.
SILT_API bool silt_timeline_step(silt_timeline *timeline, silt_error *error);
// Call this on any other change to how the world will go on. It forgets the later frames.
SILT_API void silt_timeline_edit(silt_timeline *timeline);
// The frame that a seek would end at. Before the last edit, that is the nearest earlier checkpoint.
SILT_API uint32_t silt_timeline_nearest(const silt_timeline *timeline, uint32_t frame);
// Goes there, with the same bits as before, or simulates on to it. It stops after `max_steps`, and
// goes on when it is called again. A world that has failed can go back.
SILT_API bool silt_timeline_seek(silt_timeline *timeline, uint32_t frame, uint32_t max_steps,
                                 silt_error *error);

#endif
