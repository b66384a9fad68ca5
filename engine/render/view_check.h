// Reading and checking a view.
#pragma once

#include <silt/render.h>

bool view_read(silt_view *known, const silt_view *view, int dimensions, silt_error *error);
