// Reading a PNG or JPEG file.
#pragma once

#include <silt/base.h>

typedef struct image {
    uint8_t *pixels; // RGBA bytes, top row first, to be freed; NULL after a failure
    int width, height;
} image;

// Neither side may be longer than `max_side`. `name` is for messages.
image image_decode(const uint8_t *file, size_t size, const char *name, int max_side,
                   silt_error *error);
image image_read(const char *path, int max_side, silt_error *error);
// Makes it smaller, in place, by the least whole factors that fit it into `max_side`.
void image_shrink(image *picture, int max_side);
