// The render mesh of a group's drawn elements: which faces there are, and how they are joined.
#pragma once

#include "engine/particles/particle_set.h"

typedef struct tessellation {
    gpu_render_mesh mesh;
    uint64_t topology; // of the sets, when it was made
    bool has_inner;    // it has the faces between tetrahedra too
} tessellation;

// Makes it anew if the elements have changed, which waits for the GPU, and moves it to where the
// particles are. Returns whether it has any face. The summary must be up to date.
bool tessellation_update(tessellation *made, particle_set *set);
