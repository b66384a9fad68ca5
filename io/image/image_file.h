// Reading a PNG or JPEG file.
#pragma once

#include <silt/base.h>

// RGBA bytes, top row first, to be freed. Neither side may be longer than `max_side`.
uint8_t *image_read(const char *path, int max_side, int *width, int *height, silt_error *error);
