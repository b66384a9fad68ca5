// A group's sprites, and the GLSL that every way of drawing them shares.
#pragma once

#include "anisotropy.h"
#include "depth_sort.h"
#include "gl/readback/reduce.h"
#include "history.h"
#include "render_mesh.h"

// An instance is a batch of quads, since drivers are slow at instances of four vertices.
enum { GPU_QUADS_PER_INSTANCE = 1024 };

// What a draw of the particles lays down.
typedef enum gpu_layer {
    GPU_LAYER_OPAQUE,
    GPU_LAYER_DATA, // normals, depths, motion vectors and ids
    GPU_LAYER_FLAT,
    GPU_LAYER_SURFACE,   // a liquid's depth
    GPU_LAYER_THICKNESS, // its thickness, or in 2D its blobs
    GPU_LAYER_FOAM,
    GPU_LAYER_SMOKE, // what it hides from the sun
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
    uint32_t book[3];
    float book_rate;
    uint32_t corners, copies, tumbles, culls;
    float trail, since_sample, glow, soft;
    uint32_t behind;
    float extinction, depth_unit, pitch;
} gpu_style_block;

typedef enum gpu_mesh_shape {
    GPU_TRIANGLES,
    GPU_TEXTURED_TRIANGLES,
    GPU_TUBES,
    GPU_MESH_SHAPES
} gpu_mesh_shape;

// What a style makes of a render mesh. See mesh_draw.h.
typedef struct gpu_mesh_style {
    GLuint programs[GPU_LAYER_FLAT + 1][GPU_MESH_SHAPES];
    gpu_pass *coloring[GPU_LAYER_DATA + 1];
    gpu_array colors; // of its vertices
} gpu_mesh_style;

// The mesh that a style draws each particle as. See effects.h.
typedef struct gpu_instance_mesh {
    gpu_array corners;
    uint32_t corner_count; // 0 until it is loaded
    bool closed;
    GLuint programs[GPU_LAYER_FLAT + 1];
} gpu_instance_mesh;

typedef struct gpu_sprites {
    silt_style style; // what it points to is the caller's
    bool mapped;      // coloured by `shown`
    gpu_quantity shown;
    GLuint programs[GPU_LAYERS][3];        // as quads, points and links; compiled on first use
    gpu_pixel_programs covers[GPU_LAYERS]; // and as splats
    gpu_pass *sums;
    gpu_pass *displace[2]; // without ages, and with
    gpu_array displaced;
    gpu_anisotropy shapes;
    gpu_mesh_style mesh;
    gpu_instance_mesh instance;
    gpu_history history;
    GLuint ribbons;
    bool has_surface; // the solver draws one, which takes the texture in place of the particles
    bool has_colors;  // the particles had their own, when the programs were compiled
    uint32_t traits, features; // that they were compiled for
    GLuint indices, texture;
    gpu_block block;

    // Of the present picture.
    gpu_particles *particles;
    const silt_stats *stats;
    gpu_array *places; // the particles' first column, or one that leaves some out; NULL for none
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
    THICKNESS = 256,
    FLIPBOOK = 512,
    DATA = 1024,
    FOAM = 2048,
    LIT = 4096,
    OCCLUDES = 8192,
    TRAILS = 16384,
    INSTANCES = 32768,
};
uint32_t gpu_sprite_traits(const gpu_sprites *sprites, gpu_layer layer);
gpu_field_set gpu_sprites_fields(const gpu_sprites *sprites); // that the style reads
// These add sprite.glsl, and then style.glsl with all that it needs. The camera and the ports come
// before.
void gpu_declare_sprite(text *shader, uint32_t traits);
void gpu_declare_style(const gpu_sprites *sprites, text *shader, gpu_layer layer);

// The arrays that the style reads. The first is `places`.
gpu_bound_ports gpu_sprite_columns(gpu_sprites *sprites, gpu_layer layer);

// Begins the two stages of a draw. The first is left with its camera and ports, and the second with
// all but its own source.
void gpu_begin_stages(const gpu_picture *picture, const gpu_ports *ports, gpu_layer layer,
                      uint32_t traits, text *vertex, text *fragment);
// As gpu_link_draw, for a program that reads these ports and the style's texture.
GLuint gpu_link_styled(gpu_context *gpu, const char *name, text *vertex, text *fragment,
                       const gpu_ports *ports);
void gpu_bind_style(gpu_sprites *sprites); // and the world
// The images and lights that a layer reads. The targets must be bound first.
void gpu_bind_surroundings(const gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer);
void gpu_bind_style_texture(const gpu_sprites *sprites, bool tiled);
// With the present program. Each has four vertices, numbered within batches.
void gpu_draw_quads(gpu_sprites *sprites, uint32_t count);
