// The sun and the sky, as shaders see them. See lights.glsl.
#pragma once

#include "picture.h"

// Sets them for a view, whose `light` an environment replaces.
void gpu_lights_set(gpu_picture *picture, silt_view *view);
// `texels` is as `silt_environment` in lights.glsl has them, or NULL for none. After a failure,
// the old one stays.
void gpu_environment_set(gpu_picture *picture, gpu_environment environment,
                         const float (*texels)[4], int width, int height);

// Defines a name for each of the picture's features. lights.glsl and translucent.glsl go by those.
void gpu_declare_features(const gpu_picture *picture, text *shader);
void gpu_declare_lights(text *shader);
// Gives a program's samplers of lights their units.
void gpu_assign_lights(const gpu_context *gpu, GLuint program);
void gpu_bind_lights(gpu_picture *picture);
