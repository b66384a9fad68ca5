#include "survey.h"

#include "gl/render/screens.h"
#include "liquid.h"

// What silt_write_gbuffer leaves in each image.
typedef struct geometry {
    float normal[3], depth;
} geometry;

typedef struct identity {
    float motion[2];
    uint32_t tag;
    float object;
} identity;

static const uint32_t first_tag = 0x800000; // see silt_tag

typedef void take_texel(const silt_layers *layers, size_t pixel, const void *texel);

static void read_image(gpu_picture *picture, gpu_image image, take_texel *take,
                       const silt_layers *layers) {
    gpu_context *gpu = picture->gpu;
    const GladGLContext *gl = &gpu->gl;
    size_t width = (size_t)picture->view.width;
    size_t height = (size_t)picture->view.height;
    gpu_picture_target(picture, (gpu_targets){.colors = {image}});
    gpu_bind_targets(picture);
    GLuint buffer = 0;
    gl->GenBuffers(1, &buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)(width * height * GPU_TEXEL), NULL,
                   GL_STREAM_READ);
    if (gpu_poll(gpu)) {
        gl->ReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_FLOAT, NULL);
    }
    const char *texels = gpu_ok(gpu) ? gpu_map_packed(gpu, width * height * GPU_TEXEL) : NULL;
    if (texels) {
        for (size_t i = 0; i < width * height; i++) {
            take(layers, (height - 1 - i / width) * width + i % width, texels + i * GPU_TEXEL);
        }
        gpu_unmap_packed(gpu);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->DeleteBuffers(1, &buffer);
}

static void take_light(const silt_layers *layers, size_t pixel, const void *texel) {
    memcpy(layers->color + 4 * pixel, texel, GPU_TEXEL);
}

static void take_geometry(const silt_layers *layers, size_t pixel, const void *texel) {
    const geometry *seen = texel;
    if (layers->normal) {
        memcpy(layers->normal + 3 * pixel, seen->normal, sizeof seen->normal);
    }
    if (layers->depth) {
        layers->depth[pixel] = seen->depth;
    }
}

static void take_identity(const silt_layers *layers, size_t pixel, const void *texel) {
    const identity *seen = texel;
    if (layers->motion) {
        memcpy(layers->motion + 2 * pixel, seen->motion, sizeof seen->motion);
    }
    if (layers->id) {
        layers->id[pixel] = seen->tag ? seen->tag - first_tag : 0;
    }
    if (layers->object) {
        layers->object[pixel] = (uint32_t)seen->object;
    }
}

void gpu_read_light(gpu_picture *picture, const silt_layers *layers) {
    read_image(picture, GPU_IMAGE_EXACT, take_light, layers);
}

void gpu_survey_object(gpu_picture *picture, uint32_t object) {
    bool deep = picture->domain->dimensions == 3;
    picture->eye.object = (float)object;
    gpu_picture_target(picture, (gpu_targets){{GPU_IMAGE_EXACT, GPU_IMAGE_EXACT_BACK},
                                              deep ? GPU_IMAGE_DEPTH : GPU_NO_IMAGE,
                                              GPU_NEAREST});
}

void gpu_survey_begin(gpu_picture *picture, const silt_view *view) {
    silt_view plain = *view;
    plain.supersample = 1;
    gpu_picture_set_view(picture, &plain);
    gpu_camera_track(&picture->eye, &plain, picture->domain);
    gpu_survey_object(picture, 0);
    gpu_clear_targets(picture);
}

void gpu_survey_floor(gpu_picture *picture) {
    gpu_screen_run(picture, GPU_SCREEN_FLOOR_DATA, GPU_INPUTS(GPU_NO_IMAGE));
}

void gpu_survey_liquid(gpu_sprites *sprites, gpu_picture *picture) {
    gpu_liquid_find_surface(sprites, picture, false);
    gpu_screen_draw(picture, GPU_SCREEN_LIQUID_DATA, (gpu_targets){.colors = {GPU_IMAGE_EXACT}},
                    GPU_INPUTS(GPU_IMAGE_SURFACE, GPU_IMAGE_EXACT_BACK));
}

void gpu_survey_read(gpu_picture *picture, const silt_layers *layers) {
    read_image(picture, GPU_IMAGE_EXACT, take_geometry, layers);
    read_image(picture, GPU_IMAGE_EXACT_BACK, take_identity, layers);
}
