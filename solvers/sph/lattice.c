// A kernel that integrates to 1 sums to several percent more or less over a few dozen neighbours,
// and in a liquid that is a large pressure. So each is scaled to be exact on the lattice of a fill.
#include "lattice.h"

#include <math.h>

typedef struct sums {
    double value, moment;           // over a full neighbourhood
    double near_value, near_moment; // the same of DDR's second kernel
    double missing;                 // what a particle in the outermost layer lacks
} sums;

// The kernels are those of smoothing_kernel.glsl, without their scales. Distances are in pitches.
static sums sum_lattice(int dimensions, int method, double support) {
    sums all = {.near_value = 1};
    int reach = (int)support;
    int side = 2 * reach + 1;
    for (int site = 0; site < (dimensions == 2 ? side * side : side * side * side); site++) {
        int x = site % side - reach;
        int y = site / side % side - reach;
        int z = dimensions == 2 ? 0 : site / side / side - reach;
        double r = sqrt(x * x + y * y + z * z);
        double q = r / support;
        double u = fmax(1 - q, 0);
        double w = method == METHOD_DDR ? u * u : pow(u, 4) * (1 + 4 * q);
        double slope = method == METHOD_DDR ? u : q * pow(u, 3);
        double gradient_x = r > 0 ? slope * x / r : 0;
        all.value += w;
        all.moment += gradient_x * x;
        all.near_value += r > 0 ? w * slope : 0;
        all.near_moment += gradient_x * x * slope;
        all.missing += x > 0 ? w : 0;
    }
    return all;
}

void sph_normalize_kernels(const silt_host *host, double pitch, double support) {
    int method = (int)host->param(host, "method");
    sums all = sum_lattice(host->dimensions, method, support / pitch);
    double volume = pow(pitch, host->dimensions);

    // The gradient in use, over the true one of the kernel in use.
    double slope = all.value * support / (all.moment * pitch) / (method == METHOD_DDR ? 2 : 20);
    // A wall's share is A (1 - d / R)^3. Half a pitch off, it makes up what is missing, and is
    // steep enough to bear the pressure on a particle's cross-section, which is 13 or 17% more once
    // the lattice has relaxed.
    double missing = all.missing / all.value;
    double wall_reach = pitch * (0.5 + 3 * missing * slope / (host->dimensions == 2 ? 1.13 : 1.17));
    double wall = missing / pow(1 - pitch / 2 / wall_reach, 3);
    host->derive(host, "pitch", &pitch);
    host->derive(host, "reach", &support);
    host->derive(host, "value_scale", &(double){1 / (all.value * volume)});
    host->derive(host, "fall_scale", &(double){1 / (all.moment * volume * pitch)});
    host->derive(host, "near_scale", &(double){1 / (all.near_value * volume)});
    host->derive(host, "near_fall_scale", &(double){1 / (all.near_moment * volume * pitch)});
    host->derive(host, "wall_scale", &wall);
    host->derive(host, "wall_fall_scale", &(double){3 * wall / wall_reach * slope});
    host->derive(host, "wall_reach", &wall_reach);
}
