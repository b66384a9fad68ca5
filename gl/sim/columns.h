// Particles as they lie on the GPU: in columns of up to four words.
//
// A column has a front array that passes read and a back array that they write. A removed particle
// keeps its slot, with a negative radius, until a sort moves it to the end; so the host needs only
// an upper bound on how many are alive.
#pragma once

#include "gl/device/pass.h"

enum { GPU_MAX_COLUMNS = 32 };

typedef uint32_t gpu_column_set;
#define GPU_COLUMN(index) ((gpu_column_set)1 << (index))

typedef struct gpu_column {
    gpu_format format;
    gpu_array front, back;
} gpu_column;

typedef struct gpu_columns {
    gpu_column at[GPU_MAX_COLUMNS];
    gpu_array spare_words, spare_pairs; // see gpu_spare_words
    uint32_t count;
    gpu_column_set asleep; // these have no arrays
    gpu_column_set scratch;
    gpu_column_set expired; // scratch that has not been written since it last lapsed
    int loop_guard;         // on llvmpipe, flags particles whose loops were cut short; else -1

    uint64_t revision;  // rises whenever a value in them may have changed
    uint64_t placement; // and this, whenever a position or the order may have

    uint32_t slots; // in use, by the living and the removed
    uint32_t alive; // an upper bound
    uint32_t capacity;
    // Room for children that was not needed, and has been given back. Reductions are laid out as if
    // it were still there, so that their sums are the same before and after.
    uint32_t unfilled;
    bool keeps_removed; // until the frame ends, and in a fixed order, as they may have children
    uint32_t low_peak;  // the most slots in use since `low_since`
    double low_since;
} gpu_columns;

static inline gpu_column_set gpu_awake_columns(const gpu_columns *columns) {
    return (gpu_column_set)(((uint64_t)1 << columns->count) - 1) & ~columns->asleep;
}

// A word for each slot, and a pair of words. A sort or a kernel's run may use them, until it ends.
gpu_array *gpu_spare_words(gpu_context *gpu, gpu_columns *columns);
gpu_array *gpu_spare_pairs(gpu_context *gpu, gpu_columns *columns);

static inline gpu_column_set gpu_guard_columns(const gpu_columns *columns) {
    return columns->loop_guard < 0 ? 0 : GPU_COLUMN(columns->loop_guard);
}

void gpu_columns_resize(gpu_context *gpu, gpu_columns *columns, uint32_t capacity);
void gpu_columns_free(gpu_context *gpu, gpu_columns *columns);
// Gives a column a front array of zeros. Returns whether it could.
bool gpu_column_clear(gpu_context *gpu, gpu_columns *columns, uint32_t column);
// The power of two that holds this many.
uint32_t gpu_capacity_for(const gpu_context *gpu, uint32_t slots);
// Called every frame. After a sustained spell of low use, returns a capacity to shrink to; else 0.
uint32_t gpu_columns_watch_use(const gpu_context *gpu, gpu_columns *columns, double now);

// Adds a port for each column: silt_columnN as an input, or silt_outN as an output.
void gpu_add_columns(const gpu_columns *columns, gpu_ports *ports, gpu_column_set set,
                     gpu_access access);
void gpu_add_columns_as(const gpu_columns *columns, gpu_ports *ports, gpu_column_set set,
                        gpu_access access, const char *name);
// Appends the front arrays of these columns to a pass's arrays, and returns where the next go.
gpu_array **gpu_list_fronts(gpu_columns *columns, gpu_column_set set, gpu_array **arrays);
// The same for the back arrays, which are made on first use.
gpu_array **gpu_list_backs(gpu_context *gpu, gpu_columns *columns, gpu_column_set set,
                           gpu_array **arrays);
void gpu_columns_swap(gpu_context *gpu, gpu_columns *columns, gpu_column_set set);
