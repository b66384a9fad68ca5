#include "image_file.h"

#include "base/os/file.h"
#include "jpeg_segments.h"

#include <math.h>
#include <stdlib.h>

#ifndef __clang_analyzer__ // stb's own code is not this project's to lint
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
// A damaged JPEG may use a Huffman table that it never gave, which stb does not clear.
#define STBI_MALLOC(size) calloc(1, size)
#define STBI_REALLOC realloc
#define STBI_FREE free
#include <stb/stb_image.h>

enum { CODE_LENGTHS = 16, MOST_CODES = 256 };

static bool tables_fit(const uint8_t *tables, size_t size) {
    size_t at = 0;
    size_t codes = 0;
    while (codes <= MOST_CODES && at + CODE_LENGTHS < size) {
        codes = 0;
        for (size_t length = 1; length <= CODE_LENGTHS; length++) {
            codes += tables[at + length];
        }
        at += 1 + CODE_LENGTHS + codes;
    }
    return codes <= MOST_CODES && at == size;
}

// Before its version 2.28, stb writes past a JPEG's Huffman table if that has too many codes.
static bool is_safe_for_stb(const uint8_t *file, size_t size) {
    bool safe = true;
    for (jpeg_segment segment = {0}; safe && jpeg_next_segment(file, size, &segment);) {
        safe = segment.marker != JPEG_HUFFMAN_TABLES ||
               (segment.bytes && tables_fit(segment.bytes, segment.size));
    }
    return safe;
}

image image_decode(const uint8_t *file, size_t size, const char *name, int max_side,
                   silt_error *error) {
    image read = {0};
    bool known = size <= INT32_MAX && is_safe_for_stb(file, size) &&
                 stbi_info_from_memory(file, (int)size, &read.width, &read.height, NULL);
    bool fits = known && image_fits(name, read.width, read.height, max_side, error);
    read.pixels =
        fits ? stbi_load_from_memory(file, (int)size, &read.width, &read.height, NULL, 4) : NULL;
    if (!read.pixels && (fits || !known)) {
        silt_fail(error, SILT_ERROR_INPUT, "%s is not a whole PNG or JPEG image", name);
    }
    return read;
}

image image_read(const char *path, int max_side, silt_error *error) {
    size_t size = 0;
    uint8_t *file = (uint8_t *)os_read_file(path, IMAGE_MAX_BYTES, &size, error);
    image read = file ? image_decode(file, size, path, max_side, error) : (image){0};
    free(file);
    return read;
}

// Colours count by their opacity, and by their squares, which are
// near enough to linear light.
void image_average(const image *picture, int left, int right, int top, int bottom,
                   uint8_t mean[4]) {
    double sums[4] = {0};
    for (int y = top; y < bottom; y++) {
        for (int x = left; x < right; x++) {
            const uint8_t *pixel = image_pixel(picture, x, y);
            for (int channel = 0; channel < 4; channel++) {
                sums[channel] += (channel < 3 ? pixel[channel] * pixel[channel] : 1) * pixel[3];
            }
        }
    }
    for (int channel = 0; channel < 3; channel++) {
        mean[channel] = (uint8_t)lround(sqrt(sums[channel] / fmax(sums[3], 1)));
    }
    mean[3] = (uint8_t)lround(sums[3] / ((right - left) * (bottom - top)));
}

void image_shrink(image *picture, int max_side) {
    const image whole = *picture;
    int across = (whole.width + max_side - 1) / max_side;
    int down = (whole.height + max_side - 1) / max_side;
    if (!whole.pixels || across * down == 1) {
        return;
    }
    int width = picture->width = (whole.width + across - 1) / across;
    int height = picture->height = (whole.height + down - 1) / down;
    uint8_t *next = picture->pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, next += 4) {
            image_average(&whole, x * whole.width / width, (x + 1) * whole.width / width,
                          y * whole.height / height, (y + 1) * whole.height / height, next);
        }
    }
}
