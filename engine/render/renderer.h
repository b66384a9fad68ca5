// A whole picture: every moment that its shutter is open for, and then what a lens adds.
#pragma once

#include "stage.h"

// The groups' summaries must be up to date.
void renderer_draw(renderer *to, const scenery *props, const silt_view *view, gpu_output output);
void renderer_draw_layers(renderer *to, const scenery *props, const silt_view *view,
                          const silt_layers *layers);
void renderer_free(renderer *to);
