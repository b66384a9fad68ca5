// The values of a solver's parameters, as they pass from one solver to the next.
#pragma once

#include "gl/sim/params.h"

// What the user has set carries over. What they have not takes the new default. Derived parameters
// carry over only to a `rebuilt` solver, which is a newer build of the same one.
void carry_params(gpu_params *next, const gpu_params *old, bool rebuilt);
int find_param(const gpu_params *params, const char *name); // or -1
