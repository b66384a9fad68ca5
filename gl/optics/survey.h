// What a compositor needs beside the colour, and reading both back. See silt_layers.
#pragma once

#include "gl/render/sprites.h"

// Copies out the light that a linear picture ended with.
void gpu_read_light(gpu_picture *picture, const silt_layers *layers);

// The next draws are of GPU_LAYER_DATA, with one sample a pixel.
void gpu_survey_begin(gpu_picture *picture, const silt_view *view);
void gpu_survey_object(gpu_picture *picture, uint32_t object);
void gpu_survey_floor(gpu_picture *picture);
// After all else is drawn: gives the present object, a liquid, its smooth surface.
void gpu_survey_liquid(gpu_sprites *sprites, gpu_picture *picture);
void gpu_survey_read(gpu_picture *picture, const silt_layers *layers);
