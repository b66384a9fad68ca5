// Reductions over a group's living particles, summed in the same fixed order on both backends.
//
// A solver asks for much the same ones in every frame. So the reducer notes which follow each other
// with the particles unchanged, and from then on reads them back together, in one wait. That
// changes when a result is computed, and never what it is.
#pragma once

#include "gl/sim/accessors.h"

enum { GPU_MAX_CHANNELS = 5, GPU_MAX_FOLLOWERS = 15 };

// A reduction has channels of four numbers each. The first are summed, the rest maximised.
typedef struct gpu_reduction {
    const gpu_pass *measure;
    gpu_field_set fields;
    uint32_t sums, channels;
    uint32_t argument;
} gpu_reduction;

typedef struct gpu_follower {
    const gpu_pass *leader; // NULL in a free entry
    gpu_reduction reduction;
    uint32_t unused; // times in a row that it was computed for nothing
} gpu_follower;

// A reduction and its followers, of the particles as they were at one time.
typedef struct gpu_reduction_batch {
    gpu_reduction reductions[1 + GPU_MAX_FOLLOWERS];
    double results[1 + GPU_MAX_FOLLOWERS][GPU_MAX_CHANNELS][4];
    uint32_t count, slots, blocks;
    uint64_t revision;
    gpu_download download;
    double rider[4];
    bool pending; // the results are still to be read
} gpu_reduction_batch;

typedef struct gpu_reducer {
    gpu_pass *summary, *sizes, *speeds, *fold;
    gpu_pass *quantities[GPU_MAX_FIELDS][4]; // by field and component; compiled on first use
    gpu_array partials[2], last_level;
    gpu_reduction_batch with_summary, latest;
    gpu_follower followers[GPU_MAX_FOLLOWERS];
} gpu_reducer;

typedef struct gpu_summary {
    silt_stats stats;
    uint32_t broken; // particles with a value that is not finite, or no size or mass
    bool loops_cut;
    double rider[4];
} gpu_summary;

void gpu_reducer_create(gpu_reducer *reducer, gpu_particles *particles);
void gpu_reducer_free(gpu_context *gpu, gpu_reducer *reducer);
// The GPU works on the summary between these two. The first element of `rider`, an array of
// GPU_VEC4 or NULL, is read back with it.
void gpu_summary_begin(gpu_reducer *reducer, gpu_particles *particles, gpu_array *rider);
gpu_summary gpu_summary_end(gpu_reducer *reducer, gpu_particles *particles);
silt_spread gpu_reduce_quantity(gpu_reducer *reducer, gpu_particles *particles,
                                gpu_quantity quantity);

// For a half, a quarter, an eighth and a sixteenth of `radius`.
typedef struct gpu_sizes {
    double larger[4];  // how many particles are larger than that
    double largest[4]; // of the others; 0 if there are none
} gpu_sizes;

gpu_sizes gpu_reduce_sizes(gpu_reducer *reducer, gpu_particles *particles, float radius);

// Element k is how many particles go further in a second than 2^(k + GPU_LEAST_OCTAVE) of their
// radii.
enum { GPU_OCTAVES = 16, GPU_LEAST_OCTAVE = -2 };
void gpu_reduce_speeds(gpu_reducer *reducer, gpu_particles *particles, double faster[GPU_OCTAVES]);
