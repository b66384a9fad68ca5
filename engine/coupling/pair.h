// Two groups that touch. One of their solvers may couple them; otherwise they only part overlaps.
// Or the first follows the second, which knows nothing of it.
#pragma once

#include "base/list.h"
#include "engine/particles/particle_set.h"

#include <silt/scenery.h>

typedef struct pair {
    particle_set *sides[2];
    silt_touch_desc desc;
    bool follows;
    particle_set *leader; // the side whose solver couples them in this frame, or NULL
    double reach;         // and over what distance

    // That solver's kernels, as compiled for this peer.
    gpu_kernel *kernels;
    uint32_t kernel_count;
    const particle_set *compiled_for;
    gpu_coupling coupling;
} pair;

// A peer as a solver is shown it.
typedef struct peer_view {
    silt_peer shown; // first, so that a service can find the rest
    const gpu_params *params;
} peer_view;

static inline particle_set *pair_other(const pair *both, const particle_set *side) {
    return both->sides[both->sides[0] == side];
}

static inline bool pair_parts_overlaps(const pair *both) {
    return !both->leader && !both->follows;
}

pair *pairs_find(const list *pairs, const particle_set *a, const particle_set *b); // or NULL
// Makes, changes or, with no `desc`, ends the pair.
bool pairs_set(list *pairs, particle_set *a, particle_set *b, const silt_touch_desc *desc,
               silt_error *error);
// Whether `a` may follow `b`, or with NULL none; and then, making that pair.
bool pairs_check_follow(const particle_set *a, const particle_set *b, silt_error *error);
bool pairs_follow(list *pairs, particle_set *a, particle_set *b, silt_error *error);
// For when a side's solver or columns change.
void pairs_forget_passes(const list *pairs, const particle_set *side);
// Once they are planned: fails if one asks for what only a solver can do, and none will.
void pairs_check_honoured(const list *pairs);
// Whether it has a pair that no solver couples.
bool pairs_part_overlaps(const list *pairs, const particle_set *side);

peer_view pair_show(const pair *both, const particle_set *peer, const silt_stats *stats,
                    const gpu_params *params);
// The substeps in which no two of theirs get past each other's centres.
double pair_substeps(const silt_stats *a, const silt_stats *b, const silt_world_desc *world,
                     double seconds);
// Has `leader` couple them in this frame, over this reach.
void pair_plan(pair *both, particle_set *leader, const silt_stats *a, const silt_stats *b,
               double reach);
// Between these, the leader runs the pair's `kernels`, which are made from its solver's.
void pair_begin(pair *both, const gpu_kernel_desc *kernels, uint32_t count);
void pair_end(pair *both);
