// Handing colliders the impulses that a group's particles give them.
#pragma once

#include "collider.h"
#include "gl/readback/reaction_records.h"

// Measured colliders that are not dynamic need their impulses only after the frame, so the GPU can
// sum them without being waited for. That takes a pass for each, and so is done only for a few.
enum { MAX_DEFERRED = 16 };

typedef struct reactions {
    uint32_t count, rows[MAX_DEFERRED], ids[MAX_DEFERRED]; // of the deferred
    gpu_reaction_sums sums;
} reactions;

// `colliders` are the group's, by row of its table.
void reactions_begin_frame(reactions *all, const list *colliders);
// Takes the records that the group's last kernel left.
void reactions_collect(reactions *all, scenery *owner, const list *colliders,
                       gpu_particles *particles);
// Waits for those of all groups that are not deferred, and adds them to the colliders' impulses.
void reactions_end_step(scenery *owner);
void reactions_end_frame(reactions *all, gpu_context *gpu);
// Waits for the last frame's sums, if the GPU has any, and adds them to the colliders' states.
void reactions_take(reactions *all, const scenery *owner);
void reactions_free(reactions *all, gpu_context *gpu);
