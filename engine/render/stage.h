// What is drawn, and what it is drawn with.
#pragma once

#include "appearance.h"
#include "engine/scenery/collider.h"
#include "engine/scenery/scenery_state.h"
#include "gl/render/collider_draw.h"

typedef struct renderer {
    list groups; // of appearance, in the order of drawing
    gpu_picture picture;
    gpu_collider_renderer colliders;

    // Of the present picture.
    const scenery *props;
    double moment; // that is being drawn, in seconds after the world's time
} renderer;

typedef enum collider_role {
    COLLIDER_SOLID,
    COLLIDER_NEAR_GLASS,
    COLLIDER_FAR_GLASS,
    COLLIDER_DATA
} collider_role;

static inline bool collider_is_glass(const silt_collider *collider) {
    return collider->desc.visible && collider->desc.glass && !collider_hides(&collider->desc);
}

// Into the present targets, as it is at the present moment.
void stage_draw_collider(renderer *to, const silt_collider *collider, collider_role role);
// In 2D, a collider lies just under the first group that it acts on. NULL if it is under all.
const appearance *stage_group_over(const renderer *to, const silt_collider *collider);
