// Binding scenery to a group: writing the colliders and forces that act on it, and their broad
// phase, into its table on the GPU.
#pragma once

#include "emission.h"

typedef struct scenery_binding {
    list colliders; // by row of the table
    uint64_t
        revision; // of the scenery that the table holds; 0 if particles may be inside colliders
    bool frame_is_new;  // the table has not been written in this one
    bool with_removers; // it is not the solver's, which never meets those
    // Of the scenery that acts on the group by passes of the engine's own.
    bool has_removers, has_kicks;
    gpu_kernel cull_overlaps;
} scenery_binding;

void binding_free(scenery_binding *binding, gpu_context *gpu);
// Lists the group's colliders, and finds which features its kernels need.
void binding_select(scenery_binding *binding, const scenery *owner, const emission *sources,
                    particle_set *set);
// Brings the table up to date with the colliders' present step. The group has taken `steps`.
void binding_update(scenery_binding *binding, const scenery *owner, particle_set *set,
                    uint64_t steps);
// Removes the particles, from the slot `first` on, that overlap a collider or are where it forbids.
void binding_cull(scenery_binding *binding, const scenery *owner, particle_set *set,
                  uint32_t first);
