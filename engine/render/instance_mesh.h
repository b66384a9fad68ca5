// The mesh that a style draws each particle as.
#pragma once

#include "gl/render/sprite_shader.h"

// Gives the sprites their style's mesh as triangles, centred and shrunk to fit a sphere of
// radius 1.
void instance_mesh_load(gpu_sprites *sprites, gpu_context *gpu);
