// One group's particles on the GPU, and all else that a pass over them may be given.
#pragma once

#include "fields.h"
#include "grid.h"
#include "scenery_table.h"
#include "sets.h"

enum { GPU_REACTION_ARRAYS = 4 };

// What the kernels of all groups share.
typedef struct gpu_globals {
    silt_world_desc domain;
    double time, dt;
    uint32_t step;
    uint32_t frames;    // stepped so far
    uint32_t early;     // in a preroll, the frames that it has in all; else 0
    gpu_array geometry; // see scenery_table.h
} gpu_globals;

// As kernels count frames. Those of a preroll come before 0, so that none is taken for a later one.
static inline uint32_t gpu_frame_number(const gpu_globals *globals) {
    return globals->frames - globals->early;
}

// What a group's kernels have of their own in the block `world`.
typedef struct gpu_uniforms {
    uint32_t stream;      // of random numbers
    float least_impact;   // the speed that a hit must pass
    bool notes_every_hit; // though it does not, since a sub-emitter may want it
    gpu_block block;
} gpu_uniforms;

// See collider_cull.h.
typedef struct gpu_collider_cull {
    gpu_array extent;
    uint32_t turn;       // the extent's element
    gpu_pass *select[2]; // without meshes, and with
} gpu_collider_cull;

// Arrays that last from one pass to the next, and are made on first use.
typedef struct gpu_workspace {
    gpu_array reactions[GPU_REACTION_ARRAYS]; // on colliders; see press.glsl
    uint32_t reacting;                        // the elements that have such records
    gpu_array contacts;                       // with another group
    gpu_array peer_moves[2];                  // the shifts and kicks that a kernel asks for
    gpu_array tally;                          // what kernels count in with atomics
    gpu_collider_cull cull;
    gpu_column_set born; // the columns that the passes for births write
} gpu_workspace;

typedef struct gpu_particles {
    gpu_context *gpu;
    gpu_globals *globals;
    gpu_layout layout;
    gpu_columns columns;
    gpu_neighbors neighbors;
    gpu_scenery_table scenery;
    gpu_uniforms uniforms;
    gpu_workspace workspace;
    gpu_sets sets;
} gpu_particles;

static inline bool gpu_has_field(const gpu_particles *particles, uint32_t field) {
    return !(particles->columns.asleep & GPU_COLUMN(particles->layout.fields[field].column));
}

static inline bool gpu_has_life(const gpu_particles *particles) {
    return gpu_has_field(particles, GPU_FIELD_AGE);
}

// The field that holds their own colours. It is empty while that is asleep.
static inline gpu_field_set gpu_color_fields(const gpu_particles *particles) {
    int field = particles->layout.color_field;
    return field >= 0 && gpu_has_field(particles, (uint32_t)field) ? GPU_FIELD(field) : 0;
}

void gpu_particles_free(gpu_particles *particles);
// Grows to a power of two, if need be.
void gpu_particles_reserve(gpu_particles *particles, uint32_t slots);
// Called every frame. Shrinks after a sustained spell of low use, and says whether it did.
bool gpu_particles_trim(gpu_particles *particles);
// Takes the next slots, which have been filled, into use.
void gpu_particles_count_in(gpu_particles *particles, uint32_t count);
// Gives the particles these columns, which were asleep, as zeros.
void gpu_particles_wake(gpu_particles *particles, gpu_column_set columns);
// Adds columns of zeros that hold no field, and returns the first, or 0 on failure. Sorts that were
// compiled before do not carry them.
uint32_t gpu_particles_add_columns(gpu_particles *particles, gpu_format format, uint32_t count,
                                   const char *purpose);
// The same for the columns that note hits. Passes that were compiled before know nothing of them.
void gpu_particles_add_impacts(gpu_particles *particles);

// `values` has a host array for each field, or NULL for zeros.
void gpu_particles_append(gpu_particles *particles, uint32_t count, const void *const *values);
// Fails, naming `reader`, if one of these fields is scratch that has expired.
void gpu_require_fresh(const gpu_particles *particles, gpu_field_set fields, const char *reader);
// Makes what a pass wrote the present state.
void gpu_swap_columns(gpu_particles *particles, gpu_column_set columns);
