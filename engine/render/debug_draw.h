// Grids, colliders and hierarchies as lines. See silt_debug_draw.
#ifndef ENGINE_DEBUG_DRAW_H
#define ENGINE_DEBUG_DRAW_H

#include "gl/render/lines.h"
#include "renderer.h"

void debug_draw(gpu_lines *lines, const scenery *props, list groups, uint32_t what, uint32_t level);

#endif
