// Drawing particles as instances of a mesh, and drawing their trails.
#pragma once

#include "sprite_shader.h"

// The style's mesh, within a sphere of radius 1: position and u, then normal and v, of each corner.
void gpu_instances_load(gpu_sprites *sprites, gpu_context *gpu, const float (*corners)[8],
                        uint32_t count, bool closed);
// These draw into the picture's present targets. Trails are always flat.
void gpu_instances_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer);
void gpu_trails_draw(gpu_sprites *sprites, gpu_picture *picture);
