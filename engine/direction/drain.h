// Colliders that remove what touches them. A solver never meets these, so that a liquid flows into
// one with no cushion of pressure. The engine follows each particle's path through the step itself,
// in a table of its own that has them among the others.
#pragma once

#include "engine/scenery/binding.h"

typedef struct drain {
    scenery_binding binding;
    gpu_scenery_table table;
    gpu_kernel ahead, behind;
} drain;

// `solvers` is the group's own binding. Both do nothing unless it has such colliders.
void drain_before_step(drain *state, const scenery_binding *solvers, particle_set *set,
                       const scenery *owner, uint32_t substep);
void drain_after_step(drain *state, const scenery_binding *solvers, particle_set *set);
void drain_free(drain *state, gpu_context *gpu);
