// The limit of the PNG encoder.
#pragma once

#include <silt/base.h>

// The encoder counts bytes in an int.
enum { PNG_MAX_SIDE = 16384 };
