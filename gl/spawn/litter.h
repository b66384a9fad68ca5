// The passes of a group's sub-emitters: one counts each parent's children, and one makes them.
#pragma once

#include "brood.h"
#include "gl/sim/services.h"
#include "origins.h"

// The uniform block of litter.glsl, laid out by std140. Times count from the frame's start.
typedef struct gpu_litter_rule {
    uint32_t when, count; // as in silt_emitter_desc, with the next two
    float rate, min_speed;
    float open[2]; // from when to when
    float frame_time, parent_step;
    uint32_t first_new_id; // of the parents
    uint32_t row;          // the emitter's, in the children's table
    int32_t color_word;    // in its column, of the parents' own colour; set by gpu_litter_count
    float color_share;
    uint32_t parent_color; // of a parent that has none of its own, or 0 to pass none on
    uint32_t base_color;   // that the parent's is mixed into
    float pitch;           // if not 0, children are laid this far apart
    uint32_t outlives;     // one whose life is already over lasts a step, to have its own children
    // While a rate is animated, what it has built up at the frame's start and end, less the whole
    // children before it. Otherwise zeros.
    float owed[2], padding[2];
} gpu_litter_rule;

typedef struct gpu_litter {
    gpu_pass *count[GPU_PLAIN_FORMATS]; // by the format of the parents' colours
    gpu_variants make[2];               // at the parent, and spread about it
    gpu_column_set made;                // the columns that those write
    gpu_array colors;                   // that each parent passes on
    gpu_block block;
} gpu_litter;

// The first `count` slots of a group.
typedef struct gpu_parents {
    gpu_particles *particles;
    const gpu_origins *origins;
    uint32_t count;
} gpu_parents;

void gpu_litter_free(gpu_context *gpu, gpu_litter *litter);
// Begins a litter of the brood.
void gpu_litter_count(gpu_litter *litter, gpu_parents parents, gpu_litter_rule rule,
                      gpu_brood *brood);
// Once that is added up. The children's table must hold their emitters.
void gpu_litter_make(gpu_litter *litter, gpu_parents parents, bool spreads, gpu_particles *children,
                     gpu_brood *brood, uint32_t first_id);
