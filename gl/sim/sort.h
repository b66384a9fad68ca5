// Rebuilding the neighbour grid: a stable sort of the particles by cell key. Each backend finds the
// same order in its own way, and the columns are then moved alike.
#ifndef GL_SORT_H
#define GL_SORT_H

#include "gl/device/backend.h"
#include "gl/device/select.h"
#include "particles.h"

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
    gpu_particles *particles;
    gpu_pass *steps[GPU_SORT_STEPS];
    gpu_array arrays[GPU_SORT_ARRAYS]; // the sorter's own
    gpu_selection movers, living;
    gpu_moves sorting, compacting;
    uint32_t table_size; // of the last sort; 0 if its order no longer holds
    uint64_t runs;
} gpu_sort;

// A pass whose body is the section `#ifdef SILT_STEP_name` of the sorter's source.
typedef struct gpu_sort_step {
    const char *name;
    gpu_ports ports;
} gpu_sort_step;

// What the section SILT_STEP_route needs in order to say which particle goes to which slot.
typedef struct gpu_route {
    gpu_array *arrays[GPU_SORT_ARRAYS];
    uint32_t args[4];
} gpu_route;

struct gpu_sorter {
    const silt_source *source;
    const gpu_sort_step *steps;
    uint32_t step_count;
    uint32_t columns_per_move; // at least GPU_COLUMNS_PER_MOVE
    gpu_ports route_ports;
    // Fills in cell_start and the route. Returns false if no particle has to move.
    bool (*find_order)(gpu_sort *sort, gpu_route *route);
};

extern const gpu_sorter gpu_counting_sorter, gpu_merging_sorter;

// Compiles nothing until the first sort. Once freed it is as new, and may be used again.
void gpu_sort_create(gpu_sort *sort, gpu_particles *particles);
void gpu_sort_free(gpu_sort *sort);
void gpu_sort_run(gpu_sort *sort);
// Drops the removed particles, and keeps the others in order. This waits for the GPU.
void gpu_sort_compact(gpu_sort *sort);

#endif
