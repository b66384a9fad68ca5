#include "liquid.h"

#include "film.h"

// Across, down, and then more finely along the diagonals, which hides the streaks of the first two.
// In pitches.
static const float blurs[][2] = {{2.2F, 0},     {0, 2.2F}, {1.3F, 1.3F},
                                 {1.3F, -1.3F}, {0.6F, 0}, {0, 0.6F}};

static void draw_thickness(gpu_sprites *sprites, gpu_picture *picture, gpu_image depth) {
    sprites->uniforms.extinction = 0;
    sprites->uniforms.depth_unit = 1;
    gpu_picture_target(picture, (gpu_targets){{GPU_IMAGE_THICKNESS}, depth, GPU_ADD});
    gpu_clear_targets(picture);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_THICKNESS);
}

void gpu_liquid_find_surface(gpu_sprites *sprites, gpu_picture *picture, bool thickness) {
    gpu_screen_block *uniforms = &picture->uniforms;
    gpu_picture_target(picture,
                       (gpu_targets){{GPU_IMAGE_SURFACE}, GPU_IMAGE_DEPTH_BACK, GPU_NEAREST});
    gpu_clear_targets(picture);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_SURFACE);

    uniforms->pitch = gpu_pitch_of(sprites);
    for (size_t i = 0; i < SILT_COUNT(blurs); i++) {
        bool both = thickness && i >= 2; // the widest would blur droplets away
        uniforms->blur[0] = blurs[i][0] * uniforms->pitch;
        uniforms->blur[1] = blurs[i][1] * uniforms->pitch;
        gpu_screen_draw(picture, GPU_SCREEN_SMOOTH,
                        (gpu_targets){.colors = {GPU_IMAGE_SURFACE_BACK,
                                                 both ? GPU_IMAGE_THICKNESS_BACK : GPU_NO_IMAGE}},
                        GPU_INPUTS(GPU_IMAGE_SURFACE, both ? GPU_IMAGE_THICKNESS : GPU_NO_IMAGE));
        gpu_picture_swap(picture, GPU_IMAGE_SURFACE);
        if (both) {
            gpu_picture_swap(picture, GPU_IMAGE_THICKNESS);
        }
    }
}

void gpu_liquid_draw(gpu_sprites *sprites, gpu_picture *picture) {
    const silt_style *style = &sprites->style;
    gpu_screen_block *uniforms = &picture->uniforms;
    if (sprites->stats->count == 0) {
        return;
    }
    uniforms->glow = style->glow;
    if (picture->domain->dimensions == 2) {
        draw_thickness(sprites, picture, GPU_NO_IMAGE);
        gpu_picture_begin_flats(picture);
        gpu_screen_run(picture, GPU_SCREEN_METABALLS, GPU_INPUTS(GPU_IMAGE_THICKNESS));
        return;
    }
    draw_thickness(sprites, picture, GPU_IMAGE_DEPTH);
    gpu_liquid_find_surface(sprites, picture, true);
    uniforms->clarity = sprites->uniforms.clarity;
    uniforms->roughness = style->roughness;
    uniforms->ior = style->ior > 0 ? style->ior : silt_style_defaults().ior;
    uniforms->scattering = style->scattering;
    gpu_film_add(picture, GPU_SCREEN_LIQUID, GPU_IMAGE_SURFACE, GPU_IMAGE_THICKNESS);
}
