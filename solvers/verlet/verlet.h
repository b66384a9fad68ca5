// What the files of the verlet solver share.
#ifndef SOLVERS_VERLET_H
#define SOLVERS_VERLET_H

#include <silt/plugin.h>

// Works out each new node's rest shape and its place in its tree.
void link_nodes(const silt_host *host, silt_batch *nodes);
void plant_trees(const silt_host *host, silt_batch *nodes);

#endif
