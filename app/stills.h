// Pictures of a simulation that are kept in memory, to compare and to blend.
#pragma once

#include "setup.h"

typedef struct stills {
    simulation *sim;
    silt_canvas *canvas;
    size_t bytes; // of each
    uint8_t *pixels;
} stills;

size_t stills_bytes_each(const simulation *sim);
// These leave their failure in the simulation.
bool stills_create(stills *kept, simulation *sim, size_t count);
// Draws the world as it is, from where the camera is in that frame.
bool stills_draw(stills *kept, size_t index, uint32_t frame);
void stills_free(stills *kept);

uint8_t *stills_at(const stills *kept, size_t index);
// The sum over all pixels of how much two differ in alpha, and in colour times alpha.
double stills_difference(const stills *kept, size_t a, size_t b);
// Takes one this share of the way to another.
void stills_blend(stills *kept, size_t index, size_t towards, double share);
