// Building a solver's lattice round its particles. The method is told in build_lattice.glsl.
//
// Only the GPU knows how many blocks a build needs. The host reads that with each frame's summary,
// and keeps room to spare. It waits within a frame only when the particles are fast enough, or have
// had births enough, that they could have outgrown the room. The room never shows in a result.
#pragma once

#include "gl/neighbors/sort.h"
#include "lattice_layout.h"

enum { GPU_LATTICE_STEPS = 7 };
// The elements of the extents, as lattice.glsl names them.
enum { GPU_TILES = 8, GPU_ROWS, GPU_LEVEL_COUNTS, GPU_PAGE_COUNT = 18, GPU_EXTENTS };

typedef struct gpu_lattice {
    gpu_lattice_layout layout;
    gpu_lattice_needs needs;
    bool counted;    // `needs` is of these particles and this layout
    double speed;    // the most that is expected in this frame
    double disorder; // the cells that particles may have crossed since they were last put in order
    uint32_t slots;  // at the last build
    uint32_t builds; // stamps them
    uint64_t placement;
    gpu_download download;
    bool unsent, unread; // the last build's counts

    gpu_pass *steps[GPU_LATTICE_STEPS];
    gpu_array page_stamps, block_stamps, old_extents;
    gpu_selection coarse;
    gpu_sort sort;
} gpu_lattice;

// Before each frame. `name` is the group's, for errors.
void gpu_lattice_plan(gpu_lattice *lattice, const gpu_particles *particles, const char *name,
                      const silt_plan *plan, double speed);
void gpu_lattice_build(gpu_lattice *lattice, gpu_particles *particles, const char *name);
// The counts go to the host between these two. The second fails if a build lacked room.
void gpu_lattice_send(gpu_lattice *lattice, gpu_particles *particles);
void gpu_lattice_collect(gpu_lattice *lattice, gpu_particles *particles, const char *name);
// For when the particles have been replaced.
void gpu_lattice_forget(gpu_lattice *lattice);
void gpu_lattice_free(gpu_context *gpu, gpu_lattice *lattice);
