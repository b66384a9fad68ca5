#include "picture.h"

#include "gl/device/profile.h"

#include <math.h>

#include "shaders/render/camera.glsl.h"
#include "shaders/render/floor.glsl.h"
#include "shaders/render/lighting.glsl.h"
#include "shaders/render/liquid.glsl.h"
#include "shaders/render/liquid_smooth.glsl.h"
#include "shaders/render/resolve.glsl.h"
#include "shaders/render/screen.glsl.h"

enum { INPUTS = 4, SHADOW_UNIT = INPUTS };

typedef struct image_format {
    GLenum internal, layout, type;
} image_format;

static image_format format_of(gpu_image image) {
    switch (image) {
    case GPU_IMAGE_DEPTH:
    case GPU_IMAGE_DEPTH_BACK:
    case GPU_IMAGE_SHADOW:
        return (image_format){GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
    case GPU_IMAGE_ALBEDO:
    case GPU_IMAGE_NORMAL:
        return (image_format){GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
    case GPU_IMAGE_SURFACE:
    case GPU_IMAGE_SURFACE_BACK:
        return (image_format){GL_RG32F, GL_RG, GL_FLOAT};
    default: // the widest that ES can blend
        return (image_format){GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
    }
}

static GLuint texture_of(gpu_picture *picture, gpu_image image) {
    if (image == GPU_NO_IMAGE || picture->images[image]) {
        return image == GPU_NO_IMAGE ? 0 : picture->images[image];
    }
    const GladGLContext *gl = &picture->gpu->gl;
    bool shadow = image == GPU_IMAGE_SHADOW;
    const gpu_camera *camera = shadow ? &picture->sun : &picture->eye;
    image_format format = format_of(image);
    gl->GenTextures(1, &picture->images[image]);
    gl->BindTexture(GL_TEXTURE_2D, picture->images[image]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, shadow ? GL_LINEAR : GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, shadow ? GL_LINEAR : GL_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE,
                      shadow ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    gl->TexImage2D(GL_TEXTURE_2D, 0, (GLint)format.internal, (GLsizei)camera->width,
                   (GLsizei)camera->height, 0, format.layout, format.type, NULL);
    gpu_poll(picture->gpu);
    return picture->images[image];
}

static void free_images(gpu_picture *picture) {
    picture->gpu->gl.DeleteTextures(GPU_IMAGES, picture->images);
    picture->gpu->gl.DeleteFramebuffers(1, &picture->framebuffer);
    gpu_arrays_free(picture->gpu, picture->splats, 2);
    memset(picture->images, 0, sizeof picture->images);
    picture->framebuffer = 0;
}

void gpu_picture_free(gpu_picture *picture) {
    free_images(picture);
    for (size_t i = 0; i < GPU_SCREENS; i++) {
        picture->gpu->gl.DeleteProgram(picture->screens[i]);
    }
    gpu_pass_delete(picture->gpu, &picture->splat);
    gpu_block_free(picture->gpu, &picture->camera_block);
    gpu_block_free(picture->gpu, &picture->style_block);
}

void gpu_picture_swap(gpu_picture *picture, gpu_image front) {
    GLuint held = picture->images[front];
    picture->images[front] = picture->images[front + 1];
    picture->images[front + 1] = held;
}

static void set_compositing(const gpu_context *gpu, bool has_depth, gpu_compositing compositing) {
    const GladGLContext *gl = &gpu->gl;
    (has_depth ? gl->Enable : gl->Disable)(GL_DEPTH_TEST);
    (compositing == GPU_OVER ? gl->Enable : gl->Disable)(GL_BLEND);
    gl->DepthFunc(compositing == GPU_REPLACE ? GL_ALWAYS : GL_LESS);
    gl->DepthMask(compositing != GPU_OVER);
    gl->BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void gpu_picture_target(gpu_picture *picture, gpu_image first, gpu_image second, gpu_image depth,
                        gpu_compositing compositing) {
    gpu_context *gpu = picture->gpu;
    const GladGLContext *gl = &gpu->gl;
    if (!gpu_ok(gpu)) {
        return;
    }
    static const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1,
                                    GL_DEPTH_ATTACHMENT};
    const gpu_image images[] = {first, second, depth};
    GLenum drawn[SILT_COUNT(images)];
    gl->UseProgram(0); // NVIDIA checks its samplers even at a clear, and their textures change here
    gl->BindFramebuffer(GL_FRAMEBUFFER, picture->framebuffer);
    for (size_t i = 0; i < SILT_COUNT(images); i++) {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, points[i], GL_TEXTURE_2D,
                                 texture_of(picture, images[i]), 0);
        drawn[i] = images[i] == GPU_NO_IMAGE ? GL_NONE : points[i];
    }
    gl->DrawBuffers(2, drawn);
    gl->ReadBuffer(drawn[0]);
    picture->camera = depth == GPU_IMAGE_SHADOW ? &picture->sun : &picture->eye;
    gpu_block_bind(gpu, &picture->camera_block, GPU_BLOCK_CAMERA, picture->camera,
                   sizeof *picture->camera);
    gl->Viewport(0, 0, (GLsizei)picture->camera->width, (GLsizei)picture->camera->height);
    set_compositing(gpu, depth != GPU_NO_IMAGE, compositing);
}

void gpu_picture_clear(const gpu_picture *picture) {
    if (gpu_ok(picture->gpu)) {
        picture->gpu->gl.ClearColor(0, 0, 0, 0);
        picture->gpu->gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    }
}

void gpu_declare_camera(text *shader, bool gbuffer) {
    text_add(shader, "%s", gbuffer ? "#define SILT_GBUFFER\n" : "");
    gpu_include(shader, &camera_glsl);
}

static const struct {
    const char *name;
    const silt_source *source;
} screens[] = {
    [GPU_SCREEN_FLOOR] = {"draw floor", &floor_glsl},
    [GPU_SCREEN_LIGHTING] = {"draw lighting", &lighting_glsl},
    [GPU_SCREEN_SMOOTH] = {"draw smoothing", &liquid_smooth_glsl},
    [GPU_SCREEN_LIQUID] = {"draw liquid", &liquid_glsl},
    [GPU_SCREEN_RESOLVE] = {"draw output", &resolve_glsl},
    [GPU_SCREEN_RESOLVE_DEPTH] = {"draw output", &resolve_glsl},
};

static GLuint compile(const gpu_picture *picture, gpu_screen screen) {
    gpu_context *gpu = picture->gpu;
    text fragment = {0};
    gpu_begin_shader(gpu, &fragment);
    text_add(&fragment, "#define DIMENSIONS %d\n%s", picture->domain->dimensions,
             screen == GPU_SCREEN_RESOLVE_DEPTH ? "#define SILT_KEEPS_DEPTH\n" : "");
    gpu_declare_camera(&fragment, screen == GPU_SCREEN_FLOOR);
    gpu_include(&fragment, &screen_glsl);
    gpu_include(&fragment, screens[screen].source);
    GLuint program = gpu_link_draw(gpu, screens[screen].name, NULL, &fragment);
    static const char *const samplers[] = {"silt_input0", "silt_input1", "silt_input2",
                                           "silt_input3", "silt_shadows"};
    for (GLint unit = 0; program && unit <= SHADOW_UNIT; unit++) {
        gpu->gl.UseProgram(program);
        gpu->gl.Uniform1i(gpu->gl.GetUniformLocation(program, samplers[unit]), unit);
    }
    return program;
}

void gpu_picture_run(gpu_picture *picture, gpu_screen screen, const gpu_image *inputs) {
    gpu_context *gpu = picture->gpu;
    GLuint *program = &picture->screens[screen];
    *program = *program ? *program : compile(picture, screen);
    gpu_block_bind(gpu, &picture->style_block, GPU_BLOCK_STYLE, &picture->uniforms,
                   sizeof picture->uniforms);
    for (GLenum unit = 0; inputs[unit] != GPU_NO_IMAGE; unit++) {
        gpu->gl.ActiveTexture(GL_TEXTURE0 +
                              (inputs[unit] == GPU_IMAGE_SHADOW ? SHADOW_UNIT : unit));
        gpu->gl.BindTexture(GL_TEXTURE_2D, texture_of(picture, inputs[unit]));
    }
    if (gpu_ok(gpu)) {
        gpu->gl.UseProgram(*program);
        gpu->gl.DrawArrays(GL_TRIANGLES, 0, 3);
        gpu->gl.UseProgram(0);
        gpu_profile_mark(gpu, screens[screen].name);
    }
}

static gpu_screen_block block_for(const silt_view *view, const silt_world_desc *world) {
    gpu_screen_block uniforms = {.background[3] = view->transparent ? 0 : 1,
                                 .planes = {view->overlay ? view->near_plane : 0, view->far_plane},
                                 .supersample = view->supersample};
    memcpy(uniforms.background, view->background, sizeof view->background);
    memcpy(uniforms.floor_color, view->floor_color, sizeof view->floor_color);
    for (int axis = 0; axis < 3; axis++) {
        uniforms.floor_place[axis] =
            axis == 1 ? world->min[1] : (world->min[axis] + world->max[axis]) / 2;
    }
    uniforms.floor_place[3] =
        hypotf(world->max[0] - world->min[0], world->max[2] - world->min[2]) / 2;
    return uniforms;
}

void gpu_picture_begin(gpu_picture *picture, const silt_view *view) {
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
        free_images(picture);
        gpu->gl.GenFramebuffers(1, &picture->framebuffer);
    }
    picture->view = *view;
    picture->eye = eye;
    picture->uniforms = block_for(view, picture->domain);
    if (picture->domain->dimensions == 3) {
        picture->sun = gpu_sun_for(&large, picture->domain, gpu->info.texture_size,
                                   picture->uniforms.to_shadow);
    }
}

void gpu_picture_begin_shadows(gpu_picture *picture) {
    picture->uniforms.sun_distance = picture->sun.distance;
    gpu_picture_target(picture, GPU_NO_IMAGE, GPU_NO_IMAGE, GPU_IMAGE_SHADOW, GPU_NEAREST);
    gpu_picture_clear(picture);
}

void gpu_picture_begin_opaque(gpu_picture *picture) {
    gpu_picture_target(picture, GPU_IMAGE_ALBEDO, GPU_IMAGE_NORMAL, GPU_IMAGE_DEPTH, GPU_NEAREST);
    gpu_picture_clear(picture);
    if (picture->view.floor) {
        gpu_picture_run(picture, GPU_SCREEN_FLOOR, (gpu_image[]){GPU_NO_IMAGE});
    }
}

void gpu_picture_light(gpu_picture *picture) {
    gpu_picture_target(picture, GPU_IMAGE_LIGHT, GPU_NO_IMAGE, GPU_NO_IMAGE, GPU_REPLACE);
    gpu_picture_run(picture, GPU_SCREEN_LIGHTING,
                    (gpu_image[]){GPU_IMAGE_ALBEDO, GPU_IMAGE_NORMAL, GPU_IMAGE_DEPTH,
                                  GPU_IMAGE_SHADOW, GPU_NO_IMAGE});
}

void gpu_picture_begin_flats(gpu_picture *picture) {
    gpu_picture_target(picture, GPU_IMAGE_LIGHT, GPU_NO_IMAGE,
                       picture->domain->dimensions == 3 ? GPU_IMAGE_DEPTH : GPU_NO_IMAGE, GPU_OVER);
}

void gpu_picture_begin_depths(gpu_picture *picture) {
    gpu_picture_target(picture, GPU_NO_IMAGE, GPU_NO_IMAGE, GPU_IMAGE_DEPTH, GPU_NEAREST);
}

void gpu_picture_end(gpu_picture *picture, GLuint framebuffer) {
    gpu_context *gpu = picture->gpu;
    const silt_view *view = &picture->view;
    bool with_depth = view->overlay && picture->domain->dimensions == 3;
    if (gpu_ok(gpu)) {
        gpu->gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        gpu->gl.Viewport(0, 0, view->width, view->height);
        set_compositing(gpu, with_depth, view->overlay ? GPU_OVER : GPU_REPLACE);
        gpu->gl.DepthMask(GL_TRUE);
        gpu_picture_run(picture, with_depth ? GPU_SCREEN_RESOLVE_DEPTH : GPU_SCREEN_RESOLVE,
                        (gpu_image[]){GPU_IMAGE_LIGHT, with_depth ? GPU_IMAGE_DEPTH : GPU_NO_IMAGE,
                                      GPU_NO_IMAGE});
    }
    set_compositing(gpu, false, GPU_NEAREST);
    if (!gpu_ok(gpu)) {
        free_images(picture); // some may have no memory
    }
}
