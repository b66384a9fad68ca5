// What the two ways of finding the sorted order share.
#pragma once

#include "cell_scan.h"
#include "gl/device/backend.h"
#include "gl/device/select.h"
#include "gl/sim/particles.h"

enum {
    GPU_SORT_STEPS = 8,
    GPU_SORT_ARRAYS = 8,
    GPU_COLUMNS_PER_MOVE = 4, // as many as any device can draw to
};

// The passes that carry a group's columns along one kind of route.
typedef struct gpu_moves {
    gpu_pass *passes[GPU_MAX_COLUMNS / GPU_COLUMNS_PER_MOVE];
} gpu_moves;

typedef struct gpu_sort {
    gpu_pass *steps[GPU_SORT_STEPS];
    gpu_array arrays[GPU_SORT_ARRAYS]; // the sorter's own
    gpu_cell_scan scan;
    gpu_selection movers, living;
    gpu_moves sorting, compacting;
    gpu_pass *indexing;
    uint32_t table_size; // of the last sort; 0 if its order no longer holds
    uint32_t slots;      // after the last sort
    uint64_t runs;
} gpu_sort;

// What is sorted. Its first column holds the positions.
typedef struct gpu_sortable {
    gpu_context *gpu;
    const gpu_globals *globals;
    gpu_columns *columns;
    gpu_neighbors *neighbors;
    gpu_array *keys; // of each slot, up to the table's size for the removed; NULL to go by the grid
} gpu_sortable;

// What a sorter's first step reads, as its first port.
static inline gpu_array *gpu_sort_input(const gpu_sortable *set) {
    return set->keys ? set->keys : &set->columns->at[0].front;
}

// A pass whose body is the section `#ifdef SILT_STEP_name` of the sorter's source.
typedef struct gpu_sort_step {
    const char *name;
    gpu_ports ports;
    gpu_range range;
} gpu_sort_step;

// What the section SILT_STEP_route needs in order to say which particle goes to which slot.
typedef struct gpu_route {
    gpu_array *arrays[GPU_SORT_ARRAYS];
    uint32_t args[4];
    bool skips_removed; // given: their places are not wanted, and there is no earlier order
} gpu_route;

typedef struct gpu_sorter {
    const silt_source *source;
    const gpu_sort_step *steps;
    uint32_t step_count;
    uint32_t columns_per_move; // at least GPU_COLUMNS_PER_MOVE
    gpu_ports route_ports;
    // Fills in cell_start and the route.
    void (*find_order)(gpu_sort *sort, const gpu_sortable *set, gpu_route *route);
} gpu_sorter;

extern const gpu_sorter gpu_counting_sorter, gpu_merge_sorter;
