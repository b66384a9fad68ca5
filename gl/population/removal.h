// Removing particles by id.
#pragma once

#include "gl/sim/particles.h"

// `ids` are in rising order. `pass` is compiled on first use.
void gpu_remove_ids(gpu_pass **pass, gpu_particles *particles, const uint32_t *ids, uint32_t count);
