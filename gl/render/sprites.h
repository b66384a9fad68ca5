// Drawing a group's particles, and the links between them.
#ifndef GL_SPRITES_H
#define GL_SPRITES_H

#include "gl/sim/reduce.h"
#include "picture.h"

// What a draw of the particles lays down.
typedef enum gpu_coat {
    GPU_COAT_SOLID,
    GPU_COAT_FLAT,
    GPU_COAT_SURFACE, // a liquid's depth
    GPU_COAT_BULK,    // its thickness, or in 2D its blobs
    GPU_COATS,
} gpu_coat;

// SiltLook in sprite.glsl, laid out by std140.
typedef struct gpu_sprite_look {
    float stops[SILT_MAX_STOPS][4];
    float curves[SILT_MAX_STOPS][4];
    uint32_t counts[4];
    float low, scale, stretch;
    uint32_t additive;
    float link_color[3];
    uint32_t blades;
    float slab[2], clarity, padding;
} gpu_sprite_look;

typedef struct gpu_sprites {
    silt_style style; // what it points to is the caller's
    bool mapped;      // coloured by `shown`
    gpu_quantity shown;
    GLuint programs[GPU_COATS][3]; // as quads, points and links; compiled on first use
    GLuint splat_programs[2];      // for the eye and for the sun
    uint32_t traits;               // that they were compiled for
    GLuint indices, texture;
    gpu_block block;

    // Of the present picture.
    gpu_particles *particles;
    const silt_stats *stats;
    gpu_sprite_look look;
    gpu_pass *keys, *merge;
    gpu_array order, order_back; // from far to near
} gpu_sprites;

// `shown` is the quantity to colour by, or NULL. If it fails, the old style stays.
bool gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown);
void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites);

// The fields that the style reads.
gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites);
// SOLID, FLAT or, for a liquid, SURFACE. What is FLAT and not additive must be drawn in order.
gpu_coat gpu_sprites_coat(const gpu_sprites *sprites);

// Once a picture, after it has begun and before anything is drawn. `stats` must last as long.
void gpu_sprites_prepare(gpu_sprites *sprites, gpu_picture *picture, gpu_reducer *reducer,
                         const silt_stats *stats);
// Into the picture's present targets.
void gpu_sprites_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_coat coat);

// For the shaders that draw particles: sprite.glsl, and then with all that look.glsl needs.
void gpu_declare_sprite(text *shader, uint32_t traits, bool solid);
void gpu_declare_look(const gpu_sprites *sprites, text *shader, const gpu_ports *ports,
                      gpu_coat coat, bool solid);

// These are in files of their own.

void gpu_sprites_sort(gpu_sprites *sprites, gpu_picture *picture);
bool gpu_sprites_load_texture(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style);
bool gpu_splats_suit(const gpu_sprites *sprites, const gpu_picture *picture);
// It adds to the ports and arrays of the particles' columns.
void gpu_splats_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_ports *ports,
                     gpu_array **arrays);
// Leaves the targets undefined.
void gpu_liquid_draw(gpu_sprites *sprites, gpu_picture *picture);

#endif
