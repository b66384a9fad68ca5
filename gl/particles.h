// One group's particles on the GPU.
//
// Fields are packed into columns of up to four words. A column has a front array that passes read
// and a back array that they write. A removed particle keeps its slot, with a negative radius,
// until a sort moves it to the end; so the host needs only an upper bound on how many are alive.
#ifndef GL_PARTICLES_H
#define GL_PARTICLES_H

#include "grid.h"
#include "pass.h"

// The fields that every particle has, which come before a solver's.
enum {
    GPU_FIELD_ID,
    GPU_FIELD_POSITION,
    GPU_FIELD_VELOCITY,
    GPU_FIELD_RADIUS,
    GPU_FIELD_MASS,
    GPU_ENGINE_FIELDS,
    GPU_MAX_FIELDS = 64,
    GPU_MAX_COLUMNS = 32,
};

extern const silt_field gpu_engine_fields[GPU_ENGINE_FIELDS];

typedef uint64_t gpu_field_set;
typedef uint32_t gpu_column_set;
#define GPU_FIELD(index) ((gpu_field_set)1 << (index))
#define GPU_COLUMN(index) ((gpu_column_set)1 << (index))

// The words that one value takes on the host.
static inline uint32_t gpu_host_words(const silt_field *field) {
    return field->type == SILT_VECTOR ? 3 : 1;
}

// What the groups of a world share.
typedef struct gpu_world {
    silt_world_desc desc;
    double time, dt;
    uint32_t step;
} gpu_world;

typedef struct gpu_field {
    const silt_field *desc;
    uint32_t column, offset, words;
} gpu_field;

typedef struct gpu_column {
    gpu_format format;
    gpu_array front, back;
} gpu_column;

typedef struct gpu_particles {
    gpu_context *gpu;
    const gpu_world *world;
    gpu_field fields[GPU_MAX_FIELDS];
    gpu_column columns[GPU_MAX_COLUMNS];
    uint32_t field_count, column_count;
    gpu_column_set scratch;
    gpu_column_set expired; // scratch that has not been written since it last lapsed
    int cut_column;         // on llvmpipe, flags particles whose loops were cut short; else -1

    uint32_t slots; // in use, by the living and the removed
    uint32_t alive; // an upper bound
    uint32_t capacity;
    uint32_t stream; // of random numbers

    gpu_grid grid;
    gpu_array cell_start; // for each key, its first slot; then the first slot of the removed
    bool sorted;          // cell_start describes these slots under this grid
    gpu_block world_block;
} gpu_particles;

// `writers` has, for each field, a bit for each kernel that writes it.
void gpu_particles_create(gpu_particles *particles, gpu_context *gpu, const gpu_world *world,
                          const silt_field *fields, const uint64_t *writers, uint32_t field_count);
void gpu_particles_free(gpu_particles *particles);

// Fails if the device cannot hold this many more.
bool gpu_particles_have_room(const gpu_particles *particles, uint32_t count);
// `values` has a host array for each field, or NULL for zeros.
void gpu_particles_append(gpu_particles *particles, uint32_t count, const void *const *values);
// Reads every slot of each field whose entry in `values` is not NULL.
void gpu_particles_read(gpu_particles *particles, void *const *values);

gpu_column_set gpu_columns_of(const gpu_particles *particles, gpu_field_set fields);
// Fails, naming `reader`, if one of these fields is scratch that has expired.
void gpu_require_fresh(const gpu_particles *particles, gpu_field_set fields, const char *reader);
// Appends the front arrays of these columns to a pass's arrays, and returns where the next go.
gpu_array **gpu_list_fronts(gpu_particles *particles, gpu_column_set columns, gpu_array **arrays);
// The same for the back arrays, which are made on first use.
gpu_array **gpu_list_backs(gpu_particles *particles, gpu_column_set columns, gpu_array **arrays);
void gpu_swap_columns(gpu_particles *particles, gpu_column_set columns);

#endif
