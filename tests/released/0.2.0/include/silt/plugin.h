// The whole interface between silt and a solver. A solver is a shared object that defines
// `silt_plugin`; it links nothing of silt and never calls OpenGL. See docs/plugins.md.
//
// Everything that a descriptor points to belongs to the solver and lives as long as it is loaded.
#ifndef SILT_PLUGIN_H
#define SILT_PLUGIN_H

#include "base.h"

// Raised only by a change that older engines would misread. Structs grow at the end without it,
// because they carry their size.
#define SILT_ABI_VERSION 1

// Names are lower-case identifiers of at most this many characters.
#define SILT_NAME_MAX 31

typedef struct silt_table {
    const void *rows;
    uint32_t count;
    uint32_t row_size;
} silt_table;

#define SILT_TABLE(array)                                                                          \
    { (array), SILT_COUNT(array), sizeof((array)[0]) }

// `silt-embed NAME.glsl NAME.glsl.h` writes a header that defines one of these, as NAME_glsl.
typedef struct silt_source {
    const char *file; // named in compile errors
    const char *text;
} silt_source;

#ifdef __APPLE__
#define SILT_DATA_SECTION ".pushsection __TEXT,__const\n"
#else
#define SILT_DATA_SECTION ".pushsection .rodata\n"
#endif

// Windows' assembler cannot return to a section, so there the text lies in an uncalled function.
#ifdef _WIN32
#define SILT_ASSEMBLE(name, code)                                                                  \
    __attribute__((used)) static void silt_holds_##name(void) {                                    \
        __asm__(code);                                                                             \
    }
#else
#define SILT_ASSEMBLE(name, code) __asm__(SILT_DATA_SECTION code ".popsection");
#endif

