#include "grid_choice.h"

#include <math.h>

// A particle examines the cells around it, which hold about this many others if they fit it.
static double candidates(int dimensions, double cell_over_fitting) {
    return 0.7 * pow(3 * cell_over_fitting, dimensions);
}

// Keeping the large apart narrows the cells, but makes each of them a candidate for everyone.
static gpu_grid choose_grid(particle_set *set, const neighbor_needs *needs) {
    const silt_stats *stats = needs->stats;
    const silt_plan *plan = needs->plan;
    const silt_world_desc *world = &set->data.globals->domain;
    uint32_t max_size = set->data.gpu->max_length - 4;
    gpu_grid grid = gpu_grid_plan(world, stats, plan->reach, max_size);
    if (!(plan->reach_slope > 0) || needs->is_touched || set->data.layout.in_place ||
        stats->max_radius <= 3.01 * stats->min_radius) {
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
        double small = fmax(sizes.largest[k], needs->emitted);
        double cost = candidates(world->dimensions, small / fitting) + sizes.larger[k];
        if (small >= fitting && cost < least &&
            gpu_grid_plan_apart(&grid, world, stats, plan->reach, plan->reach_slope, small,
                                sizes.larger[k], max_size)) {
            least = cost;
        }
    }
    return grid;
}

void plan_neighbors(particle_set *set, const neighbor_needs *needs) {
    gpu_neighbors *neighbors = &set->data.neighbors;
    gpu_grid grid = choose_grid(set, needs);
    neighbors->plan = grid.small_radius > 0 || set->data.layout.in_place ? (gpu_list_plan){0}
                                                                         : choose_lists(set, needs);
    neighbors->grid = !gpu_keeps_lists(neighbors)
                          ? grid
                          : gpu_grid_plan(&set->data.globals->domain, needs->stats,
                                          needs->plan->reach + neighbors->plan.skin,
                                          set->data.gpu->max_length - 4);
    double widest = 2 * needs->stats->max_radius;
    double slope = fmin(fmax(needs->plan->reach_slope, 0), needs->plan->reach / widest);
    neighbors->grid.reach_slope = (float)slope;
    neighbors->grid.least_reach = (float)(needs->plan->reach - slope * widest);
    gpu_forget_order(neighbors);
}

bool check_reach(const particle_set *set, double reach, bool has_peers) {
    const silt_world_desc *world = &set->data.globals->domain;
    if (!(reach > 0 && isfinite(reach))) {
        sticky_fail(set->errors, SILT_ERROR_SOLVER, "the %s solver planned a reach of %g m",
                    set->schema->solver, reach);
    }
    bool searches = has_peers || (set->schema->uses & GPU_USES_NEIGHBORS);
    for (int axis = 0; axis < world->dimensions && searches; axis++) {
        double period = (double)world->max[axis] - world->min[axis];
        if (world->walls[axis] == SILT_WALL_PERIODIC && period < 2 * reach) {
            sticky_fail(set->errors, SILT_ERROR_INPUT,
                        "group '%s' interacts over %g m, so the periodic domain must be at least "
                        "twice that wide; along %c it is %g m",
                        set->name, reach, "xyz"[axis], period);
        }
    }
    return gpu_ok(set->data.gpu);
}
