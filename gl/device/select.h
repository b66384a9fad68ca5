// Picking out some of an array's elements, in order. See select.glsl.
#pragma once

#include "pass.h"

typedef enum gpu_criterion {
    GPU_SELECT_MOVERS,    // of the merging sorter's keys
    GPU_SELECT_LIVING,    // of a group's first column
    GPU_SELECT_REACTIONS, // of its first reaction records
} gpu_criterion;

typedef struct gpu_selection {
    gpu_pass *mark, *scan; // compiled on first use
    gpu_array marks, back;
} gpu_selection;

// For a pass that reads a selection's marks as its port `marks`.
#define GPU_MARKS_IN "marks", GPU_IN, GPU_UVEC2
void gpu_declare_selection(text *shader);
void gpu_declare_bits(text *shader); // which that includes

// Marks those of the first `count` elements that meet the criterion, which is the same at every
// call. Only later passes learn how many there are, so nothing waits.
void gpu_select(gpu_context *gpu, gpu_selection *selection, gpu_criterion criterion,
                gpu_array *source, uint32_t count);
// For a pass of one's own that marks: it writes `marks` for the words that the first returns, each
// with its own count, and the second then adds those up.
uint32_t gpu_selection_begin(gpu_context *gpu, gpu_selection *selection, uint32_t count);
void gpu_selection_end(gpu_context *gpu, gpu_selection *selection, uint32_t count);
void gpu_selection_free(gpu_context *gpu, gpu_selection *selection);
