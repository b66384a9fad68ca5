// A group as one surface. See liquid.glsl.
#pragma once

#include "sprites.h"

// Leaves the targets undefined.
void gpu_liquid_draw(gpu_sprites *sprites, gpu_picture *picture);
