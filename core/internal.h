// Worlds and groups, as the files of the core see them.
#ifndef CORE_INTERNAL_H
#define CORE_INTERNAL_H

#include "base/list.h"
#include "device_handle.h"
#include "gl/render/collider_draw.h"
#include "gl/render/sprites.h"
#include "gl/sim/reaction_readback.h"
#include "gl/sim/reaction_sums.h"
#include "gl/sim/sort.h"
#include "gl/sim/touch.h"
#include "solver_tables.h"

#include <silt/access.h>

struct silt_world {
    gpu_context *gpu;
    gpu_world state;
    list groups, colliders, forces, meshes;
    uint32_t colliders_made, emitters_made, forces_made;
    uint64_t revision;   // rises whenever a collider, force or mesh comes, goes or changes
    bool colliders_move; // in this frame
    gpu_solids solids;
    gpu_picture picture;
    gpu_fence stepped; // the end of the last frame
};

// How much is known of a group's present state.
typedef enum group_state {
    GROUP_CHANGED,   // particles were added, and the solver has not seen them
    GROUP_MEASURING, // the GPU has been asked for a summary
    GROUP_MEASURED,  // `summary` is up to date
} group_state;

// Measured colliders that are not dynamic need their impulses only after the frame, so the GPU can
// sum them without being waited for. That takes a pass for each, and so is done only for a few.
enum { MAX_DEFERRED = 16 };

typedef struct deferred_colliders {
    uint32_t count, rows[MAX_DEFERRED], ids[MAX_DEFERRED];
    gpu_impulses sums;
} deferred_colliders;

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
    char color_by[SILT_NAME_MAX + 3];

    group_state state;
    gpu_summary summary;
    uint64_t next_id;
    double founders[2];  // the count and largest radius that it had in frame 0
    uint64_t steps;      // so far
    uint64_t sorts_seen; // when the last frame began

    list emitters;
    gpu_variants births;
    gpu_kernel grow_older, follow_emitter, make_room;
    list touches; // other groups
    gpu_touch touch;
    list colliders;    // by row of its table
    uint64_t staged;   // the revision that its table is of
    bool frame_is_new; // it has not been staged in this one
    gpu_hits hits;
    deferred_colliders deferred;
    gpu_pass *removal;
    silt_array arrays[GPU_MAX_FIELDS];

    // Of the present or last frame.
    silt_stats expected;
    double least_substeps;
    uint32_t substeps;
    silt_group *party;
};

// Like gl/, these record a failure in the context, and run between gpu_enter and gpu_leave.

void group_destroy(silt_group *group);
// Makes, and frees, all of a group that depends on its solver.
void group_build(silt_group *group, const silt_solver *solver);
void group_unbuild(silt_group *group);
// The group is left as it was if this fails.
void group_replace_solver(silt_group *group, const silt_solver *solver);
// After the group has gained columns.
void group_forget_passes(silt_group *group);
void group_watch_hits(silt_group *group, float least_speed);
// Finds a field that users may see, and brings it up to date. Returns 0 on failure.
uint32_t group_show_field(silt_group *group, const char *name);
// Asks the GPU for a summary of the particles as they are.
void group_measure(silt_group *group);
// Makes sure that the group has these fields.
void group_need(silt_group *group, gpu_field_set fields);
// Brings the solver's fields and the summary up to date. Fails if a particle is not finite.
bool group_settle(silt_group *group);
void world_settle(silt_world *world); // every group
// Reduces one field; a vector counts by its length.
double group_reduce_field(silt_group *group, const char *field, silt_reduction reduction);
// Fails, with the size that it would need, if the device cannot hold this many more.

bool group_has_room(silt_group *group, double more);
bool view_read(silt_view *known, const silt_view *view, int dimensions, silt_error *error);
// Fails, naming the particle, if one of the solver's visible fields among these is not a number.
void group_find_nan(silt_group *group, gpu_field_set fields);
// Reads the particles as they are. Returns NULL on failure.
silt_snapshot *group_snapshot(silt_group *group, gpu_field_set fields);

#endif
