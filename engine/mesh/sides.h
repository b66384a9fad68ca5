// Which elements lie side by side.
#pragma once

#include "base/error.h"

#include <silt/plugin.h>

#define NO_MATE UINT32_MAX

// Side k of a triangle or a tetrahedron is the one opposite corner k, and has the number `corners`
// times the element's, plus k. Returns the side that each coincides with, or NO_MATE. Where more
// than two do, they are paired off in order.
uint32_t *pair_sides(sticky_error *errors, const silt_corners *elements, uint32_t count,
                     uint32_t corners);
// Says which triangles to turn over, so that each is wound as those beside it are.
bool *find_reversed(sticky_error *errors, const silt_corners *triangles, uint32_t count);
