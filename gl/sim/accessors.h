// The GLSL that is generated for a group: its world, and accessors for its fields.
#pragma once

#include "particles.h"

// One number of a particle.
typedef struct gpu_quantity {
    uint32_t field;
    int component; // of a vector; -1 for its length
} gpu_quantity;

// Declares `vec`, `world` and the rest of world.glsl. gpu_bind_world supplies the values.
void gpu_declare_world(const gpu_globals *globals, text *shader);
void gpu_bind_world(gpu_particles *particles, const gpu_grid *grid);

// Declares `NAME(j)` for each field. Their columns must be inputs.
void gpu_declare_getters(const gpu_particles *particles, text *shader, gpu_field_set fields);
// Declares `set_NAME(value)` for each field. Their columns must be outputs.
void gpu_declare_setters(const gpu_particles *particles, text *shader, gpu_field_set fields);
// Declares `silt_load(j)`, which fills these outputs from particle j's inputs, or with zeros.
void gpu_declare_load(const gpu_columns *columns, text *shader, gpu_column_set copied,
                      gpu_column_set zeroed);
// The same three for any columns, whose inputs are called `port` and a number. A getter's name
// starts with `prefix`. Those that are both copied and zeroed are copied.
void gpu_declare_field_getters(const gpu_layout *layout, const gpu_columns *columns, text *shader,
                               gpu_field_set fields, const char *port, const char *prefix);
void gpu_declare_field_setters(const gpu_layout *layout, const gpu_columns *columns, text *shader,
                               gpu_field_set fields);
void gpu_declare_load_from(const gpu_columns *columns, text *shader, gpu_column_set copied,
                           gpu_column_set zeroed, const char *port);
// Defines SILT_GUARD_LOOPS, as gpu_declare_load does, for a pass that writes these columns.
void gpu_declare_loop_guard(const gpu_columns *columns, text *shader, gpu_column_set written);
// Declares `silt_start_values(texel)`, which fills every column from the scenery's table.
void gpu_declare_start_values(const gpu_columns *columns, text *shader);
// Declares `silt_quantity(j)`. The field must have a getter.
void gpu_declare_quantity(const gpu_particles *particles, text *shader, gpu_quantity quantity);

// Declares `find`, for a group with links. The id's column must be an input.
void gpu_declare_find(text *shader);
// Declares `silt_is_pinned(j)`. The field that pins must have a getter.
void gpu_declare_pinned(const gpu_particles *particles, text *shader);
