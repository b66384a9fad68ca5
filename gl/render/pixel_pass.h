// The two ways to draw to a picture's targets: by the rasteriser, and by a pixel pass.
//
// A pixel pass runs `bool silt_draw()` for each pixel of a rectangle, as a compute shader where
// that is faster, and otherwise as a fragment shader. See targets.glsl for what it sets. It returns
// false to leave the pixel as it is.
#pragma once

#include "lights.h"

// Images are read from these texture units, which follow those of any arrays.
enum { GPU_PIXEL_INPUTS = 5, GPU_FIRST_INPUT_UNIT = 11 };

typedef struct gpu_pixel_pass {
    const char *name;
    gpu_pixel_programs *programs;
    const silt_source *source;
    void (*declare)(text *shader, const void *user); // adds what `source` needs, or is NULL
    const void *user;
    const char *variant; // NULL, or what follows SILT_ in a name to define
    bool lit;            // it uses lights.glsl

    gpu_image inputs[GPU_PIXEL_INPUTS]; // `silt_input0` and so on; none of them a target
    const gpu_ports *ports;             // the arrays that it reads, or NULL
    gpu_array *const *arrays;
    const int *rectangle; // left, bottom, right and top; NULL for all of the picture
} gpu_pixel_pass;

void gpu_pixel_pass_run(gpu_picture *picture, const gpu_pixel_pass *pass);
// Empties the targets: no colour, and the depth too if it is written.
void gpu_clear_targets(gpu_picture *picture);
// Readies the rasteriser to draw to the targets. It changes the program and the textures in use.
void gpu_bind_targets(gpu_picture *picture);
// Makes an image that input of the next shader.
void gpu_bind_input(gpu_picture *picture, int input, gpu_image image);

// Gives a program's samplers their units: those of its arrays, its inputs and the lights.
void gpu_assign_units(const gpu_context *gpu, GLuint program, const gpu_ports *ports);

// Adds DIMENSIONS and camera.glsl.
void gpu_declare_camera(text *shader, int dimensions);
// Adds those and targets.glsl, for a fragment shader that writes this many colours.
void gpu_declare_targets(text *shader, int dimensions, int colors, bool depth);
