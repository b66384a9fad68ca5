#include "liquid.h"

#include "screens.h"

// Across, down, and then more finely along the diagonals, which hides the streaks of the first two.
// In pitches.
static const float blurs[][2] = {{3.5F, 0},     {0, 3.5F}, {1.6F, 1.6F},
                                 {1.6F, -1.6F}, {0.7F, 0}, {0, 0.7F}};

static void draw_thickness(gpu_sprites *sprites, gpu_picture *picture, gpu_image depth) {
    gpu_picture_target(picture, (gpu_targets){{GPU_IMAGE_THICKNESS}, depth, GPU_ADD});
    gpu_clear_targets(picture);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_THICKNESS);
}

void gpu_liquid_draw(gpu_sprites *sprites, gpu_picture *picture) {
    gpu_screen_block *uniforms = &picture->uniforms;
    if (sprites->stats->count == 0) {
        return;
    }
    if (picture->domain->dimensions == 2) {
        draw_thickness(sprites, picture, GPU_NO_IMAGE);
        gpu_picture_begin_flats(picture);
        gpu_screen_run(picture, GPU_SCREEN_LIQUID, GPU_INPUTS(GPU_NO_IMAGE, GPU_IMAGE_THICKNESS));
        return;
    }
    draw_thickness(sprites, picture, GPU_IMAGE_DEPTH);
    gpu_picture_target(picture,
                       (gpu_targets){{GPU_IMAGE_SURFACE}, GPU_IMAGE_DEPTH_BACK, GPU_NEAREST});
    gpu_clear_targets(picture);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_SURFACE);

    uniforms->pitch = 2 * (float)sprites->stats->max_radius;
    uniforms->clarity = sprites->uniforms.clarity;
    for (size_t i = 0; i < SILT_COUNT(blurs); i++) {
        uniforms->blur[0] = blurs[i][0] * uniforms->pitch;
        uniforms->blur[1] = blurs[i][1] * uniforms->pitch;
        gpu_picture_target(
            picture, (gpu_targets){.colors = {GPU_IMAGE_SURFACE_BACK, GPU_IMAGE_THICKNESS_BACK}});
        gpu_screen_run(picture, GPU_SCREEN_SMOOTH,
                       GPU_INPUTS(GPU_IMAGE_SURFACE, GPU_IMAGE_THICKNESS));
        gpu_picture_swap(picture, GPU_IMAGE_SURFACE);
        if (i >= 2) { // the widest would blur droplets away
            gpu_picture_swap(picture, GPU_IMAGE_THICKNESS);
        }
    }
    gpu_picture_target(picture,
                       (gpu_targets){{GPU_IMAGE_LIGHT_BACK}, GPU_IMAGE_DEPTH_BACK, GPU_REPLACE});
    gpu_screen_run(
        picture, GPU_SCREEN_LIQUID,
        GPU_INPUTS(GPU_IMAGE_SURFACE, GPU_IMAGE_THICKNESS, GPU_IMAGE_LIGHT, GPU_IMAGE_DEPTH));
    gpu_picture_swap(picture, GPU_IMAGE_LIGHT);
    gpu_picture_swap(picture, GPU_IMAGE_DEPTH);
}
