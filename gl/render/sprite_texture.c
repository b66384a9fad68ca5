// The image that a group's sprites are drawn as.
#include "sprites.h"

#include <math.h>
#include <stdlib.h>

// Filtering is right only for colours that are linear and premultiplied.
static GLuint upload(gpu_context *gpu, const silt_style *style) {
    const GladGLContext *gl = &gpu->gl;
    size_t count = (size_t)style->texture_width * (size_t)style->texture_height * 4;
    float *texels = allocate(gpu->errors, count, sizeof *texels);
    if (!texels) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        float value = (float)style->texture[i] / 255;
        float linear = value < 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
        texels[i] = i % 4 == 3 ? value : linear * (float)style->texture[i | 3] / 255;
    }
    GLuint texture = 0;
    gl->GenTextures(1, &texture);
    gl->BindTexture(GL_TEXTURE_2D, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, style->texture_width, style->texture_height, 0,
                   GL_RGBA, GL_FLOAT, texels);
    gl->GenerateMipmap(GL_TEXTURE_2D);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    free(texels);
    return texture;
}

// After a failure, the old one stays.
bool gpu_sprites_load_texture(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style) {
    GLuint texture = style->texture ? upload(gpu, style) : 0;
    bool loaded = gpu_poll(gpu);
    gpu->gl.DeleteTextures(1, loaded ? &sprites->texture : &texture);
    sprites->texture = loaded ? texture : sprites->texture;
    return loaded;
}
