// OpenEXR files, through the C library of OpenEXR 3.1 and later, which is optional.
#pragma once

#include "base/error.h"

#define HALF_MAX 65504.0F

static inline bool exr_is_built_in(silt_error *error) {
#ifdef SILT_HAVE_OPENEXR
    (void)error;
    return true;
#elif defined __EMSCRIPTEN__
    return silt_fail(error, SILT_ERROR_UNSUPPORTED, "a browser cannot read EXR; use a .hdr file");
#else
    return silt_fail(error, SILT_ERROR_UNSUPPORTED,
                     "this silt was built without OpenEXR; install libopenexr-dev, version 3.1 or "
                     "later, and build it again");
#endif
}

// The display window as RGB, to be freed. Neither side may be longer than `max_side`.
float *exr_read_rgb(const char *path, int max_side, int *width, int *height, silt_error *error);
