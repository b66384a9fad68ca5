// Reading and checking a view.
#ifndef ENGINE_VIEW_CHECK_H
#define ENGINE_VIEW_CHECK_H

#include <silt/render.h>

bool view_read(silt_view *known, const silt_view *view, int dimensions, silt_error *error);

#endif
