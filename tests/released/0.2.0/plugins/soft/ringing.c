#include "ringing.h"

#include <math.h>
#include <stdlib.h>

// The stiffest mode is at some sharp bit of the surface. Power iteration soon finds one that stands
// out, and the margin allows for one that does not.
enum { ITERATIONS = 32 };
static const double margin = 1.15;

typedef struct vibration {
    double shift[3], force[3];
    double swelling, volume, weight; // summed over its elements
} vibration;

typedef struct strained_element {
    vibration *corners[4];
    double slopes[4][3]; // of each corner's shape function
    double gradient[3][3];
    double dilation, weight, volume;
} strained_element;

static strained_element strain_of(const rest_elements *elements, uint32_t chosen, vibration *mode) {
    int dimensions = elements->dimensions;
    uint32_t e = elements->chosen[chosen];
    strained_element s = {.weight = elements->weights[e], .volume = elements->volumes[e]};
    for (int k = 3; k >= 0; k--) {
        s.corners[k] = &mode[elements->corners[e][k]];
        for (int axis = 0; k > 0 && k <= dimensions && axis < dimensions; axis++) {
            s.slopes[k][axis] = elements->inverses[e][axis * dimensions + k - 1];
            s.slopes[0][axis] -= s.slopes[k][axis];
        }
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++) {
                s.gradient[row][column] += s.corners[k]->shift[row] * s.slopes[k][column];
            }
        }
    }
    s.dilation = s.gradient[0][0] + s.gradient[1][1] + s.gradient[2][2];
    return s;
}

// The kernels' forces, for a small strain.
static void find_forces(const rest_elements *elements, stiffness_term term, vibration *mode) {
    int corners = elements->dimensions + 1;
    for (uint32_t e = 0; term == TERM_BULK && e < elements->chosen_count; e++) {
        strained_element s = strain_of(elements, e, mode);
        for (int k = 0; k < corners; k++) {
            s.corners[k]->swelling += s.volume * s.dilation;
            s.corners[k]->volume += s.volume;
            s.corners[k]->weight += s.weight;
        }
    }
    for (uint32_t e = 0; e < elements->chosen_count; e++) {
        strained_element s = strain_of(elements, e, mode);
        double tension = term == TERM_OWN_BULK ? s.weight * s.dilation : 0;
        for (int k = 0; term == TERM_BULK && k < corners; k++) {
            const vibration *at = s.corners[k];
            tension += s.volume * at->swelling * at->weight / (at->volume * at->volume) / corners;
        }
        for (int entry = 0; entry < 9; entry++) {
            int row = entry / 3;
            int column = entry % 3;
            double stress = (term == TERM_SHEAR ? s.weight : 0) *
                                (s.gradient[row][column] + s.gradient[column][row]) +
                            (row == column ? tension : 0);
            for (int k = 0; k < corners; k++) {
                s.corners[k]->force[row] += stress * s.slopes[k][column];
            }
        }
    }
}

// Makes the forces the next shifts, of length 1. Returns the length that they had.
static double renew(vibration *mode, uint32_t count) {
    double squared = 0;
    for (size_t k = 0; k < 3 * (size_t)count; k++) {
        squared += mode[k / 3].force[k % 3] * mode[k / 3].force[k % 3];
    }
    double scale = 1 / sqrt(squared);
    for (uint32_t i = 0; i < count; i++) {
        const double *force = mode[i].force;
        mode[i] = (vibration){.shift = {scale * force[0], scale * force[1], scale * force[2]}};
    }
    return sqrt(squared);
}

double highest_stiffness(const rest_elements *elements, stiffness_term term) {
    vibration *mode = calloc(elements->particle_count, sizeof *mode);
    if (!mode) {
        return -1;
    }
    uint32_t noise = 1;
    for (uint32_t i = 0; i < elements->particle_count; i++) {
        for (int axis = 0; axis < elements->dimensions; axis++) {
            noise = 1664525 * noise + 1013904223;
            mode[i].force[axis] = noise - 0x1p31;
        }
    }
    double highest = renew(mode, elements->particle_count);
    for (int round = 0; round < ITERATIONS; round++) {
        find_forces(elements, term, mode);
        highest = renew(mode, elements->particle_count);
    }
    free(mode);
    return margin * highest;
}
