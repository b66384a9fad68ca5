// What lasts of a solver's sets and scalars, in a checkpoint. They go by name, so a solver may gain
// and lose them. Nothing of a lattice lasts beyond a frame.
#pragma once

#include "base/archive.h"
#include "particle_set.h"

void archive_sets(archive *file, particle_set *set);
// From one build of a solver to the next.
void carry_sets(particle_set *set, particle_set *old);
