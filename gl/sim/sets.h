// A solver's sets and scalars as they lie on the GPU: all of them that a kernel may be given.
#pragma once

#include "fields.h"
#include "gl/device/select.h"

enum { GPU_MAX_SETS = 8, GPU_MAX_LEVELS = 8, GPU_MAX_SCALARS = 32, GPU_SCALARS_PER_KERNEL = 4 };

// A set of elements starts with the engine's own fields: the slots of its corners, and for drawn
// triangles u and v at each. Drawn triangles and tetrahedra then have marks.
enum { GPU_CORNERS_FIELD, GPU_FIRST_UV_FIELD, GPU_UV_FIELDS = 6 };
enum {
    GPU_MARK_MIRRORED = 1, // its corners were left-handed when it was made
    GPU_MARK_CARRIES = 2,  // a mesh is drawn in its place
};

static inline uint32_t gpu_marks_field(uint32_t corners) {
    return GPU_FIRST_UV_FIELD + (corners == 3 ? GPU_UV_FIELDS : 0);
}

typedef struct gpu_set_desc {
    const char *name;
    silt_set_kind kind;
    uint32_t count;   // of a plain set
    uint32_t corners; // of an element
    bool drawn;
    bool simplices; // it has a corner fewer in 2D
    char corners_name[SILT_NAME_MAX + 16];
    silt_field fields[GPU_MAX_FIELDS];
    uint64_t writers[GPU_MAX_FIELDS]; // a bit per kernel
    uint32_t field_count;
} gpu_set_desc;

typedef struct gpu_sets_desc {
    gpu_set_desc sets[GPU_MAX_SETS];
    silt_device_scalar scalars[GPU_MAX_SCALARS];
    uint32_t set_count, scalar_count;
} gpu_sets_desc;

// The drawn set whose elements have this many corners, or -1.
int gpu_drawn_set(const gpu_sets_desc *desc, uint32_t corners);
gpu_field_set gpu_hiding_fields(const gpu_set_desc *desc);
bool gpu_has_set_of(const gpu_sets_desc *desc, silt_set_kind kind);

// Whether its fields last, and so go in a checkpoint.
static inline bool gpu_set_lasts(const gpu_set_desc *desc) {
    return desc->kind == SILT_SET_PLAIN || desc->kind == SILT_SET_ELEMENTS;
}

// Only a lattice has more than level 0. A column gets its arrays at a level when it is first
// written there.
typedef struct gpu_set {
    const gpu_set_desc *desc;
    gpu_layout layout;
    gpu_field_set discarded; // since they were last written
    gpu_columns levels[GPU_MAX_LEVELS];
    uint32_t corners;    // of an element, in the group's dimensions
    gpu_array incidence; // of elements; see elements.glsl
    uint64_t topology;   // rises whenever they are replaced
} gpu_set;

// Where the lattice's nodes are. See lattice.glsl.
typedef struct gpu_node_map {
    gpu_array extents, blocks, cell_start;
    gpu_array slots; // in order of node, if the particles are not; before that, their keys
    gpu_selection pages, finest;
    gpu_block uniforms;
    uint32_t levels; // 0 until it is built in this frame
} gpu_node_map;

// Each scalar has two elements, which hold its value and the one before by turns.
typedef struct gpu_scalars {
    gpu_array values, terms[GPU_VEC4 + 1], partials[2];
    uint32_t turns; // a bit for each
    gpu_pass *fold[GPU_VEC4 + 1];
    gpu_download download;
    bool sent;  // the download has the present values
    bool known; // and so has `copy`
    float copy[GPU_MAX_SCALARS][2];
} gpu_scalars;

// While a solver couples its group with another: that group, and the grids that each is sorted
// into.
typedef struct gpu_peer {
    struct gpu_particles *particles;
    struct gpu_neighbors *ours, *theirs;
} gpu_peer;

typedef struct gpu_sets {
    const gpu_sets_desc *desc;
    gpu_set *at, *lattice; // the lattice is one of them, or NULL
    gpu_node_map map;
    gpu_scalars scalars;
    gpu_peer peer;
} gpu_sets;

// What one kernel uses of them.
typedef struct gpu_set_access {
    gpu_field_set reads[GPU_MAX_SETS];
    gpu_field_set finer, coarser; // of the lattice, read at the levels beside the kernel's own
    uint32_t scalars_read, scalars_written;
    bool on_lattice;        // it runs over the lattice, or is a transfer
    bool finds_nodes;       // it runs over something else, and reads the lattice
    uint32_t incident;      // a bit for each set whose elements it visits at a particle
    const char *peer_reads; // all of its reads, if it uses the peer; else NULL
    bool over_peers;
    bool among_peers; // it runs over them, and visits their own neighbours
    bool spawns_from_peers;
    bool lists_cells; // it reads which particles each cell has
} gpu_set_access;

// Which side of a coupling it walks: the solver's own particles, or the peer's.
static inline bool gpu_visits_own(const gpu_set_access *access) {
    return access->over_peers && !access->among_peers;
}

void gpu_sets_create(gpu_context *gpu, gpu_sets *sets, const gpu_sets_desc *desc, int dimensions);
void gpu_sets_free(gpu_context *gpu, gpu_sets *sets);
gpu_set *gpu_drawn_elements(const gpu_sets *sets, uint32_t corners); // or NULL
// For when the group has no particles left.
void gpu_sets_drop_elements(gpu_context *gpu, gpu_sets *sets);
// The lattice's nodes and fields lapse.
void gpu_sets_expire(gpu_sets *sets);
// Some of its fields lapse at level 0. Returns false if a word of the list is not one of them.
bool gpu_lattice_discard(gpu_sets *sets, const char *fields);
// Gives these columns front arrays, and those that are `swapped` back arrays too.
void gpu_set_prepare_outputs(gpu_context *gpu, gpu_columns *level, gpu_column_set written,
                             gpu_column_set swapped);
