#include "exr_picture.h"

static void keep_attributes(exr_picture *picture, const EXRHeader *header) {
    picture->attribute_count = header->num_custom_attributes;
    picture->attributes = test_alloc((size_t)picture->attribute_count, sizeof(EXRAttribute));
    for (int i = 0; i < picture->attribute_count; i++) {
        EXRAttribute *kept = &picture->attributes[i];
        *kept = header->custom_attributes[i];
        kept->value =
            memcpy(test_alloc((size_t)kept->size + 1, 1), kept->value, (size_t)kept->size);
    }
}

exr_picture read_exr(const char *name) {
    const char *path = scratch_path(name);
    EXRVersion version;
    EXRHeader header;
    EXRImage image;
    InitEXRHeader(&header);
    InitEXRImage(&image);
    const char *fault = "there is no such EXR file";
    CHECK(!ParseEXRVersionFromFile(&version, path) &&
              !ParseEXRHeaderFromFile(&header, &version, path, &fault),
          "%s: %s", name, fault);
    exr_picture picture = {.count = header.num_channels, .layout = ""};
    for (int c = 0; c < picture.count; c++) {
        int type = header.pixel_types[c];
        picture.layout =
            test_format("%s%s:%c ", picture.layout, header.channels[c].name, "uhf"[type]);
        header.requested_pixel_types[c] =
            type == TINYEXR_PIXELTYPE_HALF ? TINYEXR_PIXELTYPE_FLOAT : type;
    }
    CHECK(!LoadEXRImageFromFile(&image, &header, path, &fault), "%s: %s", name, fault);
    picture.width = image.width;
    picture.height = image.height;
    picture.names = (const char **)test_alloc((size_t)picture.count, sizeof *picture.names);
    picture.planes = (double **)test_alloc((size_t)picture.count, sizeof *picture.planes);
    size_t pixels = (size_t)image.width * (size_t)image.height;
    for (int c = 0; c < picture.count; c++) {
        picture.names[c] = test_format("%s", header.channels[c].name);
        picture.planes[c] = test_alloc(pixels, sizeof(double));
        for (size_t i = 0; i < pixels; i++) {
            picture.planes[c][i] = header.requested_pixel_types[c] == TINYEXR_PIXELTYPE_UINT
                                       ? (double)((const uint32_t *)image.images[c])[i]
                                       : ((const float *)image.images[c])[i];
        }
    }
    keep_attributes(&picture, &header);
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
    return picture;
}

const double *plane_of(const exr_picture *picture, const char *channel) {
    for (int c = 0; c < picture->count; c++) {
        if (strcmp(picture->names[c], channel) == 0) {
            return picture->planes[c];
        }
    }
    test_fail(__FILE__, __LINE__, "%s is not among %s", channel, picture->layout);
}

const void *attribute_of(const exr_picture *picture, const char *name, const char *type) {
    for (int i = 0; i < picture->attribute_count; i++) {
        const EXRAttribute *found = &picture->attributes[i];
        if (strcmp(found->name, name) == 0 && strcmp(found->type, type) == 0) {
            return found->value;
        }
    }
    test_fail(__FILE__, __LINE__, "there is no %s %s", type, name);
}
