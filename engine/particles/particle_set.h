// A group's particles, with their sort, their reductions and what is known of them.
#pragma once

#include "engine/mesh/embedding.h"
#include "gl/neighbors/coupling.h"
#include "gl/neighbors/lists.h"
#include "gl/neighbors/touch.h"
#include "gl/readback/reduce.h"
#include "gl/sets/set_kernel.h"
#include "gl/spawn/child_kernel.h"
#include "gl/spawn/origins.h"

#include <silt/access.h>

// What a solver's tables say of its particles.
typedef struct particle_schema {
    const char *solver;
    silt_field fields[GPU_MAX_FIELDS]; // the engine's, then the solver's
    uint64_t writers[GPU_MAX_FIELDS];  // a bit per kernel
    uint64_t peer_kernels;             // a bit for each that uses a peer
    uint32_t field_count;
    uint32_t uses; // the services of all its kernels
    bool even_births, follows;
    bool has_own_parents;         // a kernel spawns from its particles
    bool lends_color, lends_home; // these are the last fields, and are the engine's
    // What shaders call the extra fields, whose own names may be any of theirs.
    silt_field aliases[SILT_MAX_EXTRA_FIELDS];
    gpu_sets_desc sets;
} particle_schema;

typedef enum particle_state {
    PARTICLES_ADDED,     // the solver has not seen them all
    PARTICLES_MEASURING, // the GPU has been asked for a summary
    PARTICLES_MEASURED,  // `summary` is up to date
} particle_state;

// The children that are being made, or that the host has yet to count. See children.h.
typedef struct nursery {
    gpu_brood brood;
    double promised;    // the sum of the most that each litter can have
    text excuses;       // a line for each litter, which says why it may not be larger
    silt_error refusal; // of one that was; it stands until the particles are replaced
} nursery;

// What sub-emitters need to know of a group, as their parents.
typedef struct lineage {
    bool watched; // in this frame
    gpu_origins origins;
    double frame_start, step, max_speed; // of this frame; the speed is what is expected
    uint64_t first_new_id;               // the particles from here on have yet to count as born
    double eldest;                       // of those, as a frame begins
    uint64_t next_id_before;             // this frame
} lineage;

typedef struct particle_set {
    const char *name; // of the group
    const particle_schema *schema;
    sticky_error *errors;
    gpu_particles data;
    gpu_field_set working;  // fields that have no arrays until a kernel uses them
    embedded_mesh embedded; // all that its elements carry
    uint64_t next_id;
    uint64_t start_hashes[GPU_MAX_FIELDS]; // of the values that were given before the first frame

    particle_state state;
    gpu_summary summary;
    gpu_reducer reducer;

    nursery children;
    lineage kin;

    gpu_sort sort;
    gpu_lister lister;
    uint64_t sorts_seen; // when the last frame began
    gpu_lattice lattice;
    gpu_trial trial;
    gpu_touch touch;
    gpu_coupling *coupling; // while its solver couples it with another; else NULL
    gpu_kernel advance_age;
    gpu_pass *removal;
    silt_array arrays[GPU_MAX_FIELDS];
} particle_set;

int schema_find_field(const particle_schema *schema, const char *name); // or -1
// Finds a field among those of the sets. Returns its set's index, or -1.
int schema_find_set_field(const particle_schema *schema, const char *name, uint32_t *field);
int schema_find_set(const particle_schema *schema, const char *name); // or -1
int schema_find_scalar(const particle_schema *schema, const char *name);
double schema_bytes_per_particle(const particle_schema *schema, int dimensions); // without lists
// Fails, with the memory that they would need, if the device cannot hold so many.
bool schema_fits(const particle_schema *schema, gpu_context *gpu, int dimensions, double count);

void particles_create(particle_set *set, const char *name, const particle_schema *schema,
                      gpu_context *gpu, gpu_globals *globals);
void particles_free(particle_set *set);
bool particles_have_room(particle_set *set, double more);
// Makes sure that they have these fields.
void particles_require(particle_set *set, gpu_field_set fields);

// Any kernel of the solver's. Checking finds compile errors; linking can take seconds, and
// otherwise waits until it is first run. Running returns whether it has left reaction records.
void particles_check_kernel(particle_set *set, gpu_kernel *kernel, const gpu_params *params);
void particles_link_kernel(particle_set *set, gpu_kernel *kernel, const gpu_params *params);
bool particles_run_kernel(particle_set *set, gpu_kernel *kernel, gpu_params *params, int level);
// Wakes the fields that another group's kernels may read.
void particles_show_to_peers(particle_set *set);
// For when the columns have changed.
void particles_forget_sorts(particle_set *set);

// Asks the GPU for a summary of the particles as they are, and waits for it.
void particles_measure(particle_set *set);
void particles_collect_summary(particle_set *set);
// Waits, if need be, until `next_id` and the slots take account of the last frame's children.
void particles_count_children(particle_set *set);

// Drops the removed if they are many, and gives back room. Unless `steps`, none is alive.
void particles_begin_frame(particle_set *set, bool steps);
void particles_age(particle_set *set);
void particles_remove(particle_set *set, const uint32_t *ids, uint32_t count);
const silt_array *particles_share(particle_set *set, uint32_t field);

// For qsort, of ids or of structs that start with one.
int compare_ids(const void *a, const void *b);
