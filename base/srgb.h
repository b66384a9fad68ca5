// Between sRGB and linear light (IEC 61966-2-1).
#pragma once

#include <math.h>

static inline float srgb_to_linear(float srgb) {
    return srgb < 0.04045F ? srgb / 12.92F : powf((srgb + 0.055F) / 1.055F, 2.4F);
}

static inline float linear_to_srgb(float linear) {
    return linear < 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}
