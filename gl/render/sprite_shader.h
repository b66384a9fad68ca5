// A group's sprites, and the GLSL that every way of drawing them shares.
#pragma once

#include "depth_sort.h"
#include "gl/readback/reduce.h"

// What a draw of the particles lays down.
typedef enum gpu_layer {
    GPU_LAYER_OPAQUE,
    GPU_LAYER_FLAT,
    GPU_LAYER_SURFACE,   // a liquid's depth
    GPU_LAYER_THICKNESS, // its thickness, or in 2D its blobs
    GPU_LAYERS,
} gpu_layer;

// SiltStyle in sprite.glsl, laid out by std140.
typedef struct gpu_style_block {
    float stops[SILT_MAX_STOPS][4];
    float curves[SILT_MAX_STOPS][4];
    uint32_t counts[4];
    float low, scale, stretch;
    uint32_t additive;
    float link_color[3];
    uint32_t blades;
    float slab[2], clarity, quantum;
} gpu_style_block;

typedef struct gpu_sprites {
    silt_style style; // what it points to is the caller's
    bool mapped;      // coloured by `shown`
    gpu_quantity shown;
    GLuint programs[GPU_LAYERS][3];        // as quads, points and links; compiled on first use
    gpu_pixel_programs covers[GPU_LAYERS]; // and as splats
    gpu_pass *sums;
    uint32_t traits; // that they were compiled for
    GLuint indices, texture;
    gpu_block block;

    // Of the present picture.
    gpu_particles *particles;
    const silt_stats *stats;
    gpu_style_block uniforms;
    gpu_depth_sort sort;
} gpu_sprites;

// What the shaders differ by: first the style, and then the layer.
enum {
    STREAKS = 1,
    AGES = 2,
    COLOR_BY_LIFE = 4,
    TEXTURED = 8,
    TRANSLUCENT = 16,
    ORDERED = 32,
    FLAT = 64,
    LIQUID = 128,
    THICKNESS = 256
};
uint32_t gpu_sprite_traits(const gpu_sprites *sprites, gpu_layer layer);
gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites); // that the style reads
gpu_field_set
gpu_sprite_inputs(const gpu_sprites *sprites); // those, and the solver's own colours and links
// These add sprite.glsl, and then style.glsl with all that it needs. The camera and the ports come
// before.
void gpu_declare_sprite(text *shader, uint32_t traits);
void gpu_declare_style(const gpu_sprites *sprites, text *shader, gpu_layer layer);

// The arrays that a shader uses, each beside its port.
typedef struct gpu_sprite_ports {
    gpu_ports ports;
    gpu_array *arrays[GPU_MAX_PORTS];
} gpu_sprite_ports;

void gpu_add_sprite_port(gpu_sprite_ports *to, const char *name, gpu_access access,
                         gpu_format format, gpu_array *array);
