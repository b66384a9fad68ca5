// Each particle's colour as its group's style has it, before lighting.
#pragma once

#include "export_table.h"

typedef struct export_palette {
    silt_gradient gradient;
    float range[2];
    export_cells shown[3]; // a scalar, or a vector whose length counts
    bool is_length;
    bool by_life;
    const float *ages, *lifetimes;
    const uint32_t *own; // NULL unless the solver's colour field shows
} export_palette;

bool export_palette_of(const export_group *source, export_palette *palette, silt_error *error);
// The curve at the particle's share of its life, or 1 if it has no stops.
float export_over_life(const export_palette *palette, const silt_curve *curve, size_t particle);
// As 0xrrggbb, in sRGB. This follows silt_color_of in shaders/render/style.glsl.
uint32_t export_color(const export_palette *palette, size_t particle);
