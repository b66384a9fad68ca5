// Pictures of a simulation that are kept in memory, to compare and to blend.
#pragma once

#include "setup.h"

// It has RGBA bytes, or else layers in linear light.
typedef struct still {
    uint8_t *pixels;
    silt_layers *layers;
    silt_view view;
    size_t nearest; // the index of the still whose passes and view go with its colour
} still;

typedef struct stills {
    simulation *sim;
    silt_canvas *canvas;
    size_t count, values; // each has four values a pixel
    still *all;
} stills;

size_t stills_bytes_each(const simulation *sim, bool linear); // at most
// These leave their failure in the simulation.
bool stills_create(stills *kept, simulation *sim, size_t count, bool linear);
// Draws the world as it is, from where the camera is in that frame.
bool stills_draw(stills *kept, size_t index, uint32_t frame);
bool stills_record(const stills *kept, size_t index, silt_recorder *recorder, const char *path);
void stills_free(stills *kept);

// The sum over all pixels of how much two differ in alpha, and in colour times alpha.
double stills_difference(const stills *kept, size_t a, size_t b);
// Takes one this share of the way to another. Passes cannot be mixed, and are the nearer one's.
void stills_blend(stills *kept, size_t index, size_t towards, double share);
