// A view as a UsdGeomCamera.
#pragma once

#include "usd_layer.h"

#include <silt/silt.h>

// The view is valid, and is not one that fits itself to the domain.
void usd_put_camera(usd_layer *layer, const silt_view *view, const silt_world_desc *world);
