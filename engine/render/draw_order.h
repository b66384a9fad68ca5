// The order in which one moment of a world is drawn, into GPU_IMAGE_LIGHT. See picture.h.
#pragma once

#include "stage.h"

// What a picture of this view needs. The groups need not be prepared.
uint32_t features_for(const renderer *to, const silt_view *view);
void draw_moment(renderer *to);
