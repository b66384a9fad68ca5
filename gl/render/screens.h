// The stages of a picture, and the passes over all of it.
#pragma once

#include "pixel_pass.h"

void gpu_picture_begin(gpu_picture *picture, const silt_view *view, uint32_t features,
                       gpu_output output);
// Each `begin` readies the next draws: of what casts shadows, of what is opaque, and of what is
// flat.
void gpu_picture_begin_shadows(gpu_picture *picture);
void gpu_picture_begin_opaque(gpu_picture *picture);
// Adds the floor to what is opaque, and lights it all.
void gpu_picture_light(gpu_picture *picture);
void gpu_picture_begin_flats(gpu_picture *picture);
// In 2D: the next draws erase what they cover.
void gpu_picture_begin_holdouts(gpu_picture *picture);
// In 3D: the next draws change only the depth.
void gpu_picture_begin_depths(gpu_picture *picture);
void gpu_picture_end(gpu_picture *picture);

// Runs one of the passes that share screen.glsl, into the present targets.
void gpu_screen_run(gpu_picture *picture, gpu_screen screen,
                    const gpu_image inputs[GPU_PIXEL_INPUTS]);

// The same into these targets.
void gpu_screen_draw(gpu_picture *picture, gpu_screen screen, gpu_targets targets,
                     const gpu_image inputs[GPU_PIXEL_INPUTS]);

#define GPU_INPUTS(...) ((const gpu_image[GPU_PIXEL_INPUTS]){__VA_ARGS__})
