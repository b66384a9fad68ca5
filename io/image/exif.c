#include "exif.h"

#include "base/allocate.h"
#include "base/os/file.h"
#include "jpeg_segments.h"

enum { ORIENTATION_TAG = 0x112, ENTRY_SIZE = 12 };

typedef struct span {
    const uint8_t *bytes;
    size_t size;
    bool little_endian;
} span;

// 0 past the end.
static size_t number_at(span in, size_t at, size_t width) {
    size_t value = 0;
    for (size_t k = 0; at < in.size && width <= in.size - at && k < width; k++) {
        value = value << 8 | in.bytes[at + (in.little_endian ? width - 1 - k : k)];
    }
    return value;
}

static int orientation_in(span tiff) {
    size_t directory = number_at(tiff, 4, 4);
    for (size_t k = number_at(tiff, directory, 2); k-- > 0;) {
        size_t entry = directory + 2 + k * ENTRY_SIZE;
        size_t value = number_at(tiff, entry + 8, 2);
        if (number_at(tiff, entry, 2) == ORIENTATION_TAG && value >= 1 && value <= 8) {
            return (int)value;
        }
    }
    return 1;
}

int exif_orientation(const uint8_t *file, size_t size) {
    static const char name[] = "Exif\0";
    jpeg_segment segment = {0};
    while (jpeg_next_segment(file, size, &segment) && segment.marker != JPEG_START_OF_SCAN) {
        if (segment.marker == JPEG_APP1 && segment.size > sizeof name &&
            memcmp(segment.bytes, name, sizeof name) == 0) {
            const uint8_t *tiff = segment.bytes + sizeof name;
            return orientation_in((span){tiff, segment.size - sizeof name, tiff[0] == 'I'});
        }
    }
    return 1;
}

// Frees what it is given.
static image turn(image stored, int orientation, silt_error *error) {
    bool transposed = orientation >= 5;
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    image shown = {allocate_or_fail((size_t)stored.width * (size_t)stored.height, 4, error),
                   transposed ? stored.height : stored.width,
                   transposed ? stored.width : stored.height};
    for (int y = 0; shown.pixels && y < stored.height; y++) {
        for (int x = 0; x < stored.width; x++) {
            memcpy(image_pixel(&shown, transposed ? y : x, transposed ? x : y),
                   image_pixel(&stored, from_right ? stored.width - 1 - x : x,
                               from_bottom ? stored.height - 1 - y : y),
                   4);
        }
    }
    free(stored.pixels);
    return shown;
}

image image_read_upright(const char *path, int max_side, silt_error *error) {
    size_t size = 0;
    uint8_t *file = (uint8_t *)os_read_file(path, IMAGE_MAX_BYTES, &size, error);
    image read = file ? image_decode(file, size, path, max_side, error) : (image){0};
    int orientation = read.pixels ? exif_orientation(file, size) : 1;
    free(file);
    return orientation == 1 ? read : turn(read, orientation, error);
}
