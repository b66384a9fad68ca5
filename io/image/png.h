// The limit of the PNG encoder.
#pragma once

#include <silt/base.h>

// The pixels go in one chunk, which holds less than 2 GiB.
enum { PNG_MAX_SIDE = 16384 };
