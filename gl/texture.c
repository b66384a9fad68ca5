#include "sprites.h"

#include <math.h>
#include <stdlib.h>

// Filtering is right only for colours that are linear and premultiplied.
void gpu_sprites_load_texture(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style) {
    const GladGLContext *gl = &gpu->gl;
    gl->DeleteTextures(1, &sprites->texture);
    sprites->texture = 0;
    size_t count =
        style->texture ? (size_t)style->texture_width * (size_t)style->texture_height * 4 : 0;
    float *texels = count ? gpu_alloc(gpu, count, sizeof *texels) : NULL;
    if (!texels) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        float value = (float)style->texture[i] / 255;
        float linear = value < 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
        texels[i] = i % 4 == 3 ? value : linear * (float)style->texture[i | 3] / 255;
    }
    gl->GenTextures(1, &sprites->texture);
    gl->BindTexture(GL_TEXTURE_2D, sprites->texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, style->texture_width, style->texture_height, 0,
                   GL_RGBA, GL_FLOAT, texels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(texels);
}
