// The faces of a solid that other groups touch.
#pragma once

#include <silt/plugin.h>

// Makes the set `skin`, of the faces that only one of these simplices has. In 2D each is an edge,
// with its end repeated. Returns false if memory runs out.
bool find_skin(silt_batch *batch, const silt_corners *simplices, uint32_t count, int dimensions);
