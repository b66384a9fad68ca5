// What acts on particles from outside: colliders, forces, and what emitters share with them.
#pragma once

#include "base/list.h"
#include "gl/mesh/refit.h"
#include "gl/readback/reaction_records.h"

typedef struct scenery {
    gpu_context *gpu;
    gpu_globals *globals;
    list colliders, forces, meshes;
    uint32_t colliders_made, emitters_made, forces_made;
    uint64_t revision;   // from 1; rises whenever a collider, force or mesh comes, goes or changes
    bool colliders_move; // in this frame
    bool forces_vary;    // some are animated, or have a start or a stop
    gpu_reaction_reader reactions; // what all groups have given colliders in this step
    gpu_refitter refitter;
} scenery;

// When the times of something that is added now count from. That is never within a preroll.
static inline double scenery_now(const scenery *owner) {
    return owner->globals->time > 0 ? owner->globals->time : 0;
}
