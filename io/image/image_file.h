// Reading a PNG or JPEG file.
#ifndef IO_IMAGE_FILE_H
#define IO_IMAGE_FILE_H

#include <silt/base.h>

// RGBA bytes, top row first, to be freed. Neither side may be longer than `most`.
uint8_t *image_read(const char *path, int most, int *width, int *height, silt_error *error);

#endif
