#include "sun_maps.h"

#include "gl/render/screens.h"
#include "liquid.h"

#include <math.h>

static const gpu_targets fronts = {{GPU_IMAGE_SUN_SURFACE}, GPU_IMAGE_SUN_DEPTH, GPU_NEAREST};
// Nothing hides any of it: this image of depths is left blank.
static const gpu_targets thicknesses = {{GPU_IMAGE_SUN_THICKNESS}, GPU_IMAGE_SUN_BLANK, GPU_ADD};

void gpu_veil_begin(gpu_picture *picture) {
    gpu_picture_target(picture, fronts);
    gpu_clear_targets(picture);
    gpu_picture_target(picture,
                       (gpu_targets){{GPU_IMAGE_SUN_THICKNESS}, GPU_IMAGE_SUN_BLANK, GPU_NEAREST});
    gpu_clear_targets(picture);
}

void gpu_veil_add(gpu_sprites *sprites, gpu_picture *picture) {
    // The opacity of many lengths of clarity in liquid.glsl, as it is at four pitches.
    float lengths = 4 * gpu_pitch_of(sprites) / sprites->uniforms.clarity;
    sprites->uniforms.extinction =
        sprites->style.scattering + fminf(lengths * lengths / (12 * 12 * 12), 1);
    sprites->uniforms.depth_unit = sprites->uniforms.clarity / picture->sun.distance;
    gpu_picture_target(picture, thicknesses);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_THICKNESS);
    gpu_picture_target(picture, fronts);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_SURFACE);
}

void gpu_veil_end(gpu_picture *picture, float pitch) {
    picture->uniforms.pitch = fmaxf(pitch, 1 / picture->coarse_sun.focal);
    for (int axis = 0; axis < 2; axis++) { // or the particles' own grain would make caustics
        picture->uniforms.blur[axis] = 2.5F * picture->uniforms.pitch;
        picture->uniforms.blur[1 - axis] = 0;
        gpu_screen_draw(picture, GPU_SCREEN_SMOOTH,
                        (gpu_targets){.colors = {GPU_IMAGE_SUN_SURFACE_BACK}},
                        GPU_INPUTS(GPU_IMAGE_SUN_SURFACE));
        gpu_picture_swap(picture, GPU_IMAGE_SUN_SURFACE);
    }
    gpu_screen_draw(picture, GPU_SCREEN_VEIL,
                    (gpu_targets){.colors = {GPU_IMAGE_VEIL, GPU_IMAGE_VEIL_PLACE}},
                    GPU_INPUTS(GPU_IMAGE_SUN_SURFACE, GPU_IMAGE_SUN_THICKNESS));
}

void gpu_smoke_begin(gpu_picture *picture, const double depths[2]) {
    bool any = depths[1] > depths[0];
    picture->lights.smoke_depths[0] = any ? (float)(depths[0] + depths[1]) / 2 : 0;
    picture->lights.smoke_depths[1] = any ? (float)(depths[1] - depths[0]) / 2 : 1;
    gpu_picture_target(picture, (gpu_targets){.colors = {GPU_IMAGE_SMOKE}, .compositing = GPU_ADD});
    gpu_clear_targets(picture);
}
