#include "columns.h"

#include "gl/device/backend.h"

// Room is given back after this many simulated seconds in which at most a quarter of it was used.
static const double low_spell = 10;

uint32_t gpu_capacity_for(const gpu_context *gpu, uint32_t slots) {
    uint32_t capacity = GPU_TEXTURE_WIDTH;
    while (capacity < slots) {
        capacity *= 2;
    }
    return gpu_min(capacity, gpu->info.max_particles);
}

gpu_array *gpu_spare_words(gpu_context *gpu, gpu_columns *columns) {
    gpu_array_reserve(gpu, &columns->spare_words, GPU_UINT, columns->capacity, 0);
    return &columns->spare_words;
}

gpu_array *gpu_spare_pairs(gpu_context *gpu, gpu_columns *columns) {
    gpu_array_reserve(gpu, &columns->spare_pairs, GPU_UVEC2, columns->capacity, 0);
    return &columns->spare_pairs;
}

static void free_spares(gpu_context *gpu, gpu_columns *columns) {
    gpu_array_free(gpu, &columns->spare_words);
    gpu_array_free(gpu, &columns->spare_pairs);
}

void gpu_columns_resize(gpu_context *gpu, gpu_columns *columns, uint32_t capacity) {
    free_spares(gpu, columns);
    for (uint32_t c = 0; c < columns->count; c++) {
        gpu_column *column = &columns->at[c];
        if (gpu_awake_columns(columns) & GPU_COLUMN(c)) {
            gpu_array_resize(gpu, &column->front, column->format, capacity, columns->slots);
            gpu_array_free(gpu, &column->back);
        }
    }
    // After a failure, some arrays have the old size and some the new.
    columns->capacity = gpu_ok(gpu) ? capacity : gpu_min(capacity, columns->capacity);
}

void gpu_columns_free(gpu_context *gpu, gpu_columns *columns) {
    free_spares(gpu, columns);
    for (uint32_t c = 0; c < GPU_MAX_COLUMNS; c++) {
        gpu_array_free(gpu, &columns->at[c].front);
        gpu_array_free(gpu, &columns->at[c].back);
    }
}

bool gpu_column_clear(gpu_context *gpu, gpu_columns *columns, uint32_t column) {
    gpu_column *cleared = &columns->at[column];
    gpu_array_reserve(gpu, &cleared->front, cleared->format, columns->capacity, 0);
    columns->revision++;
    void *zeros = allocate(gpu->errors, columns->slots, GPU_TEXEL);
    if (gpu_ok(gpu)) {
        gpu->backend->upload(gpu, &cleared->front, 0, columns->slots, zeros);
    }
    free(zeros);
    return gpu_ok(gpu);
}

uint32_t gpu_columns_watch_use(const gpu_context *gpu, gpu_columns *columns, double now) {
    columns->low_peak = gpu_max(columns->slots + columns->unfilled, columns->low_peak);
    uint32_t enough = gpu_capacity_for(gpu, 2 * columns->low_peak);
    bool low = enough <= columns->capacity / 2;
    bool shrinks = low && now - columns->low_since >= low_spell;
    if (shrinks || !low) {
        columns->low_since = now;
        columns->low_peak = 0;
    }
    return shrinks ? enough : 0;
}

gpu_array **gpu_list_fronts(gpu_columns *columns, gpu_column_set set, gpu_array **arrays) {
    for (uint32_t c = 0; c < columns->count; c++) {
        if (set & GPU_COLUMN(c)) {
            *arrays++ = &columns->at[c].front;
        }
    }
    return arrays;
}

gpu_array **gpu_list_backs(gpu_context *gpu, gpu_columns *columns, gpu_column_set set,
                           gpu_array **arrays) {
    for (uint32_t c = 0; c < columns->count; c++) {
        gpu_column *column = &columns->at[c];
        if (set & GPU_COLUMN(c)) {
            gpu_array_reserve(gpu, &column->back, column->format, columns->capacity, 0);
            *arrays++ = &column->back;
        }
    }
    return arrays;
}

void gpu_add_columns(const gpu_columns *columns, gpu_ports *ports, gpu_column_set set,
                     gpu_access access) {
    gpu_add_columns_as(columns, ports, set, access, access == GPU_IN ? "silt_column" : "silt_out");
}

void gpu_add_columns_as(const gpu_columns *columns, gpu_ports *ports, gpu_column_set set,
                        gpu_access access, const char *name) {
    for (uint32_t c = 0; c < columns->count; c++) {
        if (set & GPU_COLUMN(c)) {
            gpu_add_port(ports, name, (int)c, access, columns->at[c].format);
        }
    }
}

void gpu_columns_swap(gpu_context *gpu, gpu_columns *columns, gpu_column_set set) {
    columns->revision++; // even if the set is empty, after a kernel that writes only in place
    columns->placement += set & GPU_COLUMN(0);
    for (uint32_t c = 0; c < columns->count && gpu_ok(gpu); c++) {
        if (set & GPU_COLUMN(c)) {
            gpu_array_swap(&columns->at[c].front, &columns->at[c].back);
        }
    }
}
