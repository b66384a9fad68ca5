// The images that a picture is built up in, and which of them are being drawn to.
//
// In 3D, what is opaque lays down its colour, normal and depth, and is lit in one pass. Liquids and
// translucent sprites are then drawn over that. In 2D everything is drawn in order. Either way the
// light is linear and premultiplied until the last pass, which writes sRGB to the caller's
// framebuffer. screens.h has these stages, and pixel_pass.h the two ways to draw in them.
#pragma once

#include "camera.h"
#include "gl/device/pass.h"

typedef enum gpu_image {
    GPU_NO_IMAGE,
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
    GPU_IMAGE_OUTPUT = GPU_IMAGES, // the colour or the depth of the caller's framebuffer
} gpu_image;

// The rasteriser tests depth only in a texture that a compute shader cannot write. So an image of
// depths has a texture for each of them, and is copied when the other one is to draw to it.
typedef enum gpu_drawer { GPU_RASTERISER, GPU_COMPUTE, GPU_DRAWERS } gpu_drawer;

typedef struct gpu_image_state {
    GLuint textures[GPU_DRAWERS]; // made on first use; colours have only the first
    gpu_drawer holder;            // whose texture is up to date
    bool blank;                   // it was cleared, and not drawn to since
} gpu_image_state;

// How what is drawn meets what is there. All but the first are tested against any depth, and only
// the first two write it.
typedef enum gpu_compositing {
    GPU_REPLACE,
    GPU_NEAREST,
    GPU_OVER,
    GPU_ADD,
    GPU_ERASE, // by its alpha
    GPU_COMPOSITINGS,
} gpu_compositing;

enum { GPU_MAX_COLORS = 2 };

typedef struct gpu_targets {
    gpu_image colors[GPU_MAX_COLORS], depth;
    gpu_compositing compositing;
} gpu_targets;

// Where a picture ends up.
typedef struct gpu_output {
    GLuint framebuffer;
    GLuint texture; // its colour, if that is known to be an RGBA8 texture
} gpu_output;

// A pixel pass's programs, compiled on first use: by drawer, colours, depth and compositing.
typedef struct gpu_pixel_programs {
    GLuint at[GPU_DRAWERS][GPU_MAX_COLORS + 1][2][GPU_COMPOSITINGS];
} gpu_pixel_programs;

// The passes over the whole picture.
typedef enum gpu_screen {
    GPU_SCREEN_CLEAR,
    GPU_SCREEN_COPY_DEPTH,
    GPU_SCREEN_FLOOR,
    GPU_SCREEN_LIGHTING,
    GPU_SCREEN_SMOOTH,
    GPU_SCREEN_LIQUID,
    GPU_SCREEN_RESOLVE,
    GPU_SCREENS,
} gpu_screen;

// SiltStyle in screen.glsl, laid out by std140.
typedef struct gpu_screen_block {
    float to_shadow[4][4];
    float background[4], floor_color[4], floor_place[4];
    float planes[2], sun_distance, padding;
    float blur[2], pitch, clarity;
} gpu_screen_block;

// What every group's splats use in turn. See splats.h.
typedef struct gpu_splat_buffers {
    gpu_array nearest, owners, tints; // for each pixel
    gpu_array fronts, backs;          // for each tile
    gpu_pass *depths[2], *tiles[2];   // for spheres and for a liquid; to find fronts and backs
    gpu_pass *clears[2];              // of words and of texels
} gpu_splat_buffers;

typedef struct gpu_picture {
    gpu_context *gpu;
    const silt_world_desc *domain;
    silt_view view;
    gpu_output output;
    gpu_camera eye, sun;

    gpu_image_state images[GPU_IMAGES];
    gpu_targets targets;
    const gpu_camera *camera; // that the targets are seen by
    GLuint framebuffer;
    bool attached; // it is bound, and has the targets

    gpu_pixel_programs screens[GPU_SCREENS];
    gpu_splat_buffers splats;
    gpu_screen_block uniforms;
    gpu_block camera_block, style_block;
} gpu_picture;

// Whether pixel passes run as compute shaders. llvmpipe is faster with fragment shaders.
bool gpu_computes_pixels(const gpu_context *gpu);

// Sets the cameras, and the size of the images.
void gpu_picture_set_view(gpu_picture *picture, const silt_view *view);
void gpu_picture_free_images(gpu_picture *picture);
void gpu_picture_free(gpu_picture *picture);
void gpu_pixel_programs_free(gpu_context *gpu, gpu_pixel_programs *programs);

// What is drawn next goes to these.
void gpu_picture_target(gpu_picture *picture, gpu_targets targets);
// Exchanges an image with its back.
void gpu_picture_swap(gpu_picture *picture, gpu_image front);

// It is 0 for GPU_NO_IMAGE. This may change the active unit's binding.
GLuint gpu_image_texture(gpu_picture *picture, gpu_image image, gpu_drawer drawer);
GLenum gpu_image_format(gpu_image image, gpu_drawer drawer);
const gpu_camera *gpu_image_camera(const gpu_picture *picture, gpu_image image);

static inline bool gpu_is_depth(gpu_image image) {
    return image == GPU_IMAGE_DEPTH || image == GPU_IMAGE_DEPTH_BACK || image == GPU_IMAGE_SHADOW;
}
