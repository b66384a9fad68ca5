#include "picture.h"

#include <math.h>
#include <string.h>

typedef struct image_format {
    GLenum internal, layout, type;
} image_format;

static image_format format_of(gpu_image image, gpu_drawer drawer) {
    if (gpu_is_depth(image)) {
        return drawer == GPU_COMPUTE
                   ? (image_format){GL_R32F, GL_RED, GL_FLOAT}
                   : (image_format){GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    }
    switch (image) {
    case GPU_IMAGE_ALBEDO:
    case GPU_IMAGE_NORMAL:
    case GPU_IMAGE_OUTPUT:
        return (image_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case GPU_IMAGE_SURFACE:
    case GPU_IMAGE_SURFACE_BACK:
    case GPU_IMAGE_SUN_SURFACE:
    case GPU_IMAGE_SUN_SURFACE_BACK:
        return (image_format){GL_R32F, GL_RED, GL_FLOAT};
    case GPU_IMAGE_FILM_PLACE:
    case GPU_IMAGE_FILM_PLACE_BACK:
    case GPU_IMAGE_FILM_GLASS:
    case GPU_IMAGE_EXACT:
    case GPU_IMAGE_EXACT_BACK:
        return (image_format){GL_RGBA32F, GL_RGBA, GL_FLOAT};
    default: // the widest that ES can blend
        return (image_format){GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    }
}

GLenum gpu_image_format(gpu_image image, gpu_drawer drawer) {
    return format_of(image, drawer).internal;
}

static const gpu_camera *camera_of(const gpu_picture *picture, gpu_image image) {
    return image < GPU_IMAGE_SHADOW || image == GPU_IMAGE_OUTPUT ? &picture->eye
           : image == GPU_IMAGE_SHADOW                           ? &picture->sun
           : image < GPU_IMAGE_BLOOM                             ? &picture->coarse_sun
                                     : &picture->blooms[image - GPU_IMAGE_BLOOM];
}

const gpu_camera *gpu_targets_camera(const gpu_picture *picture, const gpu_targets *targets) {
    return camera_of(picture, targets->depth ? targets->depth : targets->colors[0]);
}

bool gpu_computes_pixels(const gpu_context *gpu) {
    return gpu_computes(gpu) && gpu_acts_as_hardware(gpu);
}

GLuint gpu_image_texture(gpu_picture *picture, gpu_image image, gpu_drawer drawer) {
    if (image == GPU_NO_IMAGE || image == GPU_IMAGE_OUTPUT) {
        return image == GPU_NO_IMAGE ? 0 : picture->output.texture;
    }
    GLuint *texture = &picture->images[image].textures[gpu_is_depth(image) ? drawer : 0];
    if (*texture) {
        return *texture;
    }
    const GladGLContext *gl = &picture->gpu->gl;
    bool compared = image == GPU_IMAGE_SHADOW && !gpu_computes_pixels(picture->gpu);
    const gpu_camera *camera = camera_of(picture, image);
    image_format format = format_of(image, drawer);
    GLint filter = compared || format.internal == GL_RGBA16F ? GL_LINEAR : GL_NEAREST;
    gl->GenTextures(1, texture);
    gl->BindTexture(GL_TEXTURE_2D, *texture);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE,
                      compared ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, (GLsizei)camera->width,
                   (GLsizei)camera->height, 0, format.layout, format.type, NULL);
    gpu_poll(picture->gpu);
    return *texture;
}

void gpu_picture_free_images(gpu_picture *picture) {
    gpu_context *gpu = picture->gpu;
    gpu_splat_buffers *splats = &picture->splats;
    gpu_array *arrays[] = {&splats->nearest, &splats->owners, &splats->tints, &splats->fronts,
                           &splats->backs};
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        gpu_array_free(gpu, arrays[i]);
    }
    for (size_t i = 0; i < GPU_IMAGES; i++) {
        gpu->gl.DeleteTextures(GPU_DRAWERS, picture->images[i].textures);
    }
    gpu->gl.DeleteFramebuffers(1, &picture->framebuffer);
    memset(picture->images, 0, sizeof picture->images);
    picture->framebuffer = 0;
}

void gpu_pixel_programs_free(gpu_context *gpu, gpu_pixel_programs *programs) {
    GLuint all[sizeof *programs / sizeof(GLuint)];
    memcpy(all, programs, sizeof all);
    for (size_t i = 0; i < SILT_COUNT(all); i++) {
        if (all[i]) {
            gpu->gl.DeleteProgram(all[i]);
        }
    }
    *programs = (gpu_pixel_programs){0};
}

void gpu_picture_free(gpu_picture *picture) {
    gpu_context *gpu = picture->gpu;
    gpu_picture_free_images(picture);
    for (size_t i = 0; i < GPU_SCREENS; i++) {
        gpu_pixel_programs_free(gpu, &picture->screens[i]);
    }
    for (size_t i = 0; i < 2; i++) {
        gpu_pass_delete(gpu, &picture->splats.depths[i]);
        gpu_pass_delete(gpu, &picture->splats.tiles[i]);
        gpu_pass_delete(gpu, &picture->splats.clears[i]);
    }
    gpu_block_free(gpu, &picture->camera_block);
    gpu_block_free(gpu, &picture->style_block);
    gpu_block_free(gpu, &picture->lights_block);
    gpu->gl.DeleteTextures(1, &picture->environment.texture);
}

static gpu_camera shrunk(const gpu_camera *camera, float factor) {
    gpu_camera small = *camera;
    small.width = ceilf(camera->width / factor);
    small.height = ceilf(camera->height / factor);
    small.focal *= small.height / camera->height;
    return small;
}

void gpu_picture_set_view(gpu_picture *picture, const silt_view *view) {
    gpu_context *gpu = picture->gpu;
    silt_view large = *view;
    if ((int64_t)view->supersample * (view->width > view->height ? view->width : view->height) >
        gpu->info.texture_size) {
        sticky_fail(
            gpu->errors, SILT_ERROR_LIMIT,
            "cannot draw %d x %d pixels, supersampled %d times: this device allows %d a side",
            view->width, view->height, view->supersample, gpu->info.texture_size);
        return;
    }
    large.width *= view->supersample;
    large.height *= view->supersample;
    gpu_camera eye = gpu_camera_for(&large, picture->domain);
    if (eye.width != picture->eye.width || eye.height != picture->eye.height ||
        !picture->framebuffer) {
        gpu_picture_free_images(picture);
        gpu->gl.GenFramebuffers(1, &picture->framebuffer);
    }
    picture->view = *view;
    picture->eye = eye;
    if (picture->domain->dimensions == 3) {
        picture->sun =
            gpu_sun_for(&large, picture->domain, gpu->info.texture_size, picture->lights.to_shadow);
        picture->lights.sun_distance = picture->sun.distance;
        picture->coarse_sun = shrunk(&picture->sun, fminf(3, picture->sun.width / 256));
    }
    for (int level = 0; level < GPU_BLOOM_LEVELS; level++) {
        picture->blooms[level] = shrunk(level ? &picture->blooms[level - 1] : &eye, 2);
    }
}

void gpu_picture_target(gpu_picture *picture, gpu_targets targets) {
    picture->targets = targets;
    picture->attached = false;
    picture->camera = gpu_targets_camera(picture, &targets);
    gpu_block_bind(picture->gpu, &picture->camera_block, GPU_BLOCK_CAMERA, picture->camera,
                   sizeof *picture->camera);
}

void gpu_picture_swap(gpu_picture *picture, gpu_image front) {
    gpu_image_state held = picture->images[front];
    picture->images[front] = picture->images[front + 1];
    picture->images[front + 1] = held;
}
