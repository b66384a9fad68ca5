#include "png.h"

#include "base/error.h"
#include "base/os/output.h"

#include <libdeflate.h>
#include <stdlib.h>

// On pictures of particles, libdeflate's fastest level with no row filter is about ten times as
// fast as stb's own compressor, and its files are smaller.
__attribute__((used)) static unsigned char *compress(const unsigned char *data, int size,
                                                     int *compressed_size, int quality) {
    (void)quality;
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    if (!compressor) {
        return NULL;
    }
    size_t room = libdeflate_zlib_compress_bound(compressor, (size_t)size);
    unsigned char *compressed = malloc(room);
    if (compressed) {
        *compressed_size =
            (int)libdeflate_zlib_compress(compressor, data, (size_t)size, compressed, room);
    }
    libdeflate_free_compressor(compressor);
    return compressed;
}

#ifndef __clang_analyzer__ // stb's own code is not this project's to lint
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress
#define STBIW_CRC32(data, size) libdeflate_crc32(0, data, (size_t)(size))
#include <silt/io.h>
#include <stb/stb_image_write.h>

// stb keeps this in a global, so it is set before any thread can read it.
__attribute__((constructor)) static void choose_no_filter(void) {
    stbi_write_force_png_filter = 0;
}

enum { HEADER_SIZE = 33 }; // the signature and the IHDR chunk

// stb hands over the whole file at once. A chunk that says "sRGB, perceptual" goes after its
// header.
static void write_marked(void *stream, void *data, int size) {
    static const uint8_t srgb[] = {0, 0, 0, 1, 's', 'R', 'G', 'B', 0, 0xae, 0xce, 0x1c, 0xe9};
    fwrite(data, 1, HEADER_SIZE, stream);
    fwrite(srgb, 1, sizeof srgb, stream);
    fwrite((uint8_t *)data + HEADER_SIZE, 1, (size_t)size - HEADER_SIZE, stream);
}

bool silt_png_write(const char *path, uint8_t *pixels, int width, int height, bool alpha,
                    silt_error *error) {
    RETURN_IF_NULL(false, error, path, pixels);
    if (width < 1 || height < 1 || width > PNG_MAX_SIDE || height > PNG_MAX_SIDE) {
        return silt_fail(error, SILT_ERROR_LIMIT, "each side of a PNG must be 1 to %d pixels",
                         PNG_MAX_SIDE);
    }
    for (size_t i = 0, count = (size_t)width * (size_t)height; !alpha && i < count; i++) {
        memmove(pixels + 3 * i, pixels + 4 * i, 4);
    }
    os_output output;
    if (!os_output_open(&output, path, true, error)) {
        return false;
    }
    int channels = alpha ? 4 : 3;
    bool encoded = stbi_write_png_to_func(write_marked, output.stream, width, height, channels,
                                          pixels, channels * width) ||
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
