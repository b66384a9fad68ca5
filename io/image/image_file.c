#include "image_file.h"

#include "base/os/file.h"

#include <stdlib.h>

#ifndef __clang_analyzer__ // stb's own code is not this project's to lint
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#define STBI_NO_STDIO
#include <stb/stb_image.h>

uint8_t *image_read(const char *path, int max_side, int *width, int *height, silt_error *error) {
    size_t size = 0;
    stbi_uc *file = (stbi_uc *)os_read_file(path, (size_t)64 << 20, &size, error);
    if (!file) {
        return NULL;
    }
    bool known = stbi_info_from_memory(file, (int)size, width, height, NULL);
    bool fits = known && *width <= max_side && *height <= max_side;
    uint8_t *pixels = fits ? stbi_load_from_memory(file, (int)size, width, height, NULL, 4) : NULL;
    if (known && !fits) {
        silt_fail(error, SILT_ERROR_LIMIT, "%s is %d x %d pixels, and the limit is %d a side", path,
                  *width, *height, max_side);
    } else if (!pixels) {
        silt_fail(error, SILT_ERROR_INPUT, "%s is not a whole PNG or JPEG image", path);
    }
    free(file);
    return pixels;
}
