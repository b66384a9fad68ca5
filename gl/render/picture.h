// The images that a picture is built up in, and which of them are being drawn to.
//
// In 3D, what is opaque lays down its colour, normal and depth, and is lit in one pass. Liquids,
// glass and translucent sprites are then drawn over that. In 2D everything is drawn in order.
// Either way the light is linear and premultiplied until the last pass, which writes sRGB to the
// caller's framebuffer. screens.h has these stages, and pixel_pass.h the two ways to draw in them.
#pragma once

#include "camera.h"
#include "gl/device/pass.h"

enum { GPU_BLOOM_LEVELS = 8 };

// Each is made when it is first used. A back follows its front.
typedef enum gpu_image {
    GPU_NO_IMAGE,
    GPU_IMAGE_LIGHT,
    GPU_IMAGE_LIGHT_BACK,
    GPU_IMAGE_DEPTH,
    GPU_IMAGE_DEPTH_BACK,
    GPU_IMAGE_ALBEDO,
    GPU_IMAGE_NORMAL,
    GPU_IMAGE_SURFACE, // a liquid's depth
    GPU_IMAGE_SURFACE_BACK,
    GPU_IMAGE_THICKNESS, // its absorption and thickness
    GPU_IMAGE_THICKNESS_BACK,
    GPU_IMAGE_FILM_LIGHT, // see film.glsl
    GPU_IMAGE_FILM_LIGHT_BACK,
    GPU_IMAGE_FILM_OPTICAL,
    GPU_IMAGE_FILM_OPTICAL_BACK,
    GPU_IMAGE_FILM_PLACE,
    GPU_IMAGE_FILM_PLACE_BACK,
    GPU_IMAGE_FILM_GLASS, // the colour and depth of one side of it
    GPU_IMAGE_EXACT,      // of whole floats, for whichever stage needs them
    GPU_IMAGE_EXACT_BACK,

    GPU_IMAGE_SHADOW, // as the sun sees it
    // And more coarsely: liquids, what veil.glsl makes of them, and smoke.
    GPU_IMAGE_SUN_DEPTH,
    GPU_IMAGE_SUN_BLANK,
    GPU_IMAGE_SUN_SURFACE,
    GPU_IMAGE_SUN_SURFACE_BACK,
    GPU_IMAGE_SUN_THICKNESS,
    GPU_IMAGE_VEIL,
    GPU_IMAGE_VEIL_PLACE,
    GPU_IMAGE_SMOKE,

    GPU_IMAGE_BLOOM, // each level is half as wide as the one before
    GPU_IMAGES = GPU_IMAGE_BLOOM + GPU_BLOOM_LEVELS,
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

enum { GPU_MAX_COLORS = 3 };

#define GPU_CATCHER (1.0F / 255) // the gloss that marks a shadow catcher

typedef struct gpu_targets {
    gpu_image colors[GPU_MAX_COLORS], depth;
    gpu_compositing compositing;
} gpu_targets;

// Where a picture ends up.
typedef struct gpu_output {
    GLuint framebuffer;
    GLuint texture; // its colour, if that is known to be an RGBA8 texture
    bool linear;    // it goes to the corner of GPU_IMAGE_EXACT instead, as light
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
    GPU_SCREEN_FLOOR_DATA,
    GPU_SCREEN_LIGHTING,
    GPU_SCREEN_METABALLS,
    GPU_SCREEN_SMOOTH,
    GPU_SCREEN_LIQUID,
    GPU_SCREEN_LIQUID_DATA,
    GPU_SCREEN_GLASS,
    GPU_SCREEN_EMPTY_FILM,
    GPU_SCREEN_REFRACTION,
    GPU_SCREEN_FOAM,
    GPU_SCREEN_VEIL,
    GPU_SCREEN_MEAN,
    GPU_SCREEN_BRIGHT,
    GPU_SCREEN_HALVE,
    GPU_SCREEN_SPREAD,
    GPU_SCREEN_RESOLVE, // these last ones are compiled for one `supersample`
    GPU_SCREEN_RESOLVE_GRADED,
    GPU_SCREEN_RESOLVE_LINEAR,
    GPU_SCREENS,
} gpu_screen;

// SiltStyle in screen.glsl, laid out by std140.
typedef struct gpu_screen_block {
    float background[4], floor_color[4], floor_place[4];
    float planes[2], blur[2];
    float pitch, clarity, roughness, ior;
    float scattering, glow, share, exposure;
    float foam_color[3];
    uint32_t tonemap;
    uint32_t layered, far_side, padding[2];
} gpu_screen_block;

// SiltLights in lights.glsl, likewise.
typedef struct gpu_lights_block {
    float to_shadow[4][4];
    float sun[3], ceiling;
    float ground[3], sun_distance;
    float smoke_depths[2], turn[2];
    float harmonics[9][4];
    float gain, padding[3];
} gpu_lights_block;

// An image of all directions, parted into a sun and the rest.
typedef struct gpu_environment {
    GLuint texture; // 0 if there is none
    float to_sun[3], sun[3];
    float harmonics[9][4];
} gpu_environment;

// What a picture has. Shaders are compiled for just those, so that the others cost nothing.
enum {
    GPU_SHADOWED = 1,
    GPU_VEILED = 2, // liquids cast shadows
    GPU_SMOKY = 4,  // and smoke does
    GPU_ENVIRONMENT = 8,
    GPU_BACKDROP = 16, // the environment is the background
    GPU_FILMED = 32,   // translucent things read the film
    GPU_CATCHES = 64,  // there is a shadow catcher
};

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
    gpu_camera eye, sun, coarse_sun, blooms[GPU_BLOOM_LEVELS];
    gpu_environment environment;
    uint32_t features;
    int supersample; // that the screens were compiled for

    gpu_image_state images[GPU_IMAGES];
    gpu_targets targets;
    const gpu_camera *camera; // that the targets are seen by
    GLuint framebuffer;
    bool attached; // it is bound, and has the targets

    gpu_pixel_programs screens[GPU_SCREENS];
    gpu_splat_buffers splats;
    gpu_screen_block uniforms;
    gpu_lights_block lights;
    gpu_block camera_block, style_block, lights_block;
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
const gpu_camera *gpu_targets_camera(const gpu_picture *picture, const gpu_targets *targets);

static inline bool gpu_is_depth(gpu_image image) {
    return image == GPU_IMAGE_DEPTH || image == GPU_IMAGE_DEPTH_BACK ||
           (image >= GPU_IMAGE_SHADOW && image <= GPU_IMAGE_SUN_BLANK);
}
