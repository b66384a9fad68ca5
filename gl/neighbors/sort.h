// Rebuilding the neighbour grid: a stable sort of the particles by cell key. Each backend finds the
// same order in its own way, and the columns are then moved alike.
#pragma once

#include "sorter.h"

// A sort starts as zeros, and compiles nothing until it runs. Once freed it may be used again.
void gpu_sort_free(gpu_context *gpu, gpu_sort *sort);
void gpu_sort_run(gpu_sort *sort, gpu_particles *particles);
// The same for any columns. The world must be bound, with their grid.
void gpu_sort_columns(gpu_sort *sort, const gpu_sortable *set);
// Leaves the columns where they are, and fills `order` with the living slots. It may be the keys.
void gpu_sort_indices(gpu_sort *sort, const gpu_sortable *set, gpu_array *order);
// The same for a group, into any grid.
void gpu_sort_in_place(gpu_sort *sort, gpu_particles *particles, gpu_neighbors *cells);
// Drops the removed particles, and keeps the others in order. `columns.alive` must be exact.
void gpu_sort_compact(gpu_sort *sort, gpu_particles *particles);
