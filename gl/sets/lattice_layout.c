#include "lattice_layout.h"

#include <math.h>

static const double most_cells_across = 0x1p20; // a float still tells a sixteenth of one
static const double most_pages = 0x1p22;
static const double room_margin = 1.5, spare_blocks = 1024, spare_pages = 8;

static double block_width(int dimensions) {
    return dimensions == 2 ? 8 : 4;
}

gpu_tiling gpu_tiling_for(const gpu_context *gpu, int dimensions) {
    gpu_tiling tiling = gpu_acts_as_hardware(gpu) ? (gpu_tiling){1, 2, 0} : (gpu_tiling){2, 1, 0};
    uint32_t width = (uint32_t)block_width(dimensions);
    tiling.threads = tiling.lanes;
    for (uint32_t axis = 0; axis < (uint32_t)dimensions; axis++) {
        tiling.threads *= axis < tiling.spread_axes ? width + 2 : width;
    }
    return tiling;
}

static double blocks_along(const gpu_lattice_layout *layout, const silt_world_desc *world, int axis,
                           uint32_t level) {
    double stored = layout->cells[axis] + (world->walls[axis] == SILT_WALL_PERIODIC ? 0 : 2);
    return ceil(ldexp(stored / block_width(world->dimensions), -(int)level));
}

// A page is as wide as a block of the level that its shift names.
static double blocks_in_domain(const gpu_lattice_layout *layout, const silt_world_desc *world,
                               uint32_t level) {
    double count = 1;
    for (int axis = 0; axis < world->dimensions; axis++) {
        count *= blocks_along(layout, world, axis, level);
    }
    return count;
}

static double bits_per_page(const silt_world_desc *world, uint32_t shift) {
    return ldexp(1, world->dimensions * (int)shift);
}

bool gpu_lattice_lay_out(gpu_lattice_layout *layout, const gpu_context *gpu,
                         const silt_world_desc *world, double spacing, uint32_t levels) {
    *layout = (gpu_lattice_layout){.levels = levels, .pages = {1, 1, 1}};
    for (int axis = 0; axis < world->dimensions; axis++) {
        double length = (double)world->max[axis] - world->min[axis];
        double cells = fmax(round(length / spacing), 1);
        if (cells > most_cells_across) {
            return false;
        }
        layout->cells[axis] = (int32_t)cells;
        layout->spacing[axis] = (float)(length / cells);
        layout->scale[axis] = (float)(cells / length);
    }
    // Every page of the domain has a stamp, and so has every block of those that are kept.
    uint32_t shift = levels > 3 ? levels - 1 : 2;
    uint32_t widest = SILT_MAX_LEVELS(world->dimensions) - 1;
    double limit = fmin(most_pages, gpu->max_length);
    while (shift < widest &&
           blocks_in_domain(layout, world, shift) > fmin(64 * bits_per_page(world, shift), limit)) {
        shift++;
    }
    double pages = blocks_in_domain(layout, world, shift);
    layout->page_shift = shift;
    double dense_bits =
        fmin(gpu->llvmpipe ? 0x1p16 : 0x1p19, gpu->max_length); // cost less than a pass
    layout->sparse_pages = pages * bits_per_page(world, shift) > dense_bits;
    for (int axis = 0; axis < world->dimensions; axis++) {
        layout->pages[axis] = (uint32_t)blocks_along(layout, world, axis, shift);
    }
    return pages <= limit;
}

// Room changes only when it is far from what is wanted.
static uint32_t room_for(uint32_t room, double needed, double spare, double most, double grain) {
    double wanted = ceil((room_margin * needed + spare) / grain) * grain;
    bool suits = room >= fmin(0.85 * wanted, most) && room <= 3 * wanted;
    return suits ? room : (uint32_t)fmin(wanted, most);
}

void gpu_lattice_make_room(gpu_lattice_layout *layout, const gpu_context *gpu,
                           const silt_world_desc *world, const gpu_lattice_needs *needs) {
    const double grain = 64; // which makes whole groups of the sort's scan
    double words = fmax(GPU_BLOCK_NODES, GPU_ROW_WORDS * layout->levels); // in the longest array
    double most = floor((gpu->max_length - 4.0) / words / grain) * grain;
    for (uint32_t level = 0; level < layout->levels; level++) {
        double all = ceil((blocks_in_domain(layout, world, level) + 1) / grain) * grain;
        layout->block_room[level] = room_for(layout->block_room[level], needs->blocks[level],
                                             spare_blocks, fmin(all, most), grain);
    }
    double all = gpu_pages_in_domain(layout);
    most = fmin(all, floor(gpu->max_length / bits_per_page(world, layout->page_shift)));
    layout->page_room = layout->sparse_pages
                            ? room_for(layout->page_room, needs->pages, spare_pages, most, 1)
                            : (uint32_t)all;
}

// The most that a level's blocks can have come to: as a sheet that thickens, or a lump that bursts.
static double grown(const gpu_lattice_layout *layout, const silt_world_desc *world, uint32_t level,
                    double counted, const gpu_lattice_needs *needs, double particles) {
    double d = world->dimensions;
    double width = ldexp(block_width(world->dimensions), (int)level);
    double travel = needs->travel / width;
    double spread = fmax(counted * (1 + 0.4 * travel), pow(pow(counted, 1 / d) + 2 * travel, d));
    double alone = pow(1 + 2 / width, d); // what a particle needs, on average
    return fmin(fmin(spread + needs->births * alone, exp2(d) * particles + 1),
                blocks_in_domain(layout, world, level) + (level < layout->levels));
}

bool gpu_lattice_has_room(const gpu_lattice_layout *layout, const silt_world_desc *world,
                          const gpu_lattice_needs *needs, double particles) {
    bool enough = !layout->sparse_pages || layout->page_room == gpu_pages_in_domain(layout) ||
                  grown(layout, world, layout->page_shift, needs->pages, needs, particles) <=
                      layout->page_room + 0.01;
    for (uint32_t level = 0; level < layout->levels; level++) {
        enough &= grown(layout, world, level, needs->blocks[level], needs, particles) <=
                  layout->block_room[level] + 0.01;
    }
    return enough;
}
