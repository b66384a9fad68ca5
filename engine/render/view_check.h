// Reading and checking a view.
#pragma once

#include <silt/render.h>

bool view_read(silt_view *known, const silt_view *view, int dimensions, silt_error *error);
// As silt_view_fit.
bool view_fit(silt_view *view, const silt_world_desc *domain, silt_error *error);
