// The limit of the PNG encoder.
#ifndef IO_PNG_H
#define IO_PNG_H

#include <silt/base.h>

// The encoder counts bytes in an int.
enum { PNG_MAX_SIDE = 16384 };

#endif
