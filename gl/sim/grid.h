// The layout of the neighbour grid: how space is cut into cells, and cells are folded into a table.
//
// A cell's key is (x + y stride_y + z stride_z) mod size. While the particles' bounding box fits
// the table, that is a plain dense grid. Otherwise distant cells share a key, which adds candidates
// that a distance test rejects and never loses one. So the table follows the number of particles,
// whatever the volume of the domain.
//
// A few particles much larger than the rest need not widen the cells. They share key 0, which every
// particle visits, and each of them looks as many cells around as it reaches.
#pragma once

#include "gl/device/array.h"

#include <silt/world.h>

enum { GPU_MIN_TABLE = 4096, GPU_MOST_LIST_LAYERS = 10 };

typedef struct gpu_grid {
    float scale[3];     // cells per metre
    int32_t cells[3];   // across the domain
    bool wraps[3];      // the first and last cells are neighbours
    uint32_t stride[3]; // stride[0] is 1, so a row of three cells is one range of particles
    uint32_t size;      // a power of two, at least GPU_MIN_TABLE
    float small_radius; // if not 0, any larger particle is kept apart
    float reach_slope, least_reach; // a pair's reach is slope * (r_i + r_j) + least
    uint32_t rows_aside;            // of cells, that the largest reaches on either side of its own
    uint32_t large_room;            // the first slots, which have their rows searched for them
} gpu_grid;

static inline uint32_t gpu_large_rows(const gpu_grid *grid, int dimensions) {
    uint32_t side = 2 * grid->rows_aside + 1;
    return dimensions == 2 ? side : side * side;
}

// See gl/neighbors/lists.h.
typedef struct gpu_list_plan {
    uint32_t layers;   // each has two runs of every list; 0 for no lists
    uint32_t lifetime; // in sorts; above 1, they are kept
    float skin;
} gpu_list_plan;

// A grid with particles in it.
typedef struct gpu_neighbors {
    gpu_grid grid;
    gpu_array cell_start; // for each key, its first slot; then the first slot of the removed
    bool sorted;          // cell_start describes these slots under this grid
    bool noted;           // a kernel has written neighbor_notes since the last sort or move
    gpu_array order;      // if the particles were left in place, the slots that the spans are of
    gpu_array large_spans;

    gpu_list_plan plan;
    gpu_array lists;
    gpu_array anchors, stray_start, stray_order;
    bool anchored;   // the anchors are of these slots, so a sort may be put off
    bool has_strays; // they have been looked for since the sort
} gpu_neighbors;

static inline bool gpu_keeps_lists(const gpu_neighbors *neighbors) {
    return neighbors->plan.lifetime > 1;
}

// For when the particles have changed slots, or the grid has changed.
static inline void gpu_forget_order(gpu_neighbors *neighbors) {
    neighbors->sorted = neighbors->noted = neighbors->anchored = false;
}

// The bounds in `stats` only tune the layout: it is exact for particles anywhere.
gpu_grid gpu_grid_plan(const silt_world_desc *world, const silt_stats *stats, double reach,
                       uint32_t max_size);
// The same with cells for `small_radius`, which `larger` particles exceed, where reach falls by
// `slope` times a pair's radii. Returns false, and leaves the grid, if there is no such layout.
bool gpu_grid_plan_apart(gpu_grid *grid, const silt_world_desc *world, const silt_stats *stats,
                         double reach, double slope, double small_radius, double larger,
                         uint32_t max_size);
