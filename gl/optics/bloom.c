#include "bloom.h"

#include "gl/render/screens.h"

// Each level adds the same amount of light, spread twice as far as the one before. So the glow
// falls with about the square of the distance, as it does in a lens. The widest is a fixed share of
// the picture.
void gpu_bloom_add(gpu_picture *picture) {
    int levels = 1;
    while (levels < GPU_BLOOM_LEVELS && picture->blooms[levels].height >= 12) {
        levels++;
    }
    for (int level = 0; level < levels; level++) {
        gpu_image image = (gpu_image)(GPU_IMAGE_BLOOM + level);
        gpu_screen_draw(picture, level ? GPU_SCREEN_HALVE : GPU_SCREEN_BRIGHT,
                        (gpu_targets){.colors = {image}},
                        GPU_INPUTS(level ? image - 1 : GPU_IMAGE_LIGHT));
    }
    for (int level = levels - 1; level >= 0; level--) {
        gpu_image image = (gpu_image)(GPU_IMAGE_BLOOM + level);
        picture->uniforms.share = level ? 1 : picture->view.bloom / (float)levels;
        gpu_screen_draw(
            picture, GPU_SCREEN_SPREAD,
            (gpu_targets){.colors = {level ? image - 1 : GPU_IMAGE_LIGHT}, .compositing = GPU_ADD},
            GPU_INPUTS(image));
    }
}
