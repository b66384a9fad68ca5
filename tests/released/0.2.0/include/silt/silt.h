// silt: a GPU particle engine and renderer that needs only OpenGL.
//
// A descriptor starts from its `_defaults()` function, which also records the struct's size, so
// that a program built against this header keeps working as the struct grows. Descriptors and
// strings are copied. Given NULL for a handle, name or descriptor, a function that can fail gives
// SILT_ERROR_INPUT, and any other does nothing.
#ifndef SILT_H
#define SILT_H

#include "access.h"
#include "animation.h"
#include "debug.h"
#include "device.h"
#include "probe.h"
#include "render.h"
#include "scenery.h"
#include "solver.h"
#include "world.h"

#endif
