#include "lights.h"

#include "base/srgb.h"

#include <math.h>

#include "shaders/light/lights.glsl.h"

// Their units lie between those of the few arrays that a lit shader reads and those of its inputs.
enum { FIRST_UNIT = 6 };

static const struct {
    const char *sampler;
    uint32_t feature;
    gpu_image image;
} maps[] = {{"silt_shadows", GPU_SHADOWED, GPU_IMAGE_SHADOW},
            {"silt_veil", GPU_VEILED, GPU_IMAGE_VEIL},
            {"silt_veil_place", GPU_VEILED, GPU_IMAGE_VEIL_PLACE},
            {"silt_smoke", GPU_SMOKY, GPU_IMAGE_SMOKE},
            {"silt_environment", GPU_ENVIRONMENT, GPU_NO_IMAGE}};

static void set_environment(gpu_picture *picture, silt_view *view) {
    const gpu_environment *environment = &picture->environment;
    gpu_lights_block *lights = &picture->lights;
    float angle = view->environment_rotation * (float)M_PI / 180;
    const float *way = environment->to_sun;
    lights->gain = exp2f(view->environment_exposure);
    lights->turn[0] = cosf(angle);
    lights->turn[1] = sinf(angle);
    view->light[0] = lights->turn[0] * way[0] + lights->turn[1] * way[2];
    view->light[1] = way[1];
    view->light[2] = lights->turn[0] * way[2] - lights->turn[1] * way[0];
    memcpy(lights->harmonics, environment->harmonics, sizeof lights->harmonics);
    for (int channel = 0; channel < 3; channel++) {
        lights->sun[channel] = lights->gain * environment->sun[channel];
    }
}

void gpu_lights_set(gpu_picture *picture, silt_view *view) {
    bool bright = view->exposure != 0 || view->tonemap || view->bloom > 0 ||
                  picture->output.linear || (picture->features & GPU_ENVIRONMENT);
    picture->lights = (gpu_lights_block){.sun = {0.7F, 0.7F, 0.7F}, .ceiling = bright ? 6e4F : 1};
    for (int channel = 0; channel < 3; channel++) {
        picture->lights.ground[channel] =
            view->floor ? 0.6F * srgb_to_linear(view->floor_color[channel]) : 0.11F;
    }
    if (picture->features & GPU_ENVIRONMENT) {
        set_environment(picture, view);
    }
}

void gpu_environment_set(gpu_picture *picture, gpu_environment environment,
                         const float (*texels)[4], int width, int height) {
    const GladGLContext *gl = &picture->gpu->gl;
    if (texels) {
        gl->GenTextures(1, &environment.texture);
        gl->BindTexture(GL_TEXTURE_2D, environment.texture);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, width, height, 0, GL_RGBA, GL_FLOAT, texels);
        gl->GenerateMipmap(GL_TEXTURE_2D);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    bool loaded = gpu_poll(picture->gpu);
    gl->DeleteTextures(1, loaded ? &picture->environment.texture : &environment.texture);
    picture->environment = loaded ? environment : picture->environment;
}

void gpu_declare_features(const gpu_picture *picture, text *shader) {
    static const char *const names[] = {"SHADOWED", "VEILED", "SMOKY",  "ENVIRONMENT",
                                        "BACKDROP", "FILMED", "CATCHES"};
    for (size_t bit = 0; bit < SILT_COUNT(names); bit++) {
        if (picture->features >> bit & 1) {
            text_add(shader, "#define SILT_%s\n", names[bit]);
        }
    }
    text_add(shader, "%s", gpu_computes_pixels(picture->gpu) ? "#define SILT_GATHERS\n" : "");
}

void gpu_declare_lights(text *shader) {
    gpu_include(shader, &lights_glsl);
}

void gpu_assign_lights(const gpu_context *gpu, GLuint program) {
    for (GLint i = 0; i < (GLint)SILT_COUNT(maps); i++) {
        gpu->gl.Uniform1i(gpu->gl.GetUniformLocation(program, maps[i].sampler), FIRST_UNIT + i);
    }
}

void gpu_bind_lights(gpu_picture *picture) {
    const GladGLContext *gl = &picture->gpu->gl;
    gpu_block_bind(picture->gpu, &picture->lights_block, GPU_BLOCK_LIGHTS, &picture->lights,
                   sizeof picture->lights);
    for (GLenum i = 0; i < SILT_COUNT(maps); i++) {
        gpu_image image = maps[i].image;
        if (picture->features & maps[i].feature) {
            gl->ActiveTexture(GL_TEXTURE0 + FIRST_UNIT + i);
            gl->BindTexture(GL_TEXTURE_2D,
                            image ? gpu_image_texture(picture, image, picture->images[image].holder)
                                  : picture->environment.texture);
        }
    }
}
