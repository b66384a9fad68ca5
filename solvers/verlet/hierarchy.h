#pragma once

#include <silt/plugin.h>

// Works out each new node's rest shape and its place in its tree.
void verlet_build_hierarchy(const silt_host *host, silt_batch *nodes);
