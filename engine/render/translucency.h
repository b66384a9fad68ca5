// The order of translucent groups in 3D.
#pragma once

#include "stage.h"

// Draws what of them lies behind the film, or else the rest, into the present targets.
void translucency_draw(renderer *to, bool behind);
