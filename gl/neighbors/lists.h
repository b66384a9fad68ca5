// Neighbour lists, and keeping them from one step to the next.
//
// A list names all who are within the reach and a skin, and the place where a particle was listed
// is its anchor. While two particles are each within half the skin of their anchors, their lists
// hold. One that goes further, or is born, is a stray until the next sort. In each step only the
// strays are sorted, by index and into a grid of their own, and only they and those that they
// reach are listed again. So the host may put off a sort for as long as it likes, and no pair is
// ever missed.
#pragma once

#include "strays.h"

typedef struct gpu_lister {
    gpu_pass
        *listing[2][2][GPU_MOST_LIST_LAYERS + 1]; // by whether it mends, by slope and by layers
    gpu_pass *find_spans, *link_spans;            // of large particles
    gpu_array spans;
    gpu_strays strays;
    gpu_array disturbed, disturbed_at; // compute's: a list of them, and for each slot a serial
    uint32_t serial;
    uint32_t age; // sorts that have been asked for since the last real one, with it
    // The columns' placement when each of these was last brought up to date.
    uint64_t marked, listed, spanned;
    bool is_whole; // every particle has been listed since the sort
} gpu_lister;

// A lister starts as zeros. Once freed it may be used again.
void gpu_lister_free(gpu_context *gpu, gpu_lister *lister);
// What a solver's sort does: sorts the particles, unless their lists are to last longer.
void gpu_sort_or_keep(gpu_lister *lister, gpu_sort *sort, gpu_particles *particles);
// Brings what a kernel with these uses will read up to date with where the particles are.
void gpu_prepare_neighbors(gpu_lister *lister, gpu_particles *particles, uint32_t uses);
