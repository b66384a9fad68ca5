#include "png.h"

#include "base/error.h"
#include "base/os/output.h"

#include <libdeflate.h>
#include <silt/io.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 33 }; // the signature and the IHDR chunk

static void put_number(uint8_t bytes[4], uint32_t number) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(number >> (24 - 8 * i));
    }
}

static void write_chunk(FILE *stream, const char *type, const void *data, size_t size) {
    uint8_t number[4];
    put_number(number, (uint32_t)size);
    fwrite(number, 1, 4, stream);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, size, stream);
    put_number(number, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
    fwrite(number, 1, 4, stream);
}

// Each row starts with a byte for its filter, which is none. Without alpha, this writes one byte
// past the last row.
static void fill_rows(uint8_t *rows, const uint8_t *pixels, size_t width, size_t height,
                      bool alpha) {
    for (size_t y = 0; y < height; y++, pixels += 4 * width) {
        *rows++ = 0;
        if (alpha) {
            memcpy(rows, pixels, 4 * width);
            rows += 4 * width;
        }
        for (size_t x = 0; !alpha && x < width; x++, rows += 3) {
            memcpy(rows, pixels + 4 * x, 4);
        }
    }
}

// On pictures of particles, libdeflate's fastest level with no row filter is over ten times as fast
// as stb_image_write, and its files are smaller.
static bool encode(FILE *stream, const uint8_t *pixels, uint32_t width, uint32_t height,
                   bool alpha) {
    size_t size = ((size_t)width * (alpha ? 4 : 3) + 1) * height;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t room = compressor ? libdeflate_zlib_compress_bound(compressor, size) : 0;
    uint8_t *rows = compressor ? malloc(size + room) : NULL;
    bool encoded = rows != NULL;
    if (encoded) {
        fill_rows(rows, pixels, width, height, alpha);
        size_t compressed = libdeflate_zlib_compress(compressor, rows, size, rows + size, room);
        uint8_t header[13] = {[8] = 8, [9] = alpha ? 6 : 2}; // the bits of a channel, and which
        put_number(header, width);
        put_number(header + 4, height);
        fputs("\x89PNG\r\n\x1a\n", stream);
        write_chunk(stream, "IHDR", header, sizeof header);
        write_chunk(stream, "sRGB", (const uint8_t[]){0}, 1); // perceptual
        write_chunk(stream, "IDAT", rows + size, compressed);
        write_chunk(stream, "IEND", "", 0);
    }
    free(rows);
    libdeflate_free_compressor(compressor);
    return encoded;
}

// NOLINTNEXTLINE(readability-non-const-parameter): as it was released
bool silt_png_write(const char *path, uint8_t *pixels, int width, int height, bool alpha,
                    silt_error *error) {
    RETURN_IF_NULL(false, error, path, pixels);
    if (width < 1 || height < 1 || width > PNG_MAX_SIDE || height > PNG_MAX_SIDE) {
        return silt_fail(error, SILT_ERROR_LIMIT, "each side of a PNG must be 1 to %d pixels",
                         PNG_MAX_SIDE);
    }
    os_output output;
    if (!os_output_open(&output, path, true, error)) {
        return false;
    }
    bool encoded = encode(output.stream, pixels, (uint32_t)width, (uint32_t)height, alpha) ||
                   silt_out_of_memory(error);
    return os_output_close(&output, encoded, error);
}

bool silt_png_is_whole(const char *path, int *width, int *height, bool *alpha) {
    RETURN_IF_NULL(false, NULL, path, width, height, alpha);
    uint8_t start[HEADER_SIZE];
    char end[8];
    if (!os_read_part(path, 0, start, sizeof start) || memcmp(start, "\x89PNG", 4) != 0 ||
        !os_read_part(path, -(long)sizeof end, end, sizeof end) || memcmp(end, "IEND", 4) != 0) {
        return false;
    }
    *width = start[17] << 16 | start[18] << 8 | start[19];
    *height = start[21] << 16 | start[22] << 8 | start[23];
    *alpha = (start[25] & 4) != 0;
    return true;
}
