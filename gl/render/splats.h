// Small spheres, drawn by compute passes rather than by the rasteriser. See splat.glsl.
#pragma once

#include "sprite_shader.h"

bool gpu_splats_suit(const gpu_sprites *sprites, const gpu_picture *picture);
// It adds to the ports and arrays of the particles' columns.
void gpu_splats_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_ports *ports,
                     gpu_array **arrays);
