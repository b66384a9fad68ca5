// Seeded random numbers: SplitMix64 (Steele, Lea and Flood 2014).
#pragma once

#include <math.h>
#include <stdint.h>

static inline uint64_t random_bits(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

// Makes the stream depend on `value` too.
static inline void random_mix(uint64_t *state, uint64_t value) {
    *state = random_bits(state) ^ value;
}

static inline double random_between(uint64_t *state, double low, double high) {
    return low + (high - low) * 0x1p-53 * (double)(random_bits(state) >> 11);
}

// Box and Muller 1958.
static inline double random_normal(uint64_t *state) {
    double size = sqrt(-2 * log(1 - random_between(state, 0, 1)));
    return size * cos(random_between(state, 0, 2 * M_PI));
}
