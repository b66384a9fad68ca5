#include "screens.h"

#include "palette.h"

#include <math.h>

#include "shaders/render/floor.glsl.h"
#include "shaders/render/lighting.glsl.h"
#include "shaders/render/liquid.glsl.h"
#include "shaders/render/liquid_smooth.glsl.h"
#include "shaders/render/resolve.glsl.h"
#include "shaders/render/screen.glsl.h"

static const struct {
    const char *name;
    const silt_source *source;
} screens[] = {
    [GPU_SCREEN_FLOOR] = {"draw floor", &floor_glsl},
    [GPU_SCREEN_LIGHTING] = {"draw lighting", &lighting_glsl},
    [GPU_SCREEN_SMOOTH] = {"draw smoothing", &liquid_smooth_glsl},
    [GPU_SCREEN_LIQUID] = {"draw liquid", &liquid_glsl},
    [GPU_SCREEN_RESOLVE] = {"draw output", &resolve_glsl},
};

static void declare_screen(text *shader, const void *user) {
    const silt_view *view = user;
    text_add(shader, "#define SILT_SUPERSAMPLE %d\n", view->supersample);
    gpu_include(shader, &screen_glsl);
}

void gpu_screen_run(gpu_picture *picture, gpu_screen screen,
                    const gpu_image inputs[GPU_PIXEL_INPUTS]) {
    gpu_pixel_pass pass = {.name = screens[screen].name,
                           .programs = &picture->screens[screen],
                           .source = screens[screen].source,
                           .declare = declare_screen,
                           .user = &picture->view};
    memcpy(pass.inputs, inputs, sizeof pass.inputs);
    gpu_block_bind(picture->gpu, &picture->style_block, GPU_BLOCK_STYLE, &picture->uniforms,
                   sizeof picture->uniforms);
    gpu_pixel_pass_run(picture, &pass);
}

static gpu_screen_block block_for(const silt_view *view, const silt_world_desc *world) {
    gpu_screen_block uniforms = {.background[3] = view->transparent ? 0 : 1,
                                 .planes = {view->overlay ? view->near_plane : 0, view->far_plane}};
    for (int channel = 0; channel < 3; channel++) {
        uniforms.background[channel] = gpu_linear(view->background[channel]);
        uniforms.floor_color[channel] = gpu_linear(view->floor_color[channel]);
    }
    for (int axis = 0; axis < 3; axis++) {
        uniforms.floor_place[axis] =
            axis == 1 ? world->min[1] : (world->min[axis] + world->max[axis]) / 2;
    }
    uniforms.floor_place[3] =
        hypotf(world->max[0] - world->min[0], world->max[2] - world->min[2]) / 2;
    return uniforms;
}

void gpu_picture_begin(gpu_picture *picture, const silt_view *view, gpu_output output) {
    if (view->supersample != picture->view.supersample) { // the one pass that uses it
        gpu_pixel_programs_free(picture->gpu, &picture->screens[GPU_SCREEN_RESOLVE]);
    }
    picture->output = output;
    picture->uniforms = block_for(view, picture->domain);
    gpu_picture_set_view(picture, view);
}

void gpu_picture_begin_shadows(gpu_picture *picture) {
    picture->uniforms.sun_distance = picture->sun.distance;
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
    gpu_picture_target(picture, (gpu_targets){.colors = {GPU_IMAGE_LIGHT}});
    gpu_screen_run(
        picture, GPU_SCREEN_LIGHTING,
        GPU_INPUTS(GPU_IMAGE_ALBEDO, GPU_IMAGE_NORMAL, GPU_IMAGE_DEPTH, GPU_IMAGE_SHADOW));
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
    gpu_picture_target(picture, (gpu_targets){{GPU_IMAGE_OUTPUT},
                                              with_depth ? GPU_IMAGE_OUTPUT : GPU_NO_IMAGE,
                                              overlay ? GPU_OVER : GPU_REPLACE});
    gpu_screen_run(picture, GPU_SCREEN_RESOLVE,
                   GPU_INPUTS(GPU_IMAGE_LIGHT, with_depth ? GPU_IMAGE_DEPTH : GPU_NO_IMAGE));
    gpu->gl.Disable(GL_DEPTH_TEST);
    gpu->gl.Disable(GL_BLEND);
    gpu->gl.DepthMask(GL_TRUE);
    if (!gpu_ok(gpu)) {
        gpu_picture_free_images(picture); // some may have no memory
    }
}
