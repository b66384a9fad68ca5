// EXR files as TinyEXR reads them, which shares no code with the library that writes them.
#pragma once

#include "harness.h"

#include <tinyexr.h>

typedef struct exr_picture {
    int width, height, count;
    const char *layout; // each channel as NAME:h, NAME:f or NAME:u, with a space after it
    const char **names;
    double **planes;
    int attribute_count;
    EXRAttribute *attributes;
} exr_picture;

exr_picture read_exr(const char *name); // in the scratch directory
const double *plane_of(const exr_picture *picture, const char *channel);
const void *attribute_of(const exr_picture *picture, const char *name, const char *type);
