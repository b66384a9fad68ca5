// How a lattice cuts up the domain, and how much room it is given. See lattice.glsl.
#pragma once

#include "gl/sim/sets.h"

#include <silt/world.h>

enum { GPU_BLOCK_NODES = 64, GPU_ROW_WORDS = 32 };

// SiltLattice in lattice.glsl, laid out by std140.
typedef struct gpu_lattice_layout {
    float spacing[4], scale[4];
    int32_t cells[3];
    uint32_t levels;
    uint32_t pages[3], page_shift;
    uint32_t block_room[GPU_MAX_LEVELS];
    uint32_t page_room, sparse_pages, in_place, padding;
} gpu_lattice_layout;

// What a build needed, and what has happened to the particles since.
typedef struct gpu_lattice_needs {
    uint32_t blocks[GPU_MAX_LEVELS], pages;
    double travel; // the most that any may have moved, in cells
    double births;
} gpu_lattice_needs;

// How a work group shares out a block in a transfer. See transfer.glsl. A GPU does best with few
// registers in each thread, and llvmpipe with few loads.
typedef struct gpu_tiling {
    uint32_t spread_axes, lanes, threads;
} gpu_tiling;

gpu_tiling gpu_tiling_for(const gpu_context *gpu, int dimensions);

static inline uint32_t gpu_pages_in_domain(const gpu_lattice_layout *layout) {
    return layout->pages[0] * layout->pages[1] * layout->pages[2];
}

// Fills in all but the room. Returns false if the domain has too many such cells.
bool gpu_lattice_lay_out(gpu_lattice_layout *layout, const gpu_context *gpu,
                         const silt_world_desc *world, double spacing, uint32_t levels);
// Gives it room to spare for these needs, as far as the device allows.
void gpu_lattice_make_room(gpu_lattice_layout *layout, const gpu_context *gpu,
                           const silt_world_desc *world, const gpu_lattice_needs *needs);
// Whether it has room for all that the needs can have grown to, with so many particles.
bool gpu_lattice_has_room(const gpu_lattice_layout *layout, const silt_world_desc *world,
                          const gpu_lattice_needs *needs, double particles);
