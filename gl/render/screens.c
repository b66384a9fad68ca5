#include "screens.h"

#include "base/srgb.h"

#include <math.h>

#include "shaders/light/bloom.glsl.h"
#include "shaders/light/lighting.glsl.h"
#include "shaders/light/resolve.glsl.h"
#include "shaders/light/running_mean.glsl.h"
#include "shaders/liquid/film.glsl.h"
#include "shaders/liquid/glass.glsl.h"
#include "shaders/liquid/liquid.glsl.h"
#include "shaders/liquid/liquid_smooth.glsl.h"
#include "shaders/liquid/metaballs.glsl.h"
#include "shaders/liquid/refraction.glsl.h"
#include "shaders/liquid/veil.glsl.h"
#include "shaders/liquid/white_water.glsl.h"
#include "shaders/render/floor.glsl.h"
#include "shaders/render/screen.glsl.h"

// What a screen needs beside screen.glsl. Each includes those before it.
typedef enum screen_needs { PLAIN, LIGHTS, FILM } screen_needs;

static const struct {
    const char *name;
    const silt_source *source;
    screen_needs needs;
    const char *variant;
} screens[] = {
    [GPU_SCREEN_FLOOR] = {"draw floor", &floor_glsl, PLAIN, NULL},
    [GPU_SCREEN_FLOOR_DATA] = {"draw floor", &floor_glsl, PLAIN, "DATA"},
    [GPU_SCREEN_LIGHTING] = {"draw lighting", &lighting_glsl, LIGHTS, NULL},
    [GPU_SCREEN_METABALLS] = {"draw liquid", &metaballs_glsl, PLAIN, NULL},
    [GPU_SCREEN_SMOOTH] = {"draw smoothing", &liquid_smooth_glsl, PLAIN, NULL},
    [GPU_SCREEN_LIQUID] = {"draw liquid", &liquid_glsl, FILM, NULL},
    [GPU_SCREEN_LIQUID_DATA] = {"draw liquid", &liquid_glsl, PLAIN, "SURVEY"},
    [GPU_SCREEN_GLASS] = {"draw glass", &glass_glsl, FILM, NULL},
    [GPU_SCREEN_EMPTY_FILM] = {"clear film", &film_glsl, LIGHTS, "EMPTY"},
    [GPU_SCREEN_REFRACTION] = {"draw refraction", &refraction_glsl, PLAIN, NULL},
    [GPU_SCREEN_FOAM] = {"draw foam", &white_water_glsl, LIGHTS, NULL},
    [GPU_SCREEN_VEIL] = {"draw liquids' shadows", &veil_glsl, PLAIN, NULL},
    [GPU_SCREEN_MEAN] = {"draw motion blur", &running_mean_glsl, PLAIN, NULL},
    [GPU_SCREEN_BRIGHT] = {"draw bloom", &bloom_glsl, PLAIN, "BRIGHT"},
    [GPU_SCREEN_HALVE] = {"draw bloom", &bloom_glsl, PLAIN, NULL},
    [GPU_SCREEN_SPREAD] = {"draw bloom", &bloom_glsl, PLAIN, "SPREAD"},
    [GPU_SCREEN_RESOLVE] = {"draw output", &resolve_glsl, PLAIN, NULL},
    [GPU_SCREEN_RESOLVE_GRADED] = {"draw output", &resolve_glsl, PLAIN, "GRADED"},
    [GPU_SCREEN_RESOLVE_LINEAR] = {"draw output", &resolve_glsl, PLAIN, "LINEAR"},
};

typedef struct screen_choice {
    gpu_screen screen;
    int supersample;
} screen_choice;

static void declare_screen(text *shader, const void *user) {
    const screen_choice *choice = user;
    if (choice->screen >= GPU_SCREEN_RESOLVE) {
        text_add(shader, "#define SILT_SUPERSAMPLE %d\n", choice->supersample);
    }
    gpu_include(shader, &screen_glsl);
    if (screens[choice->screen].needs == FILM) {
        gpu_include(shader, &film_glsl);
    }
}

void gpu_screen_run(gpu_picture *picture, gpu_screen screen,
                    const gpu_image inputs[GPU_PIXEL_INPUTS]) {
    gpu_pixel_pass pass = {.name = screens[screen].name,
                           .programs = &picture->screens[screen],
                           .source = screens[screen].source,
                           .declare = declare_screen,
                           .user = &(screen_choice){screen, picture->supersample},
                           .variant = screens[screen].variant,
                           .lit = screens[screen].needs >= LIGHTS};
    memcpy(pass.inputs, inputs, sizeof pass.inputs);
    gpu_block_bind(picture->gpu, &picture->style_block, GPU_BLOCK_STYLE, &picture->uniforms,
                   sizeof picture->uniforms);
    gpu_pixel_pass_run(picture, &pass);
}

void gpu_screen_draw(gpu_picture *picture, gpu_screen screen, gpu_targets targets,
                     const gpu_image inputs[GPU_PIXEL_INPUTS]) {
    gpu_picture_target(picture, targets);
    gpu_screen_run(picture, screen, inputs);
}

