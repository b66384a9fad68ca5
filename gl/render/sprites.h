// Drawing a group's particles, and the links between them.
#pragma once

#include "gl/readback/reduce.h"
#include "sprite_shader.h"

// `shown` is the quantity to colour by, or NULL. If it fails, the old style stays.
bool gpu_sprites_set_style(gpu_context *gpu, gpu_sprites *sprites, const silt_style *style,
                           const gpu_quantity *shown);
void gpu_sprites_free(gpu_context *gpu, gpu_sprites *sprites);

// OPAQUE, FLAT, FOAM or, for a liquid, SURFACE. What is FLAT and not additive must be drawn in
// order.
gpu_layer gpu_sprites_layer(const gpu_sprites *sprites);

// Once a picture, after it has begun and before anything is drawn. `stats` must last as long.
void gpu_sprites_prepare(gpu_sprites *sprites, gpu_picture *picture, gpu_reducer *reducer,
                         gpu_particles *particles, const silt_stats *stats);
// Then for each moment that is drawn: finds their order, or a liquid's shapes.
void gpu_sprites_place(gpu_sprites *sprites, gpu_picture *picture);
// Into the picture's present targets.
void gpu_sprites_draw(gpu_sprites *sprites, gpu_picture *picture, gpu_layer layer);
