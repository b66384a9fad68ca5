// A set's slots in a checkpoint. Fields go by name, so that either backend can read them.
#pragma once

#include "base/archive.h"
#include "particle_set.h"

void archive_particles(archive *file, particle_set *set);
