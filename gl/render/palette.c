#include "palette.h"

#include <math.h>

enum { STOPS = 9 };

// Even samples of the maps of van der Walt, Smith and Firing (CC0), whose lightness rises evenly.
static const uint32_t colormaps[][STOPS] = {
    [SILT_COLORMAP_VIRIDIS] = {0x440154, 0x472d7b, 0x3b528b, 0x2c728e, 0x21918c, 0x28ae80, 0x5ec962,
                               0xaddc30, 0xfde725},
    [SILT_COLORMAP_PLASMA] = {0x0d0887, 0x4c02a1, 0x7e03a8, 0xaa2395, 0xcc4778, 0xe66c5c, 0xf89540,
                              0xfdc527, 0xf0f921},
    [SILT_COLORMAP_INFERNO] = {0x000004, 0x210c4a, 0x57106e, 0x8a226a, 0xbc3754, 0xe45a31, 0xf98e09,
                               0xf9cb35, 0xfcffa4},
    [SILT_COLORMAP_MAGMA] = {0x000004, 0x1d1147, 0x51127c, 0x832681, 0xb73779, 0xe75263, 0xfc8961,
                             0xfec488, 0xfcfdbf},
};

silt_gradient gpu_gradient_of(const silt_style *style, bool mapped) {
    if (style->color_over_life.count || (mapped && style->gradient.count)) {
        return style->color_over_life.count ? style->color_over_life : style->gradient;
    }
    silt_gradient gradient = {.count = mapped ? STOPS : 1};
    for (uint32_t stop = 0; stop < gradient.count; stop++) {
        for (int channel = 0; channel < 3; channel++) {
            uint32_t byte = colormaps[style->colormap][stop] >> (16 - 8 * channel) & 0xff;
            gradient.colors[stop][channel] = mapped ? (float)byte / 255 : style->color[channel];
        }
    }
    return gradient;
}

// Without a range, the map covers three deviations either side of the mean, within the values that
// occur. Unlike the extremes alone, that holds still from frame to frame.
void gpu_range_of(const silt_style *style, gpu_reducer *reducer, gpu_particles *particles,
                  gpu_quantity shown, double range[2]) {
    double low = style->range[0];
    double high = style->range[1];
    if (low == high) {
        silt_spread spread = gpu_reduce_quantity(reducer, particles, shown);
        // The squares of very small values underflow, and leave no deviation.
        double width = spread.max - spread.min;
        double reach = spread.deviation > 0 ? fmax(3 * spread.deviation, width / 100) : width;
        low = fmax(spread.min, spread.mean - reach);
        high = fmin(spread.max, spread.mean + reach);
        if (high - low <= 1e-6 * fabs(high)) { // all alike: the middle of the map
            low -= 1 + fabs(low);
            high += 1 + fabs(high);
        }
    }
    range[0] = low;
    range[1] = high;
}