// In place of silt-embed, where there is a GNU assembler: embeds a file as `static const
// silt_source name`. It is looked for in the current directory and in those given with -I.
#define SILT_GLSL(name, path)                                                                      \
    SILT_ASSEMBLE(name, "silt_glsl_" #name ":\n.incbin \"" path "\"\n.byte 0\n")                   \
    extern const char name##_text[] __asm__("silt_glsl_" #name)                                    \
        __attribute__((visibility("hidden")));                                                     \
    static const silt_source name = {path, name##_text}

typedef enum silt_type {
    SILT_FLOAT,
    SILT_VECTOR, // vec2 or vec3 in a kernel; always three floats on the host, z = 0 in 2D
    SILT_INT,
    SILT_UINT,   // fields only
    SILT_WORDS,  // hidden fields only: a uvec4
    SILT_BOOL,   // parameters only
    SILT_CHOICE, // parameters only: the index of a word in `choices`
    SILT_MATRIX, // hidden fields only: mat2 or mat3; nine floats on the host, column by column
} silt_type;

enum {
    SILT_PARAM_DERIVED = 1, // set by the solver through host->derive, and hidden from users
    SILT_PARAM_SOURCE = 2,  // for `generate` alone: a key of its source, rather than of the group
    SILT_PARAM_IGNORED = 4, // accepted, so that scenes for a like solver run, and given no slider
    // While every parameter with this flag has its default, the solver hides no element, and so its
    // surface is exported welded.
    SILT_PARAM_HIDES = 8,
    // Shorter forms in which a scene may give a vector that is a key of a source.
    SILT_PARAM_UNIFORM = 16,    // one number for every axis
    SILT_PARAM_LEVEL = 32,      // [x, z], or one number for both; y is then 0
    SILT_PARAM_ANGLES = 64,     // in 2D one number, the turn about z, which comes as x
    SILT_PARAM_INTERACTS = 128, // unless it is 0, the solver is not SILT_SOLVER_INDEPENDENT
};

// Kernels see a parameter as `param.NAME`, and each choice as the constant `NAME_CHOICE`.
typedef struct silt_param {
    const char *name;
    silt_type type;
    uint32_t flags;
    double value[3];  // the default
    double min, max;  // inclusive, for numbers and each component of a vector
    const char *unit; // SI; NULL for a pure number
    const char *help;
    const char *choices; // words separated by spaces
} silt_param;

enum {
    // Lasts only until the next sort or frame, and so costs nothing to sort. A kernel that writes
    // it without reading it starts from zero.
    SILT_FIELD_SCRATCH = 1,
    // Neither exported nor drawn.
    SILT_FIELD_HIDDEN = 2,
    // An int or uint, and not scratch. Where it is not 0, only the solver moves the particle.
    SILT_FIELD_PINS = 4,
    // An int: the id of another particle, or -1, at which it starts. Among new particles that bring
    // no ids, it counts from the first of them. Kernels follow it with `find`. A solver that has
    // links keeps its particles in order of id. The first visible link is drawn.
    SILT_FIELD_LINK = 8,
    // An int. Where it is not 0, the particle is drawn as a blade that lies along its link.
    SILT_FIELD_BLADE = 16,
    // A uint: 0x01rrggbb to be drawn in, or 0 for the style's colour. A scene gives it as a colour.
    SILT_FIELD_COLOR = 32,
    // Zero will do for it at any time, so a checkpoint that lacks it goes on without a `start`.
    SILT_FIELD_OPTIONAL = 64,
    // An int of a drawn set. Where it is not 0, the element is not drawn.
    SILT_FIELD_HIDES = 128,
    // A float: the volume that the particle stands for, in a solver that joins a fill into a solid.
    // A scene's fill then stretches its lattice to fit the shape, leaves no site empty, and shares
    // out the shape's volume here. Its radius and its `count` are only aims.
    SILT_FIELD_VOLUME = 256,
};

// A value per particle, beside the engine's id, position, velocity, radius, mass, age, lifetime and
// emitter. It starts at zero. Kernels read it as `NAME(j)`, and write theirs with
// `set_NAME(value)`.
typedef struct silt_field {
    const char *name;
    silt_type type;
    uint32_t flags;
    const char *unit;
    const char *help;
} silt_field;

typedef enum silt_set_kind {
    SILT_SET_PLAIN, // `count` elements, whose fields start at zero and last
    // The centres of those cells of a regular grid that hold a particle or touch one that does,
    // with coarser levels over them. Their fields last until the next `build_lattice` or frame. A
    // solver may have one.
    SILT_SET_LATTICE,
    // Each names `corners` particles: an edge, a triangle or a tetrahedron. They are made with new
    // particles, and their fields last. The solver's particles keep their indices for ever.
    SILT_SET_ELEMENTS,
    // One for each particle of the peer. Their fields last until `couple` returns.
    SILT_SET_PEERS,
} silt_set_kind;

enum {
    // Edges are drawn as tubes, triangles as a surface, and tetrahedra as the surface round them. A
    // solver may have one drawn set of each.
    SILT_SET_DRAWN = 1,
    // Tetrahedra that are triangles in 2D. If they are drawn, no set of triangles may be.
    SILT_SET_SIMPLICES = 2,
};

// Things other than particles, with fields of their own. Those are never exported.
typedef struct silt_set {
    const char *name;
    silt_set_kind kind;
    uint32_t count;
    silt_table fields; // of silt_field
    uint32_t corners;  // of an element: 2, 3 or 4
    uint32_t flags;
} silt_set;

// One pass over the particles, or over a set. It reads any element, writes only its own, and sees
// the state from before the pass.
typedef struct silt_kernel {
    const char *name;          // `source` defines `void NAME(int i)`
    const silt_source *source; // in the common subset of GLSL 3.30 and ES 3.00
    // Names of fields, separated by spaces. A kernel may also read "neighbors", "colliders",
    // "colliders.properties", "emitters.inlets" and "forces", and write "colliders", which is to
    // push on them. One that writes "neighbor_notes" spares a later one that reads them its search.
    const char *reads;
    const char *writes;
    const char *over; // a set; NULL for the particles
    // A lattice, for a transfer: `void NAME(int i, vec to_node)` says with `add_FIELD(value)` what
    // particle i adds to one of the nodes round it, and the engine sums that at every node.
    const char *into;
    // A uint field of the particles, or of a set of peers, that says how many children each has.
    // `void NAME(int parent, int nth)` then sets up one child. See `spawn` in silt_host.
    const char *spawns;
} silt_kernel;

typedef enum silt_reduction { SILT_SUM, SILT_MEAN, SILT_MIN, SILT_MAX } silt_reduction;

// A number that stays on the GPU. A kernel that writes it gives `reduce_NAME(value)` for each of
// its elements. Later ones that read it see `NAME()`, and the value before that as
// `previous_NAME()`. It starts at zero, and lasts.
typedef struct silt_device_scalar {
    const char *name;
    silt_reduction reduction; // not the mean
    const char *help;
} silt_device_scalar;

// A column of `--stats`: one field reduced over the group, or a scalar as it is. A vector counts by
// its length.
typedef struct silt_figure {
    const char *name;
    const char *field;
    silt_reduction reduction;
} silt_figure;

// What a callback knows and can do. It is valid during the call. After a service fails, the others
// do nothing, and the engine reports the failure once the callback returns.
typedef struct silt_host silt_host;
struct silt_host {
    uint32_t size;
    int dimensions;
    double gravity[3]; // if it is animated: in `plan` its strongest, and in `step` its mean
    double frame_time; // s; 0 in `mass` and around `start`

    uint64_t steps; // that the group has taken so far

    // The group at the start of the frame, with the births and speeds that its emitters, forces and
    // colliders can add in it. Not set in `mass`, `prepare` or `generate`.
    uint32_t count;
    double min_radius, max_radius, min_mass, max_mass, max_speed;
    double mass, energy; // of those that exist already: kinetic, and of gravity from the origin
    double min_position[3], max_position[3];
    double domain_min[3], domain_max[3];
    bool closed[3]; // whether each axis has solid walls

    // The step to take. Set in `step` only.
    double dt;
    uint32_t substep, substeps;

    // Nothing but the solver touches its particles between the steps of this frame, and what they
    // meet does not change. Otherwise a step may find them added to, moved or sorted.
    bool undisturbed;

    double (*param)(const silt_host *host, const char *name);
    void (*vector_param)(const silt_host *host, const char *name, double value[3]);
    // Sets a derived parameter from one number, or from three for a vector.
    void (*derive)(const silt_host *host, const char *name, const double *value);
    // Reduces a field now, or gives a scalar as it is. In `step` this waits for the GPU. What
    // `plan` asks for in every frame is read back ahead, with the frame's summary.
    double (*reduce)(const silt_host *host, const char *field, silt_reduction reduction);
    // Brings the neighbours up to date, and may reorder particles. In `start` and `step` only.
    void (*sort)(const silt_host *host);
    // Runs a kernel. In `start` and `step` only.
    void (*run)(const silt_host *host, const char *kernel);
    // Stops the run with a message for the user.
    void (*fail)(const silt_host *host, const char *message);

    // Members from here on are there only if `size` says so.
    // Something beside gravity may do work on the group in this frame: a force other than drag, a
    // collider that moves or has changed, a birth, another group, or a fall through periodic walls.
    bool driven;
    // The most that a dynamic collider near the group presses down with: its weight over its
    // footprint, Pa.
    double body_pressure;

    // Lays the lattice round the particles, which it reorders. In `start` and `step` only.
    void (*build_lattice)(const silt_host *host);
    // Runs a kernel over one level of the lattice. `run` takes level 0, the finest.
    void (*run_level)(const silt_host *host, const char *kernel, int level);
    // Lets these fields of the lattice lapse early at level 0, so that others can have their
    // memory.
    void (*discard)(const silt_host *host, const char *fields);

    // The most that emitters may add in this frame, which `count` includes. They come after a step,
    // so the first step of a frame may find some of the last frame's.
    uint32_t births;

    // Since the last frame, a collider or force has come, gone or been changed, or a program has
    // added particles or written their values; or gravity or a force changes in this one.
    bool changed;

    double kinetic_energy; // the part of `energy` that is kinetic
    // Of the groups that it is coupled with in this frame, by either solver, and not `immersed`.
    double coupled_mass;
    double wind_speed; // the most that any wind on the group reaches, with its gusts

    // Makes the children that a kernel's `spawns` counts, and sets those counts to 0. It does not
    // wait, but makes room for `most`; if they are more, the run stops. In `spawn` only.
    void (*spawn)(const silt_host *host, const char *kernel, double most);
};

// The other group of a pair that touch, at the start of the frame. It is valid during the call.
typedef struct silt_peer silt_peer;
struct silt_peer {
    uint32_t size;
    uint32_t count;
    const char *name, *solver;
    double min_radius, max_radius, min_mass, max_mass, max_speed, mass; // as the host's
    double friction, restitution; // between the two; negative if the scene does not say
    double (*param)(const silt_peer *peer, const char *name); // NaN if its solver has none
    bool immersed; // the scene asks that one of them float or sink in the other
    double reach;  // in `couple`: what was planned for the pair
};

// A mesh in which each point comes once, and no face names one twice. It may be open, and an edge
// may have any number of faces. In 2D a face is an edge, with its end repeated.
typedef struct silt_welded_mesh {
    uint32_t size;
    uint32_t point_count, face_count;
    const float (*points)[3];
    const uint32_t (*faces)[3];
    const float (*uvs)[3][2]; // of each face's corners; NULL if it has none
} silt_welded_mesh;

// An element's particles, counted among the new ones. Those past its set's `corners` are ignored.
typedef uint32_t silt_corners[4];

// New particles, on the host. It is valid during the call.
typedef struct silt_batch silt_batch;
struct silt_batch {
    uint32_t size;
    uint32_t count;
    double radius; // for `generate`: what the user asked for

    // A field's values, to read or change: a float, three floats, an int32_t, a uint32_t or four,
    // each. After any failure, this and later calls return NULL.
    void *(*field)(silt_batch *batch, const char *name);
    // In `generate`: starts again with this many.
    void (*resize)(silt_batch *batch, double count);
    double (*random)(silt_batch *batch, double low, double high); // from the source's seed
    // Refuses them all, with a message for the user.
    void (*refuse)(silt_batch *batch, const char *message);

    // Members from here on are there only if `size` says so.
    // Gives the particles this many elements of a set, in place of any that it has given them.
    silt_corners *(*elements)(silt_batch *batch, const char *set, double count);
    // Then, the values of one of that set's fields, which start as zeros.
    void *(*element_field)(silt_batch *batch, const char *name);
    // And for drawn triangles, u (axis 0) or v (1) at one corner of each.
    float *(*texture_coordinates)(silt_batch *batch, int corner, int axis);
    const silt_welded_mesh *mesh; // for a generator that takes one
};

enum {
    SILT_GENERATOR_TAKES_MESH = 1, // its source names one, as a collider does
};

// Makes particles for the source `generate: NAME`.
typedef struct silt_generator {
    const char *name;
    void (*generate)(const silt_host *host, silt_batch *batch);
    const char *keys; // the source parameters that it reads, separated by spaces; NULL for all
    uint64_t flags;
} silt_generator;

typedef struct silt_plan {
    double substeps; // the fewest that keep this frame stable; rounded up; arrives as 1
    double reach;    // the furthest that two centres interact, m; arrives as 2 * max_radius
    // For each metre that a pair's radii together are less than two of the largest, its reach is
    // this much less: 1 for contacts. That lets the grid suit the many if a few are much larger.
    // Arrives as 0.
    double reach_slope;

    // The lattice's cells are about this wide, m: along each axis, a whole number fill the domain.
    // Arrives as 4 * max_radius.
    double spacing;
    int levels; // each has cells twice as wide as the last; arrives as 1
} silt_plan;

// The most levels that a lattice may have.
#define SILT_MAX_LEVELS(dimensions) ((dimensions) == 2 ? 8 : 6)

enum {
    // It needs OpenGL 4.3, and its kernels may use all of GLSL 4.30, "workgroup" and "tally".
    SILT_SOLVER_COMPUTE_ONLY = 1,
    // Its particles must not be born on one another, as a liquid's must not. Every emitter then
    // lays them a diameter apart, rather than at random.
    SILT_SOLVER_EVEN_BIRTHS = 2,
    // A particle's path depends on its own fields and the scenery, and not on other particles, its
    // id or the time. Its emitters can then loop exactly.
    SILT_SOLVER_INDEPENDENT = 4,
    // Its group touches none, but follows one: that is its peer, and goes on as if it were alone.
    // It takes the peer's steps and asks for none, and may not write "peer.motion" or "colliders".
    SILT_SOLVER_FOLLOWS = 8,
};

typedef struct silt_solver_desc {
    uint32_t abi_version;   // SILT_ABI_VERSION
    uint32_t size;          // sizeof(silt_solver_desc)
    const char *built_from; // the C file; its GLSL files are watched beside it
    const char *name;       // the file is NAME.so
    const char *summary;    // one line
    uint64_t flags;

    silt_table params;         // of silt_param
    silt_table fields;         // of silt_field
    silt_table kernels;        // of silt_kernel
    silt_table figures;        // of silt_figure
    const silt_source *common; // optional; put before every kernel

    // All callbacks are optional.

    // The mass of a particle whose source gives none. Default: a ball, or in 2D a disc one metre
    // deep, of the `density` parameter if there is one and of water otherwise.
    double (*mass)(const silt_host *host, double radius);
    // Called before each frame and before `start`, to derive constants and choose the step.
    void (*plan)(const silt_host *host, silt_plan *plan);
    // Brings the solver's fields up to date after particles were added, without advancing time.
    void (*start)(const silt_host *host);
    // Advances by host->dt. Default: every kernel in order but those that use a peer, with a sort
    // before the first that reads the neighbours, and `build_lattice` before the first that needs
    // the lattice.
    void (*step)(const silt_host *host);
    // Fills in the solver's fields for particles that are being added, though not for those that
    // emitters make. They have their ids and masses; with links, they are in order of id.
    void (*prepare)(const silt_host *host, silt_batch *batch);
    // Makes particles for the source `generate: NAME`, where NAME is `generates`.
    const char *generates;
    void (*generate)(const silt_host *host, silt_batch *batch);

    silt_table sets;    // of silt_set
    silt_table scalars; // of silt_device_scalar

    silt_table generators; // of silt_generator, beside or in place of `generate`
    // Called before each frame for each group that this one touches. To couple the two, it gives
    // the plan a reach, which arrives as 0. The substeps arrive as enough that no two particles
    // pass.
    void (*plan_coupling)(const silt_host *host, const silt_peer *peer, silt_plan *plan);
    // Then called before each step, in place of parting their overlaps. It may run any kernel, and
    // only here may those use the peer. Default: every one that does, in order.
    void (*couple)(const silt_host *host, const silt_peer *peer);
    // Called as each frame ends, even if the group is empty: once with no peer, and then with each
    // that it couples. It may `run` and `spawn`, but not sort. Its step is the whole frame.
    void (*spawn)(const silt_host *host, const silt_peer *peer);
} silt_solver_desc;

// The first three members of every descriptor.
#define SILT_SOLVER_HEADER                                                                         \
    .abi_version = SILT_ABI_VERSION, .size = sizeof(silt_solver_desc), .built_from = __FILE__

// To link a solver into a program, compile it with -Dsilt_plugin=silt_plugin_NAME, and give that
// to silt_registry_add.
SILT_API const silt_solver_desc silt_plugin;

#endif
