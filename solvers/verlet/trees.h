#ifndef SOLVERS_VERLET_TREES_H
#define SOLVERS_VERLET_TREES_H

#include <silt/plugin.h>

void verlet_generate_trees(const silt_host *host, silt_batch *nodes);

#endif
