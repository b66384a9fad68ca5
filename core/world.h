// Worlds and groups, as the files of the core see them.
#ifndef CORE_WORLD_H
#define CORE_WORLD_H

#include "device.h"
#include "gl/sort.h"
#include "gl/sprites.h"
#include "solver.h"

struct silt_world {
    gpu_context *gpu;
    gpu_world state;
    silt_group **groups;
    size_t group_count;
    uint32_t frames; // stepped so far
};

// How much is known of a group's present state.
typedef enum group_state {
    GROUP_CHANGED,   // particles were added, and the solver has not seen them
    GROUP_MEASURING, // the GPU has been asked for a summary
    GROUP_MEASURED,  // `summary` is up to date
} group_state;

struct silt_group {
    silt_world *world;
    char *name;
    const silt_solver *solver;

    gpu_particles particles;
    gpu_params params;
    gpu_kernel *kernels;
    gpu_sort sort;
    gpu_reducer reducer;
    gpu_sprites sprites;

    group_state state;
    gpu_summary summary;
    uint32_t substeps; // of the last frame
    uint64_t next_id;
};

// Like gl/, these record a failure in the context, and run between gpu_enter and gpu_leave.

void group_destroy(silt_group *group);
// Brings the solver's fields and the summary up to date. Fails if a particle is not finite.
bool group_settle(silt_group *group);
// Reduces one field; a vector counts by its length.
double group_reduce_field(silt_group *group, const char *field, silt_reduction reduction);
// Reads the particles as they are. Returns NULL on failure.
silt_snapshot *group_snapshot(silt_group *group, gpu_field_set fields);

#endif
