// OpenEXR files, through the C library of OpenEXR 3.1 and later, which is optional.
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <silt/io.h>

#define HALF_MAX 65504.0F
#define EXR_TRANSPARENT "siltTransparent" // an attribute

enum { EXR_MAX_SIDE = 16384 };

static inline bool exr_fits(int width, int height, silt_error *error) {
    return (width >= 1 && height >= 1 && width <= EXR_MAX_SIDE && height <= EXR_MAX_SIDE) ||
           silt_fail(error, SILT_ERROR_LIMIT, "each side of an EXR must be 1 to %d pixels",
                     EXR_MAX_SIDE);
}

#ifdef SILT_HAVE_OPENEXR
#include <openexr.h>

// The library would print its errors.
static inline void exr_keep_quiet(exr_const_context_t context, exr_result_t code,
                                  const char *message) {
    (void)context, (void)code, (void)message;
}
#endif

// exr_header.c

// What a file says of its picture. Another thread can write it while the world goes on.
typedef struct exr_header {
    silt_view view; // with no `fit`
    bool flat;      // it is of a 2D world
    float to_camera[4][4], to_ndc[4][4];
    text objects; // a line for each number of `objectId`, from 1; to be freed
} exr_header;

// Replaces what `header` held, which is zero at first.
bool exr_describe(exr_header *header, const silt_world *world, const silt_view *view,
                  silt_error *error);

// exr_write.c

bool exr_write(const char *path, const exr_header *header, const silt_layers *layers,
               silt_error *error);
uint32_t exr_pass_of(const char *name); // of a channel, or 0

// exr_read.c

// The display window as RGB, to be freed. Neither side may be longer than `max_side`.
float *exr_read_rgb(const char *path, int max_side, int *width, int *height, silt_error *error);
