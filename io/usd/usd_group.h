// A group as UsdGeomPoints, and as a Mesh and BasisCurves where it is drawn as those.
#pragma once

#include "io/particles/export_table.h"
#include "usd_layer.h"

void usd_put_group(usd_layer *layer, usd_prim *prim, const export_group *source, int dimensions);
