// A group's render mesh, copied to the host.
#pragma once

#include "gl/sim/params.h"
#include "tessellation.h"

// One block, to be freed, or NULL after a failure. The summary must be up to date.
silt_surface *surface_copy(tessellation *made, particle_set *set, const gpu_params *params);
