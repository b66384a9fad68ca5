// What the tests of pictures share.
#pragma once

#include "harness.h"

enum { WIDTH = 200, HEIGHT = 100, PIXELS = WIDTH * HEIGHT };

typedef const uint8_t (*picture)[WIDTH][4];

typedef const float (*linear_picture)[WIDTH][4];

extern silt_view view;

// In 2D the domain fills the picture at 100 pixels a metre. In 3D the eye is 5 m from the origin,
// where a metre is 20 pixels.
void open_scene(int dimensions);
bool try_to_draw(uint8_t *pixels);
picture draw(const silt_style *style); // NULL keeps the first group's own
linear_picture draw_light(const silt_style *style);
// The sum of a channel over the picture.
double total_light(linear_picture seen, int channel);
// Loads these lines as a 3D scene in a wide domain, seen straight on at 20 pixels a metre.
void load_flat_on(const char *yaml);
// Lights the world equally from every side.
void set_even_sky(float light);
silt_style plain(silt_draw how, float red, float green, float blue);

double to_linear(double srgb); // IEC 61966-2-1
double to_srgb(double linear);
