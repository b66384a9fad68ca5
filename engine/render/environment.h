// An image of all directions, as a light.
#pragma once

#include "gl/render/lights.h"

// As silt_world_set_environment.
void environment_set(gpu_picture *picture, const float *pixels, int width, int height);
