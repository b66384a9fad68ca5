// Drawing a group as a liquid.
#pragma once

#include "gl/render/sprites.h"

// In 2D it goes over the picture, and in 3D into the film.
void gpu_liquid_draw(gpu_sprites *sprites, gpu_picture *picture);
// Fills GPU_IMAGE_SURFACE with its smooth depth. With `thickness`, that image is smoothed too.
void gpu_liquid_find_surface(gpu_sprites *sprites, gpu_picture *picture, bool thickness);

static inline float gpu_pitch_of(const gpu_sprites *sprites) {
    return 2 * (float)sprites->stats->max_radius;
}
