// What liquids and smoke take from the sunlight, as the sun sees them. See lights.glsl.
#pragma once

#include "gl/render/sprites.h"

// Every liquid is added between the first and the last.
void gpu_veil_begin(gpu_picture *picture);
void gpu_veil_add(gpu_sprites *sprites, gpu_picture *picture);
void gpu_veil_end(gpu_picture *picture, float pitch);

// The next draws of GPU_LAYER_SMOKE are of what lies between these depths from the sun.
void gpu_smoke_begin(gpu_picture *picture, const double depths[2]);
