// Rebuilding the neighbour grid: a stable sort of the particles by cell key. Each backend finds the
// same order in its own way, and the columns are then moved alike.
#ifndef GL_SORT_H
#define GL_SORT_H

#include "backend.h"
#include "particles.h"

enum {
    GPU_SORT_STEPS = 8,
    GPU_SORT_ARRAYS = 8,
    GPU_COLUMNS_PER_MOVE = 4, // as many as any device can draw to
};

typedef struct gpu_sort {
    gpu_particles *particles;
    gpu_pass steps[GPU_SORT_STEPS];
    gpu_array arrays[GPU_SORT_ARRAYS]; // the sorter's own
    uint32_t table_size;               // of the last sort; 0 before the first

    gpu_pass moves[GPU_MAX_COLUMNS / GPU_COLUMNS_PER_MOVE];
    gpu_column_set moved[GPU_MAX_COLUMNS / GPU_COLUMNS_PER_MOVE];
    uint32_t move_count;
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
    gpu_ports route_ports;
    // Fills in cell_start and the route. Returns false if no particle has to move.
    bool (*find_order)(gpu_sort *sort, gpu_route *route);
};

extern const gpu_sorter gpu_counting_sorter, gpu_merging_sorter;

// Compiles nothing until the first sort.
void gpu_sort_create(gpu_sort *sort, gpu_particles *particles);
void gpu_sort_free(gpu_sort *sort);
void gpu_sort_run(gpu_sort *sort);

#endif
