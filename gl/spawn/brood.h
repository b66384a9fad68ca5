// The children that a group gains as a frame ends, in litters: one for each kernel or sub-emitter.
//
// A prefix sum over the parents' counts gives each child its slot and its id. Only the GPU learns
// the total, so the host first appends room for the most there can be, as removed particles. The
// children fill that from its start, and the rest is given back when the summary is read.
#pragma once

#include "gl/sim/particles.h"

enum { GPU_PLAIN_FORMATS = GPU_UVEC4 + 1 };

typedef struct gpu_brood {
    uint32_t first, room;      // slots; with no room, there is no brood
    uint32_t litters, parents; // the parents are the present litter's
    gpu_array counts;
    gpu_selection sums;
    // The extents of making and of adopting the litter, and then: the children before it, those
    // with it, 1 + the first litter that did not fit, and how many that had.
    gpu_array tally, earlier_tally;
    gpu_array report; // the last three of those, for the host
    gpu_pass *take[GPU_PLAIN_FORMATS], *adopt[GPU_PLAIN_FORMATS], *sum, *add_up, *pad;
    gpu_column_set padded; // the columns that `pad` writes
} gpu_brood;

typedef struct gpu_brood_outcome {
    uint32_t born;
    uint32_t refused; // 1 + the first litter that did not fit, or 0
    double wanted;    // by that
} gpu_brood_outcome;

void gpu_brood_free(gpu_context *gpu, gpu_brood *brood);
void gpu_brood_make_room(gpu_brood *brood, gpu_particles *particles, uint32_t room);

// A litter begins with one of these. The first returns the array for a pass to write its counts to.
// The second moves them out of a uint field, and leaves zeros there.
gpu_array *gpu_brood_counts(gpu_context *gpu, gpu_brood *brood, uint32_t parents);
void gpu_brood_take_counts(gpu_context *gpu, gpu_brood *brood, gpu_columns *columns,
                           const gpu_field *field);
// Sums them. The litter is made only if the whole brood is then at most `most`, and fits its room.
void gpu_brood_add_up(gpu_context *gpu, gpu_brood *brood, uint32_t most);

// A pass over an extent makes each child, in every column that is awake. Its first ports are these,
// and its GLSL may call silt_parent_of and silt_id_of.
void gpu_declare_brood(const gpu_particles *particles, gpu_ports *ports, text *shader);
gpu_array **gpu_list_brood(gpu_brood *brood, gpu_particles *particles, gpu_array **arrays);
// Runs that pass, and puts the children in their slots. The brood's ids start at `first_id`.
void gpu_brood_make(gpu_brood *brood, gpu_particles *particles, const gpu_pass *pass,
                    gpu_array *const *arrays, uint32_t first_id);

// Given the first element of `report`, gives back the room that was not needed.
gpu_brood_outcome gpu_brood_end(gpu_brood *brood, gpu_particles *particles, const double report[4]);
