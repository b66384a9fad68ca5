// The arrays of a silt_layers.
#pragma once

#include <silt/io.h>

size_t layers_pixel_size(uint32_t passes); // in bytes, with the colour
// Those that it has all the arrays for.
uint32_t layers_passes(const silt_layers *layers);
// Fills each array of `to`. `from` must have them too.
void layers_copy(const silt_layers *to, const silt_layers *from, size_t pixels);
// Reads a caller's layers, which must have a colour and these passes.
bool layers_read(silt_layers *known, const silt_layers *given, uint32_t passes, silt_error *error);
