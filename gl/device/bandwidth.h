// How fast the device moves memory, as a yardstick for passes.
#pragma once

#include "context.h"

// Runs a pass that only copies, on arrays too large for any cache. A profile times it as "copy".
void gpu_measure_bandwidth(gpu_context *gpu);
