// Drawing a world straight from GPU state, into any framebuffer or into host memory.
// Colours are sRGB, from 0 to 1.
#ifndef SILT_RENDER_H
#define SILT_RENDER_H

#include "mesh.h"
#include "world.h"

// With the first two, a solver's drawn elements take the place of their particles.
typedef enum silt_draw {
    SILT_DRAW_QUADS,
    SILT_DRAW_POINTS,
    SILT_DRAW_SURFACE,   // as a liquid
    SILT_DRAW_PARTICLES, // as quads, with no elements
    SILT_DRAW_FOAM,      // as white water: lit on a liquid's surface, and dimmed beneath it
} silt_draw;

typedef enum silt_colormap {
    SILT_COLORMAP_VIRIDIS,
    SILT_COLORMAP_PLASMA,
    SILT_COLORMAP_INFERNO,
    SILT_COLORMAP_MAGMA,
} silt_colormap;

typedef enum silt_blend {
    SILT_BLEND_NORMAL,
    SILT_BLEND_ADDITIVE, // unshaded light, which hides nothing
} silt_blend;

#define SILT_MAX_STOPS 16
#define SILT_MAX_TEXTURE 1024 // pixels a side
#define SILT_MAX_INSTANCE_TRIANGLES 10000

// Evenly spaced stops, with straight lines between them. With a count of 0, it is not used.
typedef struct silt_gradient {
    uint32_t count;
    float colors[SILT_MAX_STOPS][3];
} silt_gradient;

typedef struct silt_curve {
    uint32_t count;
    float values[SILT_MAX_STOPS];
} silt_curve;

typedef struct silt_style {
    uint32_t size;
    silt_draw draw;
    const char *color_by; // a quantity to colour by, or NULL; copied
    float color[3];       // without one
    silt_colormap colormap;
    silt_gradient gradient; // in place of the colour map
    float range[2];         // the values at the map's ends; if equal, fitted to each frame

    silt_blend blend;
    float opacity;
    float stretch; // each is a streak as long as it travels in this many seconds

    float link_color[3]; // where the solver has links

    // Of a surface in 3D: the depth at which it takes its colour; 0 for an eighth of the domain.
    float clarity;

    // NULL, or an image to draw each as, times its colour: RGBA bytes, top row first; copied. If
    // the solver draws a surface, the image goes on that instead.
    const uint8_t *texture;
    int texture_width, texture_height;

    // From birth to death. A particle with no lifetime stays at the first stop.
    silt_gradient color_over_life; // in place of any other colour
    silt_curve size_over_life;     // times its radius, as drawn
    silt_curve opacity_over_life;  // times `opacity`

    // NULL, or a mesh to draw each as, shrunk to fit its sphere. In 2D, a polygon. It takes the
    // texture, and the group keeps it alive.
    silt_mesh *mesh;
    float tumble; // degrees a second, but never faster than the particle would roll

    float trail; // each leaves a ribbon, along its path of this many seconds

    // The texture as a grid of frames, row by row from the top left, that play over a life.
    uint32_t flipbook_columns, flipbook_rows; // 0 counts as 1
    uint32_t flipbook_frames;                 // 0 for all
    float flipbook_fps;                       // if not 0, they repeat at this rate instead

    // Of a surface in 3D.
    float roughness;  // from 0 for a mirror to 1
    float ior;        // its index of refraction, from 1 to 100; 0 for water's
    float scattering; // how cloudy it is: the optical depth of one `clarity`

    float glow; // it gives off this many times its colour, as a liquid or a translucent particle

    // In 3D. Either makes the particles translucent.
    float soft; // each fades over this many diameters in front of what is opaque
    bool lit;   // as smoke is: it takes shadows, and casts them on itself and on the rest
} silt_style;

static inline silt_style silt_style_defaults(void) {
    silt_style style;
    memset(&style, 0, sizeof style);
    style.size = sizeof style;
    style.color[0] = 0.93F;
    style.color[1] = 0.76F;
    style.color[2] = 0.48F;
    style.link_color[0] = 0.36F;
    style.link_color[1] = 0.26F;
    style.link_color[2] = 0.19F;
    style.opacity = 1;
    style.tumble = 360;
    style.ior = 1.333F;
    return style;
}

// How light that is brighter than white is brought into range.
typedef enum silt_tonemap {
    SILT_TONEMAP_NONE, // it is cut off
    SILT_TONEMAP_FILMIC,
    SILT_TONEMAP_REINHARD,
} silt_tonemap;

#define SILT_MAX_SHUTTER_SAMPLES 256
#define SILT_DEFAULT_FPS 60

