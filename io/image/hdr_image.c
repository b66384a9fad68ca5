// Images in linear light, for environments.
#include "base/allocate.h"
#include "base/os/file.h"
#include "base/srgb.h"
#include "exr.h"
#include "image_file.h"

#include <silt/io.h>

// This copy of stb is apart from image_file.c's, so that a texture cannot be a Radiance file.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_image.h>

enum { HEAD_SIZE = 4096, RGBE_SIZE = 4 };

typedef struct byte_source {
    const char *next;
    size_t left;
    bool ran_out;
} byte_source;

// stb does not notice the end of a Radiance file, and before its version 2.28 reads zeros there for
// ever. Newlines end each of its loops. It asks for a buffer's worth, or for the rest of a pixel.
static int feed(void *user, char *data, int size) {
    byte_source *source = user;
    if (source->left < (size_t)(size > RGBE_SIZE ? 1 : size)) {
        source->ran_out = true;
        memset(data, '\n', (size_t)size);
        return size;
    }
    size_t count = source->left < (size_t)size ? source->left : (size_t)size;
    memcpy(data, source->next, count);
    source->next += count;
    source->left -= count;
    return (int)count;
}

static int never_ends(void *user) {
    (void)user;
    return 0;
}

static float *read_radiance(const char *path, int *width, int *height, silt_error *error) {
    static const stbi_io_callbacks reader = {.read = feed, .eof = never_ends};
    size_t size = 0;
    char *file = os_read_file(path, INT32_MAX, &size, error);
    if (!file) {
        return NULL;
    }
    // Run lengths cannot put more than 16 pixels in a byte.
    byte_source source = {file, size, false};
    bool sized = stbi_info_from_memory((uint8_t *)file, (int)size, width, height, NULL) &&
                 *width > 0 && *height > 0 && (int64_t)*width * *height / 16 <= (int64_t)size;
    float *pixels =
        sized ? stbi_loadf_from_callbacks(&reader, &source, width, height, NULL, 3) : NULL;
    free(file);
    if (!pixels || source.ran_out) {
        free(pixels);
        silt_fail(error, SILT_ERROR_INPUT,
                  "%s is not a whole Radiance image in RGBE, with its rows from the top (-Y +X)",
                  path);
        return NULL;
    }
    return pixels;
}

static float *read_srgb(const char *path, int *width, int *height, silt_error *error) {
    image read = image_read(path, SILT_MAX_ENVIRONMENT, error);
    size_t count = (size_t)read.width * (size_t)read.height * 3;
    float *pixels = read.pixels ? allocate_or_fail(count, sizeof(float), error) : NULL;
    float linear[256];
    for (int level = 0; level < 256; level++) {
        linear[level] = srgb_to_linear((float)level / 255);
    }
    for (size_t i = 0; pixels && i < count; i++) {
        pixels[i] = linear[read.pixels[i + i / 3]];
    }
    free(read.pixels);
    *width = read.width;
    *height = read.height;
    return pixels;
}

// By its first bytes, whatever its name is.
static float *read_any(const char *path, int *width, int *height, silt_error *error) {
    uint8_t head[HEAD_SIZE] = {0};
    uint64_t size = os_file_size(path);
    size = size < sizeof head ? size : sizeof head;
    os_read_part(path, 0, head, (size_t)size);
    if (memcmp(head, "v/1\x01", 4) == 0) {
        return exr_read_rgb(path, SILT_MAX_ENVIRONMENT, width, height, error);
    }
    if (memcmp(head, "#?", 2) == 0) {
        // The head is enough to refuse a large one, unless its comments are very long.
        stbi_info_from_memory(head, (int)size, width, height, NULL);
        return image_fits(path, *width, *height, SILT_MAX_ENVIRONMENT, error)
                   ? read_radiance(path, width, height, error)
                   : NULL;
    }
    if (head[0] == 0xff || head[0] == 0x89) {
        return read_srgb(path, width, height, error);
    }
    silt_fail(error, SILT_ERROR_INPUT, "%s is not a Radiance, EXR, PNG or JPEG image", path);
    return NULL;
}

float *silt_hdr_image_load(const char *path, int *width, int *height, silt_error *error) {
    RETURN_IF_NULL(NULL, error, path, width, height);
    *width = *height = 0;
    float *pixels = os_is_readable(path, error) ? read_any(path, width, height, error) : NULL;
    if (!pixels || !image_fits(path, *width, *height, SILT_MAX_ENVIRONMENT, error)) {
        free(pixels);
        *width = *height = 0;
        return NULL;
    }
    // Infinity is nearly always a sun that was too bright for a half float.
    for (size_t i = 0; i < (size_t)*width * (size_t)*height * 3; i++) {
        pixels[i] = pixels[i] == INFINITY ? HALF_MAX : pixels[i] > 0 ? pixels[i] : 0;
    }
    return pixels;
}
