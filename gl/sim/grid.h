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

enum { GPU_MIN_TABLE = 4096, GPU_NOTE_ARRAYS = 3 };

typedef struct gpu_grid {
    float scale[3];     // cells per metre
    int32_t cells[3];   // across the domain
    bool wraps[3];      // the first and last cells are neighbours
    uint32_t stride[3]; // stride[0] is 1, so a row of three cells is one range of particles
    uint32_t size;      // a power of two, at least GPU_MIN_TABLE
    float small_radius; // if not 0, any larger particle is kept apart
    float reach_slope, least_reach; // and reaches the small ones within slope * radius + least
} gpu_grid;

// A grid with particles in it.
typedef struct gpu_neighbors {
    gpu_grid grid;
    gpu_array cell_start; // for each key, its first slot; then the first slot of the removed
    bool sorted;          // cell_start describes these slots under this grid
    gpu_array notes[GPU_NOTE_ARRAYS]; // whom each particle found; see neighbors.glsl
    bool noted;                       // since the last sort or move
} gpu_neighbors;

// The bounds in `stats` only tune the layout: it is exact for particles anywhere.
gpu_grid gpu_grid_plan(const silt_world_desc *world, const silt_stats *stats, double reach,
                       uint32_t max_size);
// The same with cells for `small_radius`, where reach falls by `slope` times a pair's radii.
// Returns false, and leaves the grid, if there is no such layout.
bool gpu_grid_plan_apart(gpu_grid *grid, const silt_world_desc *world, const silt_stats *stats,
                         double reach, double slope, double small_radius, uint32_t max_size);
