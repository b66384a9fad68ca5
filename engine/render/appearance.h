// How a group is drawn.
#pragma once

#include "base/animator.h"
#include "engine/particles/particle_set.h"
#include "gl/render/sprites.h"
#include "recollection.h"
#include "tessellation.h"

typedef struct appearance {
    particle_set *particles;
    gpu_sprites sprites; // its style's texture and mesh outlive a change of solver
    tessellation faces;
    bool shows_faces; // in the present picture
    char color_by[SILT_NAME_MAX + 3];
} appearance;

// `shown` is the quantity that `color_by` names. If it fails, the old style stays.
void appearance_set(appearance *look, silt_style style, gpu_quantity shown);
bool appearance_animate(const appearance *look, animator *all, const char *key,
                        const silt_animation *animation, silt_error *error);
void appearance_sample(appearance *look, const animator *all, double time);
// For a new solver: `shown` is NULL if it lacks the quantity. `look` is to be moved to `old`'s
// place.
void appearance_inherit(appearance *look, const appearance *old, particle_set *set,
                        const gpu_quantity *shown);
// All but the style's texture and mesh.
void appearance_free(appearance *look, gpu_context *gpu);
// Once a picture, after it has begun and before anything is drawn.
void appearance_prepare(appearance *look, gpu_picture *picture);
// Then for each moment that is drawn: as GPU_LAYER_OPAQUE for a picture, or as GPU_LAYER_DATA.
void appearance_place(appearance *look, gpu_picture *picture, gpu_layer layer);
void appearance_draw_faces(appearance *look, gpu_picture *picture, gpu_layer layer);

static inline gpu_layer appearance_layer(const appearance *look) {
    return gpu_sprites_layer(&look->sprites);
}

// The colours in use, and the values at their ends. The summary must be up to date.
void appearance_legend(const appearance *look, silt_gradient *colors, float range[2]);
