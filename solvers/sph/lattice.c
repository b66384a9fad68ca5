// A kernel that integrates to 1 sums to several percent more or less over a few dozen neighbours,
// and in a liquid that is a large pressure. So each is scaled to be exact on the lattice of a fill.
#include "sph.h"

#include <math.h>

// These are those of kernels.glsl: a shape of q = r / support, and how steeply it falls.
typedef struct shape {
    double value, fall;
} shape;

static shape shape_at(int method, double q) {
    double u = fmax(1 - q, 0);
    return method == METHOD_DDR ? (shape){u * u, u}
                                : (shape){pow(u, 4) * (1 + 4 * q), q * pow(u, 3)};
}

typedef struct sums {
    double value, moment;           // over a full neighbourhood
    double near_value, near_moment; // the same of DDR's second kernel
    double missing;                 // what a particle in the outermost layer lacks
} sums;

// Distances are in pitches.
static sums sum_lattice(int dimensions, int method, double support) {
    sums all = {.near_value = 1};
    int reach = (int)support;
    int side = 2 * reach + 1;
    for (int site = 0; site < (dimensions == 2 ? side * side : side * side * side); site++) {
        int x = site % side - reach;
        int y = site / side % side - reach;
        int z = dimensions == 2 ? 0 : site / side / side - reach;
        double r = sqrt(x * x + y * y + z * z);
        shape at = shape_at(method, r / support);
        double across = r > 0 ? at.fall * x / r : 0;
        all.value += at.value;
        all.moment += across * x;
        all.near_value += r > 0 ? at.value * at.fall : 0;
        all.near_moment += across * x * at.fall;
        all.missing += x > 0 ? at.value : 0;
    }
    return all;
}

void calibrate(const silt_host *host, double pitch, double support) {
    sums all = sum_lattice(host->dimensions, (int)host->param(host, "method"), support / pitch);
    double volume = pow(pitch, host->dimensions);

    // The gradient in use, over the true one of the kernel in use.
    double slope = all.value * support / (all.moment * pitch) /
                   (host->param(host, "method") == METHOD_DDR ? 2 : 20);
    // A wall's share is A (1 - d / R)^3. Half a pitch off, it makes up what is missing, and is
    // steep enough to bear the pressure on a particle's cross-section, which is 13 or 17% more once
    // the lattice has relaxed.
    double missing = all.missing / all.value;
    double wall_reach = pitch * (0.5 + 3 * missing * slope / (host->dimensions == 2 ? 1.13 : 1.17));
    double wall = missing / pow(1 - pitch / 2 / wall_reach, 3);
    const struct {
        const char *name;
        double value;
    } factors[] = {
        {"pitch", pitch},
        {"reach", support},
        {"value_scale", 1 / (all.value * volume)},
        {"fall_scale", 1 / (all.moment * volume * pitch)},
        {"near_scale", 1 / (all.near_value * volume)},
        {"near_fall_scale", 1 / (all.near_moment * volume * pitch)},
        {"wall_scale", wall},
        {"wall_fall_scale", 3 * wall / wall_reach * slope},
        {"wall_reach", wall_reach},
    };
    for (size_t i = 0; i < SILT_COUNT(factors); i++) {
        host->derive(host, factors[i].name, &factors[i].value);
    }
}
