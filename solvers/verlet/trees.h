#pragma once

#include <silt/plugin.h>

void verlet_generate_trees(const silt_host *host, silt_batch *nodes);
