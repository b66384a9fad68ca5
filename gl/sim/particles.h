// One group's particles on the GPU.
//
// Fields are packed into columns of up to four words. A column has a front array that passes read
// and a back array that they write. A removed particle keeps its slot, with a negative radius,
// until a sort moves it to the end; so the host needs only an upper bound on how many are alive.
#ifndef GL_PARTICLES_H
#define GL_PARTICLES_H

#include "gl/device/pass.h"
#include "grid.h"
#include "scenery_table.h"

// The fields that every particle has, which come before a solver's.
enum {
    GPU_FIELD_ID,
    GPU_FIELD_POSITION,
    GPU_FIELD_VELOCITY,
    GPU_FIELD_RADIUS,
    GPU_FIELD_MASS,
    GPU_FIELD_AGE,
    GPU_FIELD_LIFETIME,
    GPU_FIELD_EMITTER,
    GPU_ENGINE_FIELDS,
    GPU_MAX_FIELDS = 64,
    GPU_MAX_COLUMNS = 32,
    GPU_LIFE_COLUMN = 3, // sleeps, and costs nothing, until something needs its fields
    GPU_HIT_ARRAYS = 4,
    GPU_NOTE_ARRAYS = 3,
};

extern const silt_field gpu_engine_fields[GPU_ENGINE_FIELDS];

typedef uint64_t gpu_field_set;
typedef uint32_t gpu_column_set;
#define GPU_FIELD(index) ((gpu_field_set)1 << (index))
#define GPU_COLUMN(index) ((gpu_column_set)1 << (index))
#define GPU_LIFE_FIELDS (GPU_FIELD(GPU_ENGINE_FIELDS) - GPU_FIELD(GPU_FIELD_AGE))

// The words that one value takes on the host.
static inline uint32_t gpu_host_words(const silt_field *field) {
    return field->type == SILT_WORDS ? 4 : field->type == SILT_VECTOR ? 3 : 1;
}

// What the groups of a world share.
typedef struct gpu_world {
    silt_world_desc desc;
    double time, dt;
    uint32_t step;
    uint32_t frames;    // stepped so far
    gpu_array geometry; // see scenery.h
} gpu_world;

typedef struct gpu_field {
    const silt_field *desc;
    uint32_t column, offset, words;
} gpu_field;

typedef struct gpu_column {
    gpu_format format;
    gpu_array front, back;
} gpu_column;

// The two columns of a particle's hardest hit. See press.glsl.
typedef struct gpu_impact_place {
    float position[3], speed;
} gpu_impact_place;

typedef struct gpu_impact_rest {
    int16_t normal[4];
    uint32_t collider;
    uint32_t frame; // that it led to
} gpu_impact_rest;

typedef struct gpu_particles {
    gpu_context *gpu;
    gpu_world *world;
    gpu_field fields[GPU_MAX_FIELDS];
    gpu_column columns[GPU_MAX_COLUMNS];
    uint32_t field_count, column_count;
    int pin_field, drawn_link, blade_field, color_field; // or -1
    bool has_links;                                      // and so stays in order of id
    bool has_life;
    gpu_column_set scratch;
    gpu_column_set expired; // scratch that has not been written since it last lapsed
    int cut_column;         // on llvmpipe, flags particles whose loops were cut short; else -1
    int impact_column;      // the first of two that note hits, or -1
    float least_impact;     // the speed that a hit must pass

    uint32_t slots; // in use, by the living and the removed
    uint32_t alive; // an upper bound
    uint32_t capacity;
    uint32_t low_peak; // the most slots in use since `low_since`
    double low_since;

    gpu_grid grid;
    gpu_array cell_start; // for each key, its first slot; then the first slot of the removed
    bool sorted;          // cell_start describes these slots under this grid
    gpu_array notes[GPU_NOTE_ARRAYS]; // whom each particle found; see neighbors.glsl
    bool noted;                       // since the last sort or move

    gpu_scenery scenery;
    uint32_t stream; // of random numbers
    gpu_block world_block;

    // These last from one pass to the next.
    gpu_array hits[GPU_HIT_ARRAYS];
    gpu_array contacts;           // with another group
    gpu_array tally;              // what kernels count in with atomics
    gpu_array turns, turns_taken; // see triage.h
    gpu_pass *triage;
} gpu_particles;

// `writers` has, for each field, a bit for each kernel that writes it.
void gpu_particles_create(gpu_particles *particles, gpu_context *gpu, gpu_world *world,
                          const silt_field *fields, const uint64_t *writers, uint32_t field_count);
void gpu_particles_free(gpu_particles *particles);

void gpu_particles_free_temporaries(gpu_particles *particles);

// Fails if the device cannot hold this many more.
bool gpu_particles_have_room(const gpu_particles *particles, uint32_t count);
void gpu_particles_resize(gpu_particles *particles, uint32_t capacity);
// Grows to a power of two, if need be.
void gpu_particles_reserve(gpu_particles *particles, uint32_t slots);
// Called every frame. Shrinks after a sustained spell of low use, and says whether it did.
bool gpu_particles_trim(gpu_particles *particles);
// Takes the next slots, which have been filled, into use.
void gpu_particles_count_in(gpu_particles *particles, uint32_t count);
// Gives the particles their life column, as zeros.
void gpu_particles_wake(gpu_particles *particles);
// The same for the columns that note hits. Passes that were compiled before know nothing of them.
void gpu_particles_add_impacts(gpu_particles *particles);

// Lays out one column of `count` particles.
void gpu_particles_pack(const gpu_particles *particles, uint32_t column, uint32_t count,
                        const void *const *values, uint32_t *packed);
// `values` has a host array for each field, or NULL for zeros.
void gpu_particles_append(gpu_particles *particles, uint32_t count, const void *const *values);
// Reads every slot of each field whose entry in `values` is not NULL.
void gpu_particles_read(gpu_particles *particles, void *const *values);
// Copies a field out of its column, whose elements have `stride` words.
void gpu_field_unpack(const gpu_field *field, const uint32_t *packed, uint32_t stride,
                      uint32_t count, void *values);

gpu_column_set gpu_awake_columns(const gpu_particles *particles);
gpu_column_set gpu_impact_columns(const gpu_particles *particles);
gpu_column_set gpu_columns_of(const gpu_particles *particles, gpu_field_set fields);
// Fails, naming `reader`, if one of these fields is scratch that has expired.
void gpu_require_fresh(const gpu_particles *particles, gpu_field_set fields, const char *reader);
// Appends the front arrays of these columns to a pass's arrays, and returns where the next go.
gpu_array **gpu_list_fronts(gpu_particles *particles, gpu_column_set columns, gpu_array **arrays);
// The same for the back arrays, which are made on first use.
gpu_array **gpu_list_backs(gpu_particles *particles, gpu_column_set columns, gpu_array **arrays);
void gpu_swap_columns(gpu_particles *particles, gpu_column_set columns);

#endif
