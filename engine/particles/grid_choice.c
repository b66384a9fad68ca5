#include "grid_choice.h"

#include <math.h>

// A particle examines the cells around it, which hold about this many others if they fit it.
static double candidates(int dimensions, double cell_over_fitting) {
    return 0.7 * pow(3 * cell_over_fitting, dimensions);
}

// Keeping the large apart narrows the cells, but makes each of them a candidate for everyone.
gpu_grid choose_grid(particle_set *set, const silt_stats *stats, const silt_plan *plan,
                     double emitted) {
    const silt_world_desc *world = &set->data.globals->domain;
    uint32_t max_size = set->data.gpu->max_length - 4;
    gpu_grid grid = gpu_grid_plan(world, stats, plan->reach, max_size);
    if (!(plan->reach_slope > 0) || stats->max_radius <= 3.01 * stats->min_radius) {
        return grid;
    }
    gpu_sizes sizes = gpu_reduce_sizes(&set->reducer, &set->data, (float)stats->max_radius);
    double fitting = stats->max_radius;
    for (int k = 0; k < 4; k++) {
        fitting = 2 * sizes.larger[k] < set->summary.stats.count ? sizes.largest[k] : fitting;
    }
    double least =
        candidates(world->dimensions, stats->max_radius / fitting) / 1.5; // for the slower walk
    for (int k = 0; k < 4; k++) {
        double small = fmax(sizes.largest[k], emitted);
        double cost = candidates(world->dimensions, small / fitting) + sizes.larger[k];
        if (small >= fitting && cost < least &&
            gpu_grid_plan_apart(&grid, world, stats, plan->reach, plan->reach_slope, small,
                                max_size)) {
            least = cost;
        }
    }
    return grid;
}
