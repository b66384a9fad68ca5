// A layer of USD text, all of whose values are time samples.
//
// The text must have each attribute's samples together, but they come a frame at a time. So they
// wait in a scratch file, in a linked list for each attribute, and memory holds only its ends.
#pragma once

#include "base/error.h"
#include "base/list.h"

#include <stdio.h>

typedef enum usd_scalar { USD_FLOAT, USD_UINT, USD_TOKEN } usd_scalar;
typedef enum usd_shape { USD_ARRAY, USD_SINGLE, USD_MATRIX } usd_shape;

// Its address is what tells it from another.
typedef struct usd_attribute {
    const char *declaration;   // its type and name
    const char *interpolation; // or NULL
    usd_scalar scalar;
    usd_shape shape;
    size_t width;     // of an element, in scalars
    int digits;       // of a float
    bool every_frame; // even if it has not changed, since another's samples must line up with it
    // What an array is in a frame that says nothing of it.
    const void *blank;
    size_t blank_count;
} usd_attribute;

typedef struct usd_prim {
    char *name;
    const char *type;
    const char *uniforms; // NULL, or lines of text, each with its newline
    char *label;          // NULL, or the name that it had before that was made valid
    list children, tracks;
} usd_prim;

typedef struct usd_layer {
    sticky_error errors;
    const char *path; // for messages
    FILE *scratch;
    uint64_t size;
    usd_prim root;
    bool has_frames;
    uint32_t first, last; // of the whole frames
    uint32_t frame;       // that is being added
} usd_layer;

// The layer starts as zeros, and is to be freed even after a failure. It keeps `path`.
bool usd_layer_open(usd_layer *layer, const char *path, silt_error *error);
void usd_layer_free(usd_layer *layer);

// These leave their failure in the layer, and then take and give NULL for a prim.
usd_prim *usd_child(const usd_prim *parent, const char *name); // or NULL
usd_prim *usd_define(usd_layer *layer, usd_prim *parent, const char *type, const char *name,
                     const char *uniforms);
// Elements are `stride` bytes apart. A token is its text, and `count` its length.
void usd_put(usd_layer *layer, usd_prim *prim, const usd_attribute *attribute, const void *values,
             size_t stride, size_t count);
void usd_end_frame(usd_layer *layer);

// Writes the whole frames, even if a later one failed.
bool usd_layer_write(usd_layer *layer, FILE *stream, double fps, silt_error *error);
