// What the last kernel's particles gave to measured colliders: read back at once, or summed on the
// GPU through a frame for colliders that need no answer in it.
#pragma once

#include "gl/device/select.h"
#include "particles.h"

typedef struct gpu_reaction {
    float impulse[3];
    float row; // 1 + the collider's; 0 in an unused record; negated in a shift
    float moment[3];
    float mass; // that took part
} gpu_reaction;

typedef struct gpu_reaction_reader {
    gpu_selection selection;
    gpu_pass *gather;
    gpu_array packed;
} gpu_reaction_reader;

// Waits for the records, in order of slot. They are to be freed. NULL if there are none.
gpu_reaction *gpu_reactions_read(gpu_reaction_reader *reader, gpu_particles *particles,
                                 size_t *count);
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
