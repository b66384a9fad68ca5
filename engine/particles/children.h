// Giving a group children as a frame ends, with no wait. See gl/spawn/brood.h.
#pragma once

#include "base/archive.h"
#include "particle_set.h"

// For a litter whose counts the brood has. It can have `most` children, and the brood may have
// `allowed`. If they are more, the run stops with a message that ends as `excuse` does.
SILT_PRINTF(4)
void children_add_up(particle_set *set, double most, double allowed, const char *excuse, ...);
// Before a solver's `spawn`, whose kernels need arrays to read even if the group is empty.
void children_expect(particle_set *set);
// Makes a litter with one of the solver's kernels.
void children_spawn(particle_set *set, gpu_kernel *kernel, gpu_params *params, double most);
// Once every group has had its children. Asks for the next summary, if the particles have changed.
void children_end_frame(particle_set *set, bool stepped, double seconds);

// After the particles themselves. Where a checkpoint is too old to have this, `stored` is false.
void archive_children(archive *file, particle_set *set, bool stored);
