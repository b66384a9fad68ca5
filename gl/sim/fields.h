// Which column, and which words of it, each field of a particle has.
#pragma once

#include "columns.h"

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
    GPU_LIFE_COLUMN = 3, // sleeps, and costs nothing, until something needs its fields
};

extern const silt_field gpu_engine_fields[GPU_ENGINE_FIELDS];

typedef uint64_t gpu_field_set;
#define GPU_FIELD(index) ((gpu_field_set)1 << (index))
#define GPU_LIFE_FIELDS (GPU_FIELD(GPU_ENGINE_FIELDS) - GPU_FIELD(GPU_FIELD_AGE))

// The words that one value takes on the host.
static inline uint32_t gpu_host_words(const silt_field *field) {
    return field->type == SILT_MATRIX   ? 9
           : field->type == SILT_WORDS  ? 4
           : field->type == SILT_VECTOR ? 3
                                        : 1;
}

// And on the GPU.
static inline uint32_t gpu_device_words(const silt_field *field, int dimensions) {
    return field->type == SILT_MATRIX   ? (uint32_t)(dimensions * dimensions)
           : field->type == SILT_VECTOR ? (uint32_t)dimensions
                                        : gpu_host_words(field);
}

static inline bool gpu_holds_floats(const silt_field *field) {
    return field->type <= SILT_VECTOR || field->type == SILT_MATRIX;
}

// One of more than four words starts a column, and runs on through the next.
typedef struct gpu_field {
    const silt_field *desc;
    uint32_t column, offset, words;
} gpu_field;

// How many of a field's words lie in this column.
static inline uint32_t gpu_words_in(const gpu_field *field, uint32_t column) {
    uint32_t before = 4 * (column - field->column);
    return column < field->column || before >= field->words ? 0 : gpu_min(field->words - before, 4);
}

// The two columns of a particle's hardest hit. See press.glsl.
typedef struct gpu_impact_place {
    float position[3], speed;
} gpu_impact_place;

typedef struct gpu_impact_rest {
    int16_t normal[4];
    uint32_t collider;
    uint32_t frame; // that it led to
} gpu_impact_rest;

typedef struct gpu_layout {
    gpu_field fields[GPU_MAX_FIELDS];
    uint32_t field_count;
    int pin_field, drawn_link, blade_field, color_field, home_field; // or -1
    bool has_links;
    bool in_place;           // it has links or elements, and so stays in order of id
    int impact_column;       // the first of two that note hits, or -1
    gpu_field_set on_demand; // the solver's fields that are asleep until something needs them
} gpu_layout;

// Packs the fields into new columns. `writers` has, for each field, a bit for each kernel that
// writes it.
void gpu_layout_create(gpu_context *gpu, gpu_layout *layout, gpu_columns *columns, int dimensions,
                       const silt_field *fields, const uint64_t *writers, uint32_t field_count);
// Appends a field for the particles' own colours, which is asleep.
void gpu_layout_add_color(gpu_layout *layout, gpu_columns *columns, const silt_field *color);
// Likewise for where they began. With no column to spare it has no words, and no `home_field`.
#define GPU_HOME_FIELD "silt_home"
void gpu_layout_add_home(gpu_layout *layout, gpu_columns *columns, const silt_field *home);
// As gpu_layout_create for a set, which has none of the engine's fields.
void gpu_set_layout_create(gpu_context *gpu, gpu_layout *layout, gpu_columns *columns,
                           int dimensions, const silt_field *fields, const uint64_t *writers,
                           uint32_t field_count);
gpu_column_set gpu_columns_of(const gpu_layout *layout, gpu_field_set fields);
gpu_column_set gpu_impact_columns(const gpu_layout *layout);
gpu_field_set gpu_pin_fields(const gpu_layout *layout); // empty if no field pins particles

// Lays out one column of `count` particles, whose elements have `stride` words. `values` has a host
// array for each field, or NULL for zeros.
void gpu_column_pack(const gpu_layout *layout, uint32_t column, uint32_t stride, uint32_t count,
                     const void *const *values, uint32_t *packed);
// Waits for the downloads of the columns, and fills each of the host arrays that is not NULL.
void gpu_fields_unpack(gpu_context *gpu, const gpu_layout *layout, const gpu_download *columns,
                       void *const *values);
