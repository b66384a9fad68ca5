// The film: all the liquids and glass in front of what is opaque, as one layer. At each pixel it
// has the light that they add, how much they dim and shift what is behind, and the depths that they
// span. Layers merge by their depths at that pixel, so the order of groups does not matter.
//
// Translucent things that lie behind it are drawn before it is laid over the picture, and so are
// refracted. The rest are drawn after, dimmed by as much of it as is in front of them.
#pragma once

#include "gl/render/screens.h"
#include "gl/render/sprites.h"

static inline bool gpu_film_has_layers(const gpu_picture *picture) {
    return picture->uniforms.layered;
}

void gpu_film_begin(gpu_picture *picture);
// Runs a screen that uses film.glsl, with these as its first two inputs.
void gpu_film_add(gpu_picture *picture, gpu_screen screen, gpu_image first, gpu_image second);
// Between these two, one side of each glass collider is drawn.
void gpu_film_begin_glass(gpu_picture *picture);
void gpu_film_add_glass(gpu_picture *picture, bool far_side);
// After its last layer. It may then be read, even if it has none.
void gpu_film_end(gpu_picture *picture);

void gpu_film_lay(gpu_picture *picture);
// Puts its front into the picture's depths.
void gpu_film_write_depths(gpu_picture *picture);
// `pitch` is that of the liquid that it floats on, or 0 if there is none.
void gpu_foam_draw(gpu_sprites *sprites, gpu_picture *picture, float pitch);
