// The images that a picture is built up in, and the passes over all of it.
//
// In 3D, what is opaque lays down its colour, normal and depth, and is lit in one pass. Liquids and
// translucent sprites are then drawn over that. In 2D everything is drawn in order. Either way the
// light is linear and premultiplied until the last pass, which writes sRGB to the caller's
// framebuffer.
#pragma once

#include "camera.h"
#include "gl/device/pass.h"

typedef enum gpu_image {
    GPU_IMAGE_LIGHT,
    GPU_IMAGE_LIGHT_BACK,
    GPU_IMAGE_DEPTH,
    GPU_IMAGE_DEPTH_BACK,
    GPU_IMAGE_ALBEDO,
    GPU_IMAGE_NORMAL,
    GPU_IMAGE_SHADOW,
    GPU_IMAGE_SURFACE, // a liquid's depth and looseness
    GPU_IMAGE_SURFACE_BACK,
    GPU_IMAGE_THICKNESS, // its absorption and thickness
    GPU_IMAGE_THICKNESS_BACK,
    GPU_IMAGES,
    GPU_NO_IMAGE = GPU_IMAGES,
} gpu_image;

typedef enum gpu_screen {
    GPU_SCREEN_FLOOR,
    GPU_SCREEN_LIGHTING,
    GPU_SCREEN_SMOOTH,
    GPU_SCREEN_LIQUID,
    GPU_SCREEN_RESOLVE,
    GPU_SCREEN_RESOLVE_DEPTH,
    GPU_SCREENS,
} gpu_screen;

// SiltStyle in screen.glsl, laid out by std140.
typedef struct gpu_screen_block {
    float to_shadow[4][4];
    float background[4], floor_color[4], floor_place[4];
    float planes[2], sun_distance;
    int32_t supersample;
    float blur[2], pitch, clarity;
} gpu_screen_block;

typedef struct gpu_picture {
    gpu_context *gpu;
    const silt_world_desc *domain;
    silt_view view;
    gpu_camera eye, sun;
    const gpu_camera *camera; // the one in use

    GLuint images[GPU_IMAGES]; // made on first use
    GLuint framebuffer;
    GLuint screens[GPU_SCREENS];
    gpu_pass *splat;
    gpu_array splats[2]; // the depth and the slot at each pixel
    gpu_screen_block uniforms;
    gpu_block camera_block, style_block;
} gpu_picture;

void gpu_picture_free(gpu_picture *picture);
void gpu_picture_begin(gpu_picture *picture, const silt_view *view);
// Each of these readies the next draws: of what casts shadows, of what is opaque, and of what is
// flat.
void gpu_picture_begin_shadows(gpu_picture *picture);
void gpu_picture_begin_opaque(gpu_picture *picture);
void gpu_picture_light(gpu_picture *picture);
void gpu_picture_begin_flats(gpu_picture *picture);
// In 3D: the next draws change only the depth.
void gpu_picture_begin_depths(gpu_picture *picture);
void gpu_picture_end(gpu_picture *picture, GLuint framebuffer);

// For the passes themselves.

typedef enum gpu_compositing {
    GPU_REPLACE, // no test and no blending; depth is written
    GPU_NEAREST, // tested and written
    GPU_OVER,    // tested, and blended
} gpu_compositing;

// Draws to these images. Any may be GPU_NO_IMAGE.
void gpu_picture_target(gpu_picture *picture, gpu_image first, gpu_image second, gpu_image depth,
                        gpu_compositing compositing);
// Empties the targets: no colour, and the depth too if it is written.
void gpu_picture_clear(const gpu_picture *picture);
// `inputs` ends with GPU_NO_IMAGE.
void gpu_picture_run(gpu_picture *picture, gpu_screen screen, const gpu_image *inputs);
void gpu_picture_swap(gpu_picture *picture, gpu_image front);
// Adds camera.glsl. `gbuffer` gives a fragment shader silt_write_gbuffer.
void gpu_declare_camera(text *shader, bool gbuffer);
