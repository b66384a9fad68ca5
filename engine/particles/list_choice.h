// Choosing whether a set's neighbours are listed in a frame, and for how long the lists are kept.
// The choice follows from the particles as they are, so a checkpoint need hold nothing of it.
#pragma once

#include "particle_set.h"

typedef struct neighbor_needs {
    const silt_stats *stats;
    const silt_plan *plan;
    double seconds;  // of the frame
    double emitted;  // the largest radius that may be born, in numbers that there is no telling
    bool is_touched; // other groups search its grid too
    const gpu_kernel *kernels;
    uint32_t kernel_count;
} neighbor_needs;

gpu_list_plan choose_lists(particle_set *set, const neighbor_needs *needs);
