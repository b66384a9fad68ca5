// Small spheres, drawn by compute passes rather than by the rasteriser. See splat.glsl.
#pragma once

#include "sprite_shader.h"

bool gpu_splats_suit(const gpu_sprites *sprites, const gpu_picture *picture, gpu_layer layer);
// The unit that a liquid's thickness is added up in.
float gpu_splat_quantum(const gpu_sprites *sprites, const gpu_camera *eye);
// Into the picture's present targets. `inputs` are the particles' columns.
void gpu_splats_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer,
                     const gpu_bound_ports *inputs);
