// PNG encoding.
#ifndef IO_PNG_H
#define IO_PNG_H

#include <silt/base.h>

// The encoder counts bytes in an int.
enum { PNG_MAX_SIDE = 16384 };

// Writes opaque RGBA pixels, top row first, and scrambles them. Any thread may call it.
bool png_write(const char *path, uint8_t *pixels, int width, int height, silt_error *error);

#endif
