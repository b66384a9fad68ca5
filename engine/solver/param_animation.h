// A solver's parameters over time. They go by name, since the solver may be replaced.
#pragma once

#include "base/animator.h"
#include "gl/sim/params.h"

bool params_animate(animator *all, const gpu_params *params, const char *solver, const char *name,
                    const silt_animation *animation, silt_error *error);
// One that the present solver lacks, or would refuse, is left as it is.
void params_sample(const animator *all, gpu_params *params, double time);
