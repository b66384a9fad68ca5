// A group as one surface. See liquid.glsl.
#ifndef GL_LIQUID_H
#define GL_LIQUID_H

#include "sprites.h"

// Leaves the targets undefined.
void gpu_liquid_draw(gpu_sprites *sprites, gpu_picture *picture);

#endif
