// The colours of a style, and the values that they stand for.
#pragma once

#include "gl/readback/reduce.h"

#include <silt/render.h>

// `mapped` says whether the style colours by a quantity.
silt_gradient gpu_gradient_of(const silt_style *style, bool mapped);
// The style's range, or else one that is fitted to the quantity, which waits for the GPU.
void gpu_range_of(const silt_style *style, gpu_reducer *reducer, gpu_particles *particles,
                  gpu_quantity shown, double range[2]);
