// What particles gave to measured colliders: read back once a step, or summed on the GPU through a
// frame for colliders that need no answer in it.
#pragma once

#include "gl/device/select.h"
#include "gl/sim/particles.h"

typedef struct gpu_reaction {
    float impulse[3];
    float row; // 1 + the collider's; 0 in an unused record; negated in a shift
    float moment[3];
    float mass; // that took part
} gpu_reaction;

// One kernel's records, taken from its particles so that the next kernel does not overwrite them.
typedef struct gpu_held_reactions {
    gpu_particles *particles;
    const void *user;
    gpu_array records[GPU_REACTION_ARRAYS];
    gpu_selection selection; // of the slots that have any
    uint32_t slots;
    uint32_t expected; // the most of those lately
    uint32_t at, room; // its first texel among the packed, and the particles that fit there
} gpu_held_reactions;

typedef struct gpu_reaction_reader {
    gpu_held_reactions *held;
    size_t count, made, capacity; // those past the count keep their arrays for later
    gpu_pass *gather;
    gpu_array packed;
} gpu_reaction_reader;

typedef void gpu_reactions_fn(const void *user, const gpu_reaction *records, size_t count);

// Keeps the last kernel's records until the next read, which must come within the step.
void gpu_reactions_hold(gpu_reaction_reader *reader, gpu_particles *particles, const void *user);
// Whether so many of these particles' kernels are held that they should be read now, to save
// memory.
bool gpu_reactions_are_due(const gpu_reaction_reader *reader, const gpu_particles *particles);
// Hands over each held kernel's records in turn, in order of slot. It waits once, and a second time
// if there are many more than there have been lately.
void gpu_reactions_read(gpu_context *gpu, gpu_reaction_reader *reader, gpu_reactions_fn *take);
void gpu_reaction_reader_free(gpu_context *gpu, gpu_reaction_reader *reader);

typedef struct gpu_reaction_sums {
    gpu_pass *add;
    gpu_array front, back; // for each collider, `lanes` impulses and moments
    uint32_t lanes;        // 0 until something is added in this frame
    gpu_download pending;
} gpu_reaction_sums;

// Adds the last kernel's records for the colliders in these rows, which are the same all frame.
void gpu_reaction_sums_add(gpu_reaction_sums *sums, gpu_particles *particles, const uint32_t *rows,
                           uint32_t count);
// Ends the frame, and starts to read the sums back.
void gpu_reaction_sums_send(gpu_context *gpu, gpu_reaction_sums *sums, uint32_t count);
// Waits for each collider's impulse and moment, and adds them to `totals`.
void gpu_reaction_sums_take(gpu_context *gpu, gpu_reaction_sums *sums, uint32_t count,
                            double (*totals)[2][3]);
void gpu_reaction_sums_free(gpu_context *gpu, gpu_reaction_sums *sums);