// A 3D world is seen from `position`. A 2D world is seen flat.
typedef struct silt_view {
    uint32_t size;
    int width, height; // pixels
    int supersample;   // 1 to 4: each pixel is the mean of this many, squared
    float background[3];
    bool transparent; // leave the background out, and give straight alpha

    bool fit; // frame the domain, in place of `position`, `target`, `up` and `span`
    bool orthographic;
    float position[3];
    float target[3]; // the middle of the picture
    float up[3];     // in 3D: which way the top of the picture is
    float fov;       // in perspective: vertical, in degrees
    float span;      // otherwise: metres from the bottom of the picture to the top

    // In 3D.
    float light[3]; // towards the sun
    bool shadows;   // and ambient occlusion
    bool floor;     // at the bottom of the domain
    float floor_color[3];

    // Lay the picture over what the framebuffer holds. In 3D it is tested against the depth buffer,
    // and writes to it, as an OpenGL projection with these planes would; `fit` must be off.
    bool overlay;
    float near_plane, far_plane;

    float exposure; // in stops: each doubles the light
    silt_tonemap tonemap;
    float bloom; // how much of what is bright or glows spreads round it

    // Motion blur. The shutter is open for this share of a frame, centred on the world's time.
    float shutter;
    int shutter_samples; // the most pictures that are averaged; 0 for 32
    float fps; // the frame that `shutter` and motion vectors are of; 0 for SILT_DEFAULT_FPS
    // How the camera is moving, for those two: each in its own unit, a second.
    float position_rate[3], target_rate[3], fov_rate, span_rate;

    // Of the world's environment, if it has one.
    float environment_exposure; // in stops
    float environment_rotation; // in degrees about y
    bool hide_environment;      // it lights the picture, but `background` is behind

    bool floor_catches_shadows; // as a collider's `shadow_catcher`
} silt_view;

static inline silt_view silt_view_defaults(void) {
    silt_view view;
    memset(&view, 0, sizeof view);
    view.size = sizeof view;
    view.width = 1280;
    view.height = 720;
    view.supersample = 1;
    view.background[0] = 0.05F;
    view.background[1] = 0.055F;
    view.background[2] = 0.075F;
    view.fit = view.shadows = true;
    view.position[2] = view.up[1] = view.span = 1;
    view.fov = 35;
    view.light[0] = -0.4F;
    view.light[1] = 0.8F;
    view.light[2] = 0.5F;
    view.floor_color[0] = view.floor_color[1] = 0.5F;
    view.floor_color[2] = 0.52F;
    view.near_plane = 0.1F;
    view.far_plane = 100;
    return view;
}

SILT_API bool silt_group_set_style(silt_group *group, const silt_style *style, silt_error *error);
// Owned by the group until its style is set. To change one member, copy this and set it.
SILT_API const silt_style *silt_group_get_style(const silt_group *group);
// The colours in use, and the values at their ends: 0 unless it is coloured by a quantity.
SILT_API bool silt_group_get_legend(silt_group *group, silt_gradient *colors, float range[2],
                                    silt_error *error);

// Turns `fit` off, and sets the position, target and span that it stood for.
SILT_API bool silt_view_fit(silt_view *view, const silt_world *world, silt_error *error);
SILT_API bool silt_view_check(const silt_view *view, int dimensions, silt_error *error);
// Draws into a GL framebuffer, from its corner. It writes sRGB itself, so the framebuffer must not.
SILT_API bool silt_world_draw(silt_world *world, const silt_view *view, unsigned framebuffer,
                              silt_error *error);

// Lights a 3D world by an image of all directions, in place of `light`: linear RGB, top row first,
// with +y along its top and -z in its middle. It is copied. NULL takes it away.
SILT_API bool silt_world_set_environment(silt_world *world, const float *pixels, int width,
                                         int height, silt_error *error);

#define SILT_MAX_ENVIRONMENT 16384 // pixels a side

// What a compositor needs of a picture. Each array is NULL if it is not wanted, and otherwise has
// room for the view's pixels, top row first. All but `color` are of the nearest surface at the
// middle of a pixel, and are 0 where there is none.
typedef struct silt_layers {
    uint32_t size;
    float *color;  // RGBA: linear and premultiplied, with exposure and bloom but no tone map
    float *depth;  // in metres along the camera's axis; 0 in 2D
    float *normal; // XYZ, in the world
    float *motion; // XY: the pixels that it moves in a frame, to the right and upwards
    uint32_t *id;  // a particle's id plus 1
    // A group's index plus 1. The colliders follow the groups, in order, and then the floor.
    uint32_t *object;
} silt_layers;

// Draws a picture into host memory, and waits for it. The view cannot be an overlay.
SILT_API bool silt_world_draw_layers(silt_world *world, const silt_view *view,
                                     const silt_layers *layers, silt_error *error);

// An offscreen framebuffer whose pictures are read back while the GPU goes on working.
typedef struct silt_canvas silt_canvas;

#define SILT_CANVAS_DEPTH 2 // how many pictures may wait to be taken

SILT_API silt_canvas *silt_canvas_create(silt_device *device, int width, int height,
                                         silt_error *error);
SILT_API void silt_canvas_destroy(silt_canvas *canvas);
// Draws a picture and starts to read it back. The view must have the canvas's size.
SILT_API bool silt_canvas_draw(silt_canvas *canvas, silt_world *world, const silt_view *view,
                               silt_error *error);
// Waits for the oldest picture, and copies it as width * height RGBA bytes, top row first.
SILT_API bool silt_canvas_take(silt_canvas *canvas, uint8_t *pixels, silt_error *error);

#endif
