// Reading a PNG or JPEG file.
#pragma once

#include <silt/base.h>

enum { IMAGE_MAX_BYTES = 64 << 20, IMAGE_MAX_SIDE = 8192 };

typedef struct image {
    uint8_t *pixels; // RGBA bytes, top row first, to be freed; NULL after a failure
    int width, height;
} image;

static inline uint8_t *image_pixel(const image *picture, int x, int y) {
    return &picture->pixels[4 * ((size_t)y * (size_t)picture->width + (size_t)x)];
}

// Neither side may be longer than `max_side`. `name` is for messages.
static inline bool image_fits(const char *name, int64_t width, int64_t height, int max_side,
                              silt_error *error) {
    return (width <= max_side && height <= max_side) ||
           silt_fail(error, SILT_ERROR_LIMIT,
                     "%s is %lld x %lld pixels, and the limit is %d a side", name, (long long)width,
                     (long long)height, max_side);
}

image image_decode(const uint8_t *file, size_t size, const char *name, int max_side,
                   silt_error *error);
image image_read(const char *path, int max_side, silt_error *error);
// The mean of a block of pixels, which ends before `right` and `bottom`.
void image_average(const image *picture, int left, int right, int top, int bottom, uint8_t mean[4]);
// Makes it smaller, in place, by the least whole factors that fit it into `max_side`.
void image_shrink(image *picture, int max_side);
