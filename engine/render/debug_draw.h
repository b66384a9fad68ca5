// Grids, colliders and hierarchies as lines. See silt_debug_draw.
#pragma once

#include "gl/render/lines.h"
#include "renderer.h"

void debug_draw(gpu_lines *lines, const scenery *props, list groups, uint32_t what, uint32_t level);
