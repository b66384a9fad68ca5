// The fraction that a number stands for, as frame rates are written.
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct fraction {
    uint32_t numerator, denominator;
} fraction;

// The first convergent of a positive number's continued fraction that is within a relative
// `tolerance` of it, or else the last whose terms are at most `limit`. If there is none, one of its
// terms is 0.
static inline fraction nearest_fraction(double value, double tolerance, uint32_t limit) {
    fraction before = {0, 1};
    fraction best = {1, 0};
    for (double rest = value;; rest = 1 / (rest - floor(rest))) {
        double numerator = floor(rest) * best.numerator + before.numerator;
        double denominator = floor(rest) * best.denominator + before.denominator;
        if (!(numerator <= limit && denominator <= limit)) {
            return best;
        }
        before = best;
        best = (fraction){(uint32_t)numerator, (uint32_t)denominator};
        if (fabs(numerator / denominator - value) <= tolerance * value) {
            return best;
        }
    }
}
