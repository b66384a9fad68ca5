// Drawing a group as shaded discs or spheres.
#ifndef GL_SPRITES_H
#define GL_SPRITES_H

#include "camera.h"
#include "reduce.h"

typedef struct gpu_sprites {
    silt_style style; // `color_by` is not used
    bool mapped;      // coloured by `shown`
    gpu_quantity shown;
    GLuint programs[3]; // by silt_draw, then for links; compiled on first use
    uint32_t traits;    // that they were compiled for
    GLuint indices;
    gpu_block block;
} gpu_sprites;

// `shown` is the quantity to colour by, or NULL.
void gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown);
void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites);

// The fields that drawing reads.
gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites);
// Whether what is behind shows through, so that it must be drawn after what is solid.
bool gpu_sprites_are_clear(const gpu_sprites *sprites);

void gpu_clear_picture(gpu_context *gpu, GLuint framebuffer, const silt_view *view);
void gpu_sprites_draw(gpu_sprites *sprites, gpu_reducer *reducer, const silt_stats *stats,
                      const gpu_camera *camera, GLuint framebuffer);

#endif
