#include "png.h"

#include "os_file.h"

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
#include <stb/stb_image_write.h>

// stb keeps this in a global, so it is set before any thread can read it.
__attribute__((constructor)) static void choose_no_filter(void) {
    stbi_write_force_png_filter = 0;
}

static void write_bytes(void *stream, void *data, int size) {
    fwrite(data, 1, (size_t)size, stream);
}

bool png_write(const char *path, uint8_t *pixels, int width, int height, silt_error *error) {
    for (size_t i = 0, count = (size_t)width * (size_t)height; i < count; i++) {
        for (size_t channel = 0; channel < 3; channel++) {
            pixels[3 * i + channel] = pixels[4 * i + channel];
        }
    }
    os_output output;
    if (!os_output_open(&output, path, true, error)) {
        return false;
    }
    bool encoded =
        stbi_write_png_to_func(write_bytes, output.stream, width, height, 3, pixels, 3 * width) ||
        silt_out_of_memory(error);
    return os_output_close(&output, encoded, error);
}
