#include "film.h"

#include "base/srgb.h"

#include <math.h>

void gpu_film_begin(gpu_picture *picture) {
    picture->uniforms.layered = false;
}

// Every sampler needs an image, even where the shader does not come to read it.
static void merge(gpu_picture *picture, gpu_screen screen, gpu_image first, gpu_image second) {
    bool layered = gpu_film_has_layers(picture);
    gpu_screen_draw(picture, screen,
                    (gpu_targets){.colors = {GPU_IMAGE_FILM_LIGHT_BACK, GPU_IMAGE_FILM_OPTICAL_BACK,
                                             GPU_IMAGE_FILM_PLACE_BACK}},
                    GPU_INPUTS(first, second, layered ? GPU_IMAGE_FILM_PLACE : GPU_IMAGE_DEPTH,
                               layered ? GPU_IMAGE_FILM_LIGHT : GPU_IMAGE_LIGHT,
                               layered ? GPU_IMAGE_FILM_OPTICAL : GPU_IMAGE_LIGHT));
    gpu_picture_swap(picture, GPU_IMAGE_FILM_LIGHT);
    gpu_picture_swap(picture, GPU_IMAGE_FILM_OPTICAL);
    gpu_picture_swap(picture, GPU_IMAGE_FILM_PLACE);
}

void gpu_film_add(gpu_picture *picture, gpu_screen screen, gpu_image first, gpu_image second) {
    merge(picture, screen, first, second);
    picture->uniforms.layered = true;
}

void gpu_film_begin_glass(gpu_picture *picture) {
    gpu_picture_target(picture, (gpu_targets){{GPU_IMAGE_FILM_GLASS, GPU_IMAGE_THICKNESS},
                                              GPU_IMAGE_DEPTH_BACK,
                                              GPU_NEAREST});
    gpu_clear_targets(picture);
}

void gpu_film_add_glass(gpu_picture *picture, bool far_side) {
    picture->uniforms.far_side = far_side;
    gpu_film_add(picture, GPU_SCREEN_GLASS, GPU_IMAGE_FILM_GLASS, GPU_IMAGE_THICKNESS);
}

void gpu_film_end(gpu_picture *picture) {
    if (!gpu_film_has_layers(picture)) {
        merge(picture, GPU_SCREEN_EMPTY_FILM, GPU_NO_IMAGE, GPU_NO_IMAGE);
    }
}

void gpu_film_lay(gpu_picture *picture) {
    gpu_screen_draw(picture, GPU_SCREEN_REFRACTION, (gpu_targets){.colors = {GPU_IMAGE_LIGHT_BACK}},
                    GPU_INPUTS(GPU_IMAGE_LIGHT, GPU_IMAGE_FILM_PLACE, GPU_IMAGE_FILM_LIGHT,
                               GPU_IMAGE_FILM_OPTICAL));
    gpu_picture_swap(picture, GPU_IMAGE_LIGHT);
}

void gpu_film_write_depths(gpu_picture *picture) {
    gpu_picture_begin_depths(picture);
    gpu_screen_run(picture, GPU_SCREEN_REFRACTION, GPU_INPUTS(GPU_NO_IMAGE, GPU_IMAGE_FILM_PLACE));
}

void gpu_foam_draw(gpu_sprites *sprites, gpu_picture *picture, float pitch) {
    if (sprites->stats->count == 0) {
        return;
    }
    sprites->uniforms.pitch = fmaxf(pitch, 2 * (float)sprites->stats->max_radius);
    gpu_picture_target(picture,
                       (gpu_targets){.colors = {GPU_IMAGE_THICKNESS}, .compositing = GPU_ADD});
    gpu_clear_targets(picture);
    gpu_sprites_draw(sprites, picture, GPU_LAYER_FOAM);

    picture->uniforms.glow = sprites->style.glow;
    for (int channel = 0; channel < 3; channel++) {
        picture->uniforms.foam_color[channel] = srgb_to_linear(sprites->uniforms.stops[0][channel]);
    }
    gpu_screen_draw(picture, GPU_SCREEN_FOAM,
                    (gpu_targets){.colors = {GPU_IMAGE_LIGHT}, .compositing = GPU_OVER},
                    GPU_INPUTS(GPU_IMAGE_THICKNESS, GPU_IMAGE_FILM_OPTICAL));
}
