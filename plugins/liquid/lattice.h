// A kernel that integrates to 1 sums to several percent more or less over a few dozen neighbours,
// and in a liquid that is a large pressure. So each is scaled to be exact on the lattice of a fill.
#pragma once

#include <math.h>
#include <silt/plugin.h>

// A kernel without its scale, as a function of the distance over the support.
typedef struct kernel_shape {
    double (*value)(double q);
    double (*slope)(double q);
    double steepness; // the true gradient is this times `slope`
} kernel_shape;

// Over a full neighbourhood, with distances in pitches.
typedef struct lattice_sums {
    double value, moment;
    double weight;  // of the slope over the distance
    double squares; // of the slope
    double missing; // of the value, for a particle in the outermost layer
} lattice_sums;

static inline double wendland_value(double q) {
    return pow(1 - q, 4) * (1 + 4 * q);
}

static inline double wendland_slope(double q) {
    return q * pow(1 - q, 3);
}

static const kernel_shape wendland = {wendland_value, wendland_slope, 20};

static inline void set(const silt_host *host, const char *name, double value) {
    host->derive(host, name, &value);
}

static inline lattice_sums sum_lattice(int dimensions, kernel_shape kernel, double support) {
    lattice_sums all = {0};
    int reach = (int)support;
    int side = 2 * reach + 1;
    for (int site = 0; site < (dimensions == 2 ? side * side : side * side * side); site++) {
        int x = site % side - reach;
        int y = site / side % side - reach;
        int z = dimensions == 2 ? 0 : site / side / side - reach;
        double r = sqrt(x * x + y * y + z * z);
        double q = fmin(r / support, 1);
        double weight = r > 0 ? kernel.slope(q) / r : 0;
        all.value += kernel.value(q);
        all.moment += weight * x * x;
        all.weight += weight;
        all.squares += pow(weight * r, 2);
        all.missing += x > 0 ? kernel.value(q) : 0;
    }
    return all;
}

// A wall's share is A (1 - d / R)^3. Half a pitch off, it makes up what is missing, and is steep
// enough to bear the pressure on a particle's cross-section, which is 13 or 17% more once the
// lattice has relaxed.
static inline void normalize_walls(const silt_host *host, kernel_shape kernel, double pitch,
                                   double support) {
    lattice_sums all = sum_lattice(host->dimensions, kernel, support / pitch);
    // The gradient in use, over the true one.
    double slope = all.value * support / (all.moment * pitch) / kernel.steepness;
    double missing = all.missing / all.value;
    double reach = pitch * (0.5 + 3 * missing * slope / (host->dimensions == 2 ? 1.13 : 1.17));
    double share = missing / pow(1 - pitch / 2 / reach, 3);
    set(host, "wall_scale", share);
    set(host, "wall_fall_scale", 3 * share / reach * slope);
    set(host, "wall_reach", reach);
}

static inline void normalize_wendland(const silt_host *host, double pitch, double support) {
    lattice_sums all = sum_lattice(host->dimensions, wendland, support / pitch);
    double volume = pow(pitch, host->dimensions);
    set(host, "pitch", pitch);
    set(host, "reach", support);
    set(host, "inverse_reach", 1 / support);
    set(host, "value_scale", 1 / (all.value * volume));
    set(host, "fall_scale", 1 / (all.moment * volume * pitch * support));
    set(host, "most_weight", 1.15 * all.weight / (all.moment * pitch * pitch));
    normalize_walls(host, wendland, pitch, support);
}
