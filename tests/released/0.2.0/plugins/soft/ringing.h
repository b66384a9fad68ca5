// How fast the joined particles can vibrate, which limits the step.
#pragma once

#include <silt/plugin.h>

// New elements, as they are at rest.
typedef struct rest_elements {
    int dimensions;
    uint32_t particle_count;
    const silt_corners *corners;
    const float (*inverses)[9];
    const float *weights, *volumes;
    const uint32_t *chosen; // those to take account of
    uint32_t chosen_count;
} rest_elements;

// The terms of the stiffness: with mu, with the lambda of each particle's mean volume, and with
// that of each element's own.
typedef enum stiffness_term { TERM_SHEAR, TERM_BULK, TERM_OWN_BULK, TERMS } stiffness_term;

// The largest eigenvalue of one term with a modulus of 1, or -1 if memory runs out. Over a
// particle's mass, it is the square of the highest angular frequency.
double highest_stiffness(const rest_elements *elements, stiffness_term term);
