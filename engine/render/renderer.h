// The order in which a picture is drawn. See picture.h.
#pragma once

#include "appearance.h"
#include "engine/scenery/scenery_state.h"
#include "gl/render/collider_draw.h"

typedef struct renderer {
    list groups; // of appearance, in the order of drawing
    gpu_picture picture;
    gpu_collider_renderer colliders;
} renderer;

// The groups' summaries must be up to date.
void renderer_draw(renderer *to, const scenery *props, const silt_view *view, gpu_output output);
void renderer_free(renderer *to);