static gpu_screen_block block_for(const silt_view *view, const silt_world_desc *world) {
    gpu_screen_block uniforms = {.background[3] = view->transparent || view->overlay ? 0 : 1,
                                 .floor_color[3] = view->floor_catches_shadows ? GPU_CATCHER : 0,
                                 .exposure = exp2f(view->exposure),
                                 .tonemap = view->tonemap,
                                 .planes = {view->overlay ? view->near_plane : 0, view->far_plane}};
    for (int channel = 0; channel < 3; channel++) {
        uniforms.background[channel] = srgb_to_linear(view->background[channel]);
        uniforms.floor_color[channel] = srgb_to_linear(view->floor_color[channel]);
    }
    for (int axis = 0; axis < 3; axis++) {
        uniforms.floor_place[axis] =
            axis == 1 ? world->min[1] : (world->min[axis] + world->max[axis]) / 2;
    }
    uniforms.floor_place[3] =
        hypotf(world->max[0] - world->min[0], world->max[2] - world->min[2]) / 2;
    return uniforms;
}

void gpu_picture_begin(gpu_picture *picture, const silt_view *view, uint32_t features,
                       gpu_output output) {
    for (size_t screen = 0; screen < GPU_SCREENS; screen++) {
        if (screen >= GPU_SCREEN_RESOLVE
                ? view->supersample != picture->supersample
                : screens[screen].needs >= LIGHTS && features != picture->features) {
            gpu_pixel_programs_free(picture->gpu, &picture->screens[screen]);
        }
    }
    picture->supersample = view->supersample;
    picture->features = features;
    picture->output = output;
    picture->uniforms = block_for(view, picture->domain);
    silt_view lit = *view;
    gpu_lights_set(picture, &lit);
    gpu_picture_set_view(picture, &lit);
}

void gpu_picture_begin_shadows(gpu_picture *picture) {
    gpu_picture_target(picture,
                       (gpu_targets){.depth = GPU_IMAGE_SHADOW, .compositing = GPU_NEAREST});
    gpu_clear_targets(picture);
}

void gpu_picture_begin_opaque(gpu_picture *picture) {
    gpu_picture_target(
        picture, (gpu_targets){{GPU_IMAGE_ALBEDO, GPU_IMAGE_NORMAL}, GPU_IMAGE_DEPTH, GPU_NEAREST});
    gpu_clear_targets(picture);
}

void gpu_picture_light(gpu_picture *picture) {
    if (picture->view.floor) {
        gpu_screen_run(picture, GPU_SCREEN_FLOOR, GPU_INPUTS(GPU_NO_IMAGE));
    }
    gpu_screen_draw(picture, GPU_SCREEN_LIGHTING, (gpu_targets){.colors = {GPU_IMAGE_LIGHT}},
                    GPU_INPUTS(GPU_IMAGE_ALBEDO, GPU_IMAGE_NORMAL, GPU_IMAGE_DEPTH));
}

void gpu_picture_begin_flats(gpu_picture *picture) {
    gpu_image depth = picture->domain->dimensions == 3 ? GPU_IMAGE_DEPTH : GPU_NO_IMAGE;
    gpu_picture_target(picture, (gpu_targets){{GPU_IMAGE_LIGHT}, depth, GPU_OVER});
}

void gpu_picture_begin_holdouts(gpu_picture *picture) {
    gpu_picture_target(picture,
                       (gpu_targets){.colors = {GPU_IMAGE_LIGHT}, .compositing = GPU_ERASE});
}

void gpu_picture_begin_depths(gpu_picture *picture) {
    gpu_picture_target(picture,
                       (gpu_targets){.depth = GPU_IMAGE_DEPTH, .compositing = GPU_NEAREST});
}

void gpu_picture_end(gpu_picture *picture) {
    gpu_context *gpu = picture->gpu;
    bool overlay = picture->view.overlay;
    bool with_depth = overlay && picture->domain->dimensions == 3;
    bool linear = picture->output.linear;
    bool graded = picture->view.exposure != 0 || picture->view.tonemap;
    gpu_screen_draw(picture,
                    linear   ? GPU_SCREEN_RESOLVE_LINEAR
                    : graded ? GPU_SCREEN_RESOLVE_GRADED
                             : GPU_SCREEN_RESOLVE,
                    (gpu_targets){{linear ? GPU_IMAGE_EXACT : GPU_IMAGE_OUTPUT},
                                  with_depth ? GPU_IMAGE_OUTPUT : GPU_NO_IMAGE,
                                  overlay ? GPU_OVER : GPU_REPLACE},
                    GPU_INPUTS(GPU_IMAGE_LIGHT, with_depth ? GPU_IMAGE_DEPTH : GPU_NO_IMAGE));
    gpu_after_draw(gpu);
    gpu->gl.Disable(GL_DEPTH_TEST);
    gpu->gl.Disable(GL_BLEND);
    gpu->gl.DepthMask(GL_TRUE);
    if (!gpu_ok(gpu)) {
        gpu_picture_free_images(picture); // some may have no memory
    }
}
