#include "layers.h"

#include "base/allocate.h"
#include "exr.h"

#include <stddef.h>

static const struct {
    uint32_t pass;
    size_t member, pixel_size;
} arrays[] = {
    {0, offsetof(silt_layers, color), sizeof(float[4])},
    {SILT_PASS_DEPTH, offsetof(silt_layers, depth), sizeof(float)},
    {SILT_PASS_NORMAL, offsetof(silt_layers, normal), sizeof(float[3])},
    {SILT_PASS_MOTION, offsetof(silt_layers, motion), sizeof(float[2])},
    {SILT_PASS_ID, offsetof(silt_layers, id), sizeof(uint32_t)},
    {SILT_PASS_ID, offsetof(silt_layers, object), sizeof(uint32_t)},
};

static void *array_of(const silt_layers *layers, size_t index) {
    void *array = NULL;
    memcpy((void *)&array, (const char *)layers + arrays[index].member, sizeof array);
    return array;
}

size_t layers_pixel_size(uint32_t passes) {
    size_t size = 0;
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        size += arrays[i].pass & ~passes ? 0 : arrays[i].pixel_size;
    }
    return size;
}

uint32_t layers_passes(const silt_layers *layers) {
    uint32_t passes = SILT_ALL_PASSES;
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        passes &= ~(array_of(layers, i) ? 0 : arrays[i].pass);
    }
    return passes;
}

void layers_copy(const silt_layers *to, const silt_layers *from, size_t pixels) {
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        if (array_of(to, i)) {
            memcpy(array_of(to, i), array_of(from, i), pixels * arrays[i].pixel_size);
        }
    }
}

bool layers_read(silt_layers *known, const silt_layers *given, uint32_t passes, silt_error *error) {
    *known = (silt_layers){.size = sizeof *known};
    return silt_read_desc(known, given, "silt_layers", error) &&
           no_fault(!known->color                  ? "an EXR file needs the layer `color`"
                    : !known->id != !known->object ? "the layers `id` and `object` go together"
                    : passes & ~layers_passes(known)
                        ? "the layers lack one of the recorder's passes"
                        : NULL,
                    error);
}

silt_layers *silt_layers_create(int width, int height, uint32_t passes, silt_error *error) {
    if (!exr_fits(width, height, error) ||
        !no_fault(passes & ~(uint32_t)SILT_ALL_PASSES ? "there is no such pass" : NULL, error)) {
        return NULL;
    }
    // The struct has the room of a few more pixels.
    size_t pixels = (size_t)width * (size_t)height;
    silt_layers *layers =
        allocate_or_fail(pixels + sizeof *layers, layers_pixel_size(passes), error);
    if (!layers) {
        return NULL;
    }
    layers->size = sizeof *layers;
    char *next = (char *)(layers + 1);
    for (size_t i = 0; i < SILT_COUNT(arrays); i++) {
        if (!(arrays[i].pass & ~passes)) {
            memcpy((char *)layers + arrays[i].member, (const void *)&next, sizeof next);
            next += pixels * arrays[i].pixel_size;
        }
    }
    return layers;
}
