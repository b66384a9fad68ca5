// Motion blur, as the mean of pictures at several moments. Whatever is drawn then blurs as it
// should, with its shadows and reflections.
#pragma once

#include "gl/render/sprites.h"

// Puts a group's particles where their velocities take them in this time, until the other is
// called.
void gpu_sprites_displace(gpu_sprites *sprites, double seconds);
void gpu_sprites_put_back(gpu_sprites *sprites);
// Takes the picture into the mean. After the last, the mean takes its place.
void gpu_motion_blur_add(gpu_picture *picture, int sample, int samples);
