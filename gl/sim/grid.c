#include "grid.h"

#include <math.h>

enum { SMALL_AT_KEY_0 = 16 }; // room for those of the cells that share it with the large

static uint32_t power_of_two_above(double value, uint32_t limit) {
    uint32_t power = GPU_MIN_TABLE;
    while (power < value && 2 * (uint64_t)power <= limit) {
        power *= 2;
    }
    return power;
}

// The cells that the particles span, rounded up coarsely so that the layout seldom changes.
static double span_of(const gpu_grid *grid, const silt_stats *stats, int axis, double least) {
    double span = (stats->max_position[axis] - stats->min_position[axis]) * grid->scale[axis] + 2;
    double grain = exp2(fmax(floor(log2(span)) - 3, 0));
    span = grid->wraps[axis] ? grid->cells[axis] : ceil(span / grain) * grain;
    return fmax(least, fmin(span, grid->cells[axis]));
}

// Lists by how much two cells of one 3 x 3 x 3 block can differ along an axis.
static int differences(const gpu_grid *grid, int axis, int dimensions, int32_t listed[9]) {
    int count = 0;
    listed[count++] = 0;
    for (int32_t step = 1; step <= 2 && axis < dimensions; step++) {
        listed[count++] = step;
        listed[count++] = -step;
        if (grid->wraps[axis]) {
            listed[count++] = grid->cells[axis] - step;
            listed[count++] = step - grid->cells[axis];
        }
    }
    return count;
}

// Two cells of a block with one key would make a particle meet the same neighbour twice.
static bool block_keys_collide(const gpu_grid *grid, int dimensions) {
    int32_t d[3][9];
    int n[3];
    for (int axis = 0; axis < 3; axis++) {
        n[axis] = differences(grid, axis, dimensions, d[axis]);
    }
    for (int i = 1; i < n[0] * n[1] * n[2]; i++) {
        uint32_t key = (uint32_t)d[0][i % n[0]] +
                       (uint32_t)d[1][i / n[0] % n[1]] * grid->stride[1] +
                       (uint32_t)d[2][i / n[0] / n[1]] * grid->stride[2];
        if (key % grid->size == 0) {
            return true;
        }
    }
    return false;
}

// Strides at these fractions of the table spread any compact set of cells almost evenly: they are
// the inverse golden ratio in 2D, and the first two inverse powers of the plastic number in 3D.
// Later attempts take multiples of them.
static void scatter_strides(gpu_grid *grid, int dimensions, int attempt) {
    static const double fractions[2][2] = {{0.6180339887498949, 0},
                                           {0.7548776662466927, 0.5698402909980532}};
    for (int axis = 1; axis < dimensions; axis++) {
        double fraction = fmod(attempt * fractions[dimensions - 2][axis - 1], 1);
        grid->stride[axis] = (uint32_t)(fraction * grid->size) | 1U;
    }
}

// `block` is the most cells across that a particle visits.
static gpu_grid lay_out(const silt_world_desc *world, const silt_stats *stats, double reach,
                        uint32_t max_size, double block) {
    gpu_grid grid = {.cells = {1, 1, 1}};
    double dense = 1;
    for (int axis = 0; axis < world->dimensions; axis++) {
        // A float cell coordinate is off by up to 2^-22 of the domain. Cells wider than the reach
        // by twice that keep a pair within reach in adjacent cells, however it rounds.
        double length = (double)world->max[axis] - world->min[axis];
        double cells = fmax(1, floor(length / (reach * (1 + 1e-6) + length * 0x1p-21)));
        grid.cells[axis] = (int32_t)cells;
        grid.scale[axis] = (float)(cells / length);
        // With fewer than three, every cell is already every other's neighbour.
        grid.wraps[axis] = world->walls[axis] == SILT_WALL_PERIODIC && cells >= 3;
        grid.stride[axis] = (uint32_t)fmin(dense, max_size);
        dense *= span_of(&grid, stats, axis, block);
    }

    grid.size = power_of_two_above(dense, max_size);
    int attempt = 0;
    if (dense > fmin(grid.size, fmax(GPU_MIN_TABLE, 4.0 * stats->count))) {
        grid.size = power_of_two_above(2.0 * stats->count, max_size);
        scatter_strides(&grid, world->dimensions, ++attempt);
    }
    // At most 9^3 of the 4,096 or more keys are forbidden, so few attempts are needed, unless an
    // axis wraps at a length that no stride can separate. That axis then gets fewer, wider cells.
    while (block_keys_collide(&grid, world->dimensions)) {
        scatter_strides(&grid, world->dimensions, ++attempt);
        for (int axis = 0; axis < world->dimensions; axis++) {
            if (grid.wraps[axis] && grid.cells[axis] > 1000) {
                grid.cells[axis]--;
                grid.scale[axis] =
                    (float)(grid.cells[axis] / ((double)world->max[axis] - world->min[axis]));
            }
        }
    }
    return grid;
}

gpu_grid gpu_grid_plan(const silt_world_desc *world, const silt_stats *stats, double reach,
                       uint32_t max_size) {
    return lay_out(world, stats, reach, max_size, 3);
}

// As block_keys_collide, for a block of any size that does not wrap.
static bool rows_collide(const gpu_grid *grid, int dimensions, int32_t block) {
    for (int32_t z = 0; z < (dimensions == 3 ? block : 1); z++) {
        for (int32_t y = z ? 1 - block : 1; y < block; y++) {
            uint32_t apart =
                ((uint32_t)y * grid->stride[1] + (uint32_t)z * grid->stride[2]) % grid->size;
            if (apart < (uint32_t)block || grid->size - apart < (uint32_t)block) {
                return true;
            }
        }
    }
    return false;
}

bool gpu_grid_plan_apart(gpu_grid *grid, const silt_world_desc *world, const silt_stats *stats,
                         double reach, double slope, double small_radius, double larger,
                         uint32_t max_size) {
    double saved = slope * (stats->max_radius - small_radius);
    double block = 2 * ceil((reach - saved) / (reach - 2 * saved) + 0.01) + 1;
    double room = larger + SMALL_AT_KEY_0;
    double spans = room * pow(block, world->dimensions - 1);
    if (!(reach > 2 * saved && block < 200 &&
          spans <= fmin(4.0 * stats->count + 65536, max_size / 2.0))) {
        return false;
    }
    gpu_grid finer = lay_out(world, stats, reach - 2 * saved, max_size, block);
    for (int attempt = 1; rows_collide(&finer, world->dimensions, (int32_t)block); attempt++) {
        if (attempt > 16) {
            return false;
        }
        scatter_strides(&finer, world->dimensions, attempt);
    }
    finer.small_radius = (float)small_radius;
    finer.rows_aside = (uint32_t)block / 2;
    finer.large_room = (uint32_t)room;
    bool wraps = false;
    for (int axis = 0; axis < world->dimensions; axis++) {
        wraps |= world->walls[axis] == SILT_WALL_PERIODIC;
    }
    *grid = wraps ? *grid : finer;
    return !wraps;
}
