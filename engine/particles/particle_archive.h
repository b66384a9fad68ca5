// A set's slots in a checkpoint. Fields go by name, so that either backend can read them.
#pragma once

#include "base/archive.h"
#include "particle_set.h"

void archive_particles(archive *file, particle_set *set);
// Reading lists, in `changed`, the fields whose start values are not the stored ones.
void archive_start_values(archive *file, particle_set *set, text *changed);
