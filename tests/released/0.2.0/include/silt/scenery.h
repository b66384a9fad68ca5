// Colliders, emitters and forces, which act on any solver. Each belongs to its world, and can be
// added, changed and removed between frames. A call that fails changes nothing.
//
// Angles are in degrees. A rotation turns about x, then y, then z; 2D uses only z. Times count
// from when the thing was added.
#ifndef SILT_SCENERY_H
#define SILT_SCENERY_H

#include "mesh.h"
#include "world.h"

typedef struct silt_collider silt_collider;
typedef struct silt_emitter silt_emitter;
typedef struct silt_force silt_force;

typedef struct silt_keyframe {
    double time;
    float position[3], rotation[3];
} silt_keyframe;

// Steady motion from a pose, or else keyframes, between which each number changes linearly.
typedef struct silt_motion {
    float position[3], rotation[3];
    float velocity[3];
    float spin[3];                  // degrees a second, about that vector
    const silt_keyframe *keyframes; // in order of time
    uint32_t keyframe_count;
    uint32_t loop; // if not 0, the keyframes repeat
} silt_motion;

// The groups that something acts on, by name; all of them if `names` is NULL.
typedef struct silt_group_names {
    const char *const *names;
    size_t count;
} silt_group_names;

typedef enum silt_shape {
    SILT_SHAPE_PLANE,    // solid below its own y = 0
    SILT_SHAPE_SPHERE,   // `radius`
    SILT_SHAPE_BOX,      // `extent`
    SILT_SHAPE_CAPSULE,  // `radius` round a segment of `length` along its own y
    SILT_SHAPE_MESH,     // `mesh`; in 2D, a polygon
    SILT_SHAPE_CYLINDER, // `radius`, and `length` along its own y; in 2D, a rectangle
} silt_shape;

typedef enum silt_side {
    SILT_SIDE_USUAL,     // hollow for a 3D mesh, and otherwise solid
    SILT_SIDE_SOLID,     // particles are kept out
    SILT_SIDE_CONTAINER, // particles are kept in
    SILT_SIDE_HOLLOW,    // a surface of no thickness: particles stay on the side they are on
} silt_side;

typedef struct silt_collider_desc {
    uint32_t size;
    silt_shape shape;
    const char *name; // optional
    silt_mesh *mesh;  // must be closed, unless it is hollow
    silt_motion motion;
    silt_group_names groups;
    silt_side side;
    float radius, length, extent[3];
    float scale[3];
    float restitution, friction; // SILT_UNSET leaves it to each group
    float mass;                  // if not 0, a solid sphere, box or cylinder is dynamic
    float color[3];
    bool visible;
    bool holdout; // unseen, but it hides what is behind it
    // Sum the impulses that particles give it, as is always done for a dynamic one. Every step
    // waits for the GPU in a group that meets a dynamic collider, or more than 16 measured ones.
    bool measured;
    double slip; // of liquids along it: from 0 for none to 1 for free, or SILT_UNSET
    // Particles that touch it are removed. It is then no obstacle to them, and feels no impulse.
    bool removes;
    bool glass;          // it is drawn clear, and tinted by `color`
    bool shadow_catcher; // as a holdout, but it keeps the shadows that fall on it, in alpha
} silt_collider_desc;

static inline silt_collider_desc silt_collider_defaults(void) {
    silt_collider_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.shape = SILT_SHAPE_SPHERE;
    desc.radius = 0.5F;
    desc.length = 1;
    desc.restitution = desc.friction = SILT_UNSET;
    desc.slip = SILT_UNSET;
    desc.visible = true;
    for (int axis = 0; axis < 3; axis++) {
        desc.extent[axis] = desc.scale[axis] = 1;
        desc.color[axis] = 0.5F + 0.04F * (float)axis;
    }
    return desc;
}

// Owned by the collider, and valid until the next frame.
typedef struct silt_collider_state {
    uint32_t id; // as kernels know it; no other in the world ever has it
    float position[3];
    float orientation[4]; // a quaternion: x, y, z, w
    float velocity[3];
    float spin[3];
    // What particles gave it in the last frame, if it is measured. The moment is about `position`.
    double impulse[3], angular_impulse[3];
} silt_collider_state;

SILT_API silt_collider *silt_collider_add(silt_world *world, const silt_collider_desc *desc,
                                          silt_error *error);
// If the motion is not what it was, the collider jumps to its new place without sweeping particles.
// A change of shape or size is no motion: particles in the way are put on the side of the surface
// that they were on, and gain no speed. That waits for the GPU. See docs/colliders.md.
SILT_API bool silt_collider_set(silt_collider *collider, const silt_collider_desc *desc,
                                silt_error *error);
// Jumps to the start of a new motion, whose times count from now.
SILT_API bool silt_collider_restart(silt_collider *collider, const silt_motion *motion,
                                    silt_error *error);
// Glides to this pose over the next frame, pushing what it meets, and stays there.
SILT_API bool silt_collider_move(silt_collider *collider, const float position[3],
                                 const float rotation[3], silt_error *error);
// Each vertex of its mesh glides to its new place over the next frame, pushing what it meets, and
// stays there. Positions are in the mesh's own space and order: three floats each, or two in 2D.
// Others that share the mesh keep their shape. See docs/characters.md.
SILT_API bool silt_collider_deform(silt_collider *collider, const float *positions,
                                   uint32_t vertex_count, silt_error *error);
SILT_API void silt_collider_remove(silt_collider *collider);
// Owned by the collider until it is changed. To change one member, copy this and set it.
SILT_API const silt_collider_desc *silt_collider_get_desc(const silt_collider *collider);
// For a measured one, this waits for the last frame; see silt_world_is_ready.
SILT_API const silt_collider_state *silt_collider_get_state(silt_collider *collider);
SILT_API silt_collider *silt_world_collider(const silt_world *world, size_t index); // or NULL

typedef enum silt_emit {
    SILT_EMIT_POINT,     // in every direction
    SILT_EMIT_CONE,      // along `direction`, from a disc of `radius`
    SILT_EMIT_SPHERE,    // outwards, from within `radius`
    SILT_EMIT_BOX,       // along `direction`, from within `extent`
    SILT_EMIT_MESH,      // along the normal, from the surface of `mesh` scaled by `extent`
    SILT_EMIT_NOZZLE,    // along `direction`, filling a disc of `radius`; see silt_nozzle_defaults
    SILT_EMIT_PARTICLES, // from the particles of a group; see silt_sub_emitter_defaults
} silt_emit;

// When a parent has children.
typedef enum silt_when {
    SILT_WHEN_ALIVE, // steadily along its path, at `rate`
    SILT_WHEN_BIRTH, // this and the others give `count` each time
    SILT_WHEN_HIT,   // its hardest of a frame, on a wall or collider
    SILT_WHEN_DEATH, // of age, or by its solver; not by leaving the domain, nor by a program
} silt_when;

typedef struct silt_burst {
    double time;
    uint32_t count;
} silt_burst;

// A pair of numbers is a range to draw evenly from.
typedef struct silt_emitter_desc {
    uint32_t size;
    silt_emit shape;
    silt_mesh *mesh;
    silt_motion motion;

    double rate;        // a second
    double start, stop; // nothing is born outside these times
    const silt_burst *bursts;
    size_t burst_count;
    double burst_period; // if not 0, the bursts repeat

    const silt_values *values; // one start value each, for fields of the solver
    size_t value_count;

    float radius, extent[3];
    float direction[3];
    float angle; // the most that a particle strays from its direction
    float speed[2];
    float velocity[3]; // added to that
    float inherit;     // the share of the emitter's own velocity that is added too
    float lifetime[2]; // 0 for ever
    float particle_radius[2];
    float mass[2]; // 0 leaves it to the solver
    uint32_t seed; // mixed with the emitter's id, so equal seeds still give different particles
    bool local;    // its particles are carried along as it moves and turns

    double flow; // of a nozzle, in place of `speed`: m^3/s, or m^2/s in 2D

    // Of a sub-emitter.
    const char *from; // the parents' group, which may be its own, and must exist by the next frame
    silt_when when;
    uint32_t count;
    float min_speed; // of approach, for a hit to count
    // The share of its parent's colour that a child takes. SILT_UNSET takes all of a colour that is
    // the parent's own, unless the start values give one.
    float inherit_color;
    uint64_t budget;  // the run stops if children would take the group past so many particles
    bool mesh_colors; // each particle takes the mesh's colour where it is born
} silt_emitter_desc;

static inline silt_emitter_desc silt_emitter_defaults(void) {
    silt_emitter_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.stop = 1e300;
    desc.extent[0] = desc.extent[1] = desc.extent[2] = 1;
    desc.direction[1] = 1;
    desc.particle_radius[0] = desc.particle_radius[1] = 0.01F;
    desc.min_speed = 0.5F;
    desc.inherit_color = SILT_UNSET;
    desc.budget = 1000000;
    return desc;
}

// A nozzle lays a jet in which each particle has a cube of its diameter: a liquid at rest density,
// or grains that do not overlap. Give it a `radius`, and a `flow` or one speed as both of `speed`.
// It takes no `rate` or bursts. Its jet shares its own velocity.
static inline silt_emitter_desc silt_nozzle_defaults(void) {
    silt_emitter_desc desc = silt_emitter_defaults();
    desc.shape = SILT_EMIT_NOZZLE;
    desc.inherit = 1;
    return desc;
}

// A sub-emitter's particles start within `radius` of their parent, and `inherit` is a share of its
// velocity. After a hit they leave about the surface's normal, in place of `direction`. It takes no
// bursts, and has no motion of its own.
static inline silt_emitter_desc silt_sub_emitter_defaults(const char *from, silt_when when) {
    silt_emitter_desc desc = silt_emitter_defaults();
    desc.shape = SILT_EMIT_PARTICLES;
    desc.from = from;
    desc.when = when;
    desc.count = when != SILT_WHEN_ALIVE;
    desc.angle = when == SILT_WHEN_HIT ? 90 : 180;
    return desc;
}

// The most particles a second that an emitter's opening can carry, if the solver has
// SILT_SOLVER_EVEN_BIRTHS or this is a nozzle, and otherwise infinity. At a higher `rate` they are
// born on one another, and spray. It needs no device. Negative on failure.
SILT_API double silt_emitter_max_rate(const silt_emitter_desc *desc, const silt_solver *solver,
                                      const silt_world_desc *world, silt_error *error);

SILT_API silt_emitter *silt_emitter_add(silt_group *group, const silt_emitter_desc *desc,
                                        silt_error *error);
SILT_API bool silt_emitter_set(silt_emitter *emitter, const silt_emitter_desc *desc,
                               silt_error *error);
// Glides to this pose over the next frame, emitting along the way, and stays there.
SILT_API bool silt_emitter_move(silt_emitter *emitter, const float position[3],
                                const float rotation[3], silt_error *error);
// As silt_collider_deform.
SILT_API bool silt_emitter_deform(silt_emitter *emitter, const float *positions,
                                  uint32_t vertex_count, silt_error *error);
SILT_API void silt_emitter_remove(silt_emitter *emitter); // its particles live on
// Owned by the emitter until it or its group is changed. To change one member, copy this and set
// it.
SILT_API const silt_emitter_desc *silt_emitter_get_desc(silt_emitter *emitter);
// What its particles have in their `emitter` field. No other in the world ever has it.
SILT_API uint32_t silt_emitter_id(const silt_emitter *emitter);
SILT_API silt_emitter *silt_group_emitter(const silt_group *group, size_t index); // or NULL

// Forces are accelerations: they act alike on every mass.
typedef enum silt_force_kind {
    SILT_FORCE_WIND,       // pulls velocity towards `vector` at `strength` 1/s; drag if that is 0
    SILT_FORCE_ATTRACTOR,  // `strength` m/s^2 towards `position`; a repeller if negative
    SILT_FORCE_VORTEX,     // `strength` m/s^2 round the axis `vector` through `position`
    SILT_FORCE_TURBULENCE, // about `strength` m/s^2 of curl noise, in swirls of `length`
    // These two pull at `strength` m/s^2, easing off within `length` of the goal as a spring does.
    SILT_FORCE_SURFACE, // towards the nearest point of `mesh`
    SILT_FORCE_HOME,    // back to where each particle was when such a force first met it
    SILT_FORCE_FIELD,   // `strength` times the vectors of `field`, in m/s^2
} silt_force_kind;

#define SILT_MAX_FIELD_CELLS (1U << 24)

// A box of equal cells, with a vector at the centre of each. In 2D, its slice at z = 0 is used.
typedef struct silt_vector_field {
    uint32_t cells[3];
    float min[3], max[3];
    const float *vectors; // three floats a cell; x varies fastest, and then y
} silt_vector_field;

typedef struct silt_force_desc {
    uint32_t size;
    silt_force_kind kind;
    silt_group_names groups;
    float strength;
    float position[3], vector[3];
    // If not 0, it fades to nothing this far from `position`, a vortex's axis or a mesh's surface.
    float radius;
    float length;
    float frequency;  // how many times a second the turbulence changes
    float gusts;      // the share by which a wind's speed varies, in fronts `length` apart
    const char *name; // optional

    double start, stop; // it acts only between these times
    silt_mesh *mesh;
    const silt_vector_field *field; // copied
    float rotation[3], scale[3];    // with `position`, these place the mesh or the field
    float damping;                  // of the pull to a goal, as a share of critical
    bool tiled;                     // the field repeats, rather than ending at its bounds
    bool velocities;                // its vectors are a wind, which `strength` is the drag of
} silt_force_desc;

static inline silt_force_desc silt_force_defaults(void) {
    silt_force_desc desc;
    memset(&desc, 0, sizeof desc);
    desc.size = sizeof desc;
    desc.strength = desc.length = desc.frequency = desc.damping = 1;
    desc.scale[0] = desc.scale[1] = desc.scale[2] = 1;
    desc.start = -1e300;
    desc.stop = 1e300;
    return desc;
}

SILT_API silt_force *silt_force_add(silt_world *world, const silt_force_desc *desc,
                                    silt_error *error);
SILT_API bool silt_force_set(silt_force *force, const silt_force_desc *desc, silt_error *error);
SILT_API void silt_force_remove(silt_force *force);
// Owned by the force until it is changed. To change one member, copy this and set it.
SILT_API const silt_force_desc *silt_force_get_desc(const silt_force *force);
SILT_API silt_force *silt_world_force(const silt_world *world, size_t index); // or NULL

typedef struct silt_pin_desc {
    uint32_t size;
    float min[3], max[3];  // of a box, which may have no thickness
    double release;        // when it lets go; by default, never
    silt_collider *follow; // carries its particles for as long as it exists; or NULL
} silt_pin_desc;

static inline silt_pin_desc silt_pin_defaults(void) {
    silt_pin_desc desc = {sizeof desc, {0, 0, 0}, {0, 0, 0}, 1e300, NULL};
    return desc;
}

// Holds the particles that are in the box now, and fails if there are none. The solver must have a
// pinning field called `pinned`. To let go at once, write 0 to that. This waits for the GPU.
SILT_API bool silt_group_pin(silt_group *group, const silt_pin_desc *desc, silt_error *error);

// Whether the particles of two groups push each other apart. At first no groups do.
SILT_API bool silt_group_set_touch(silt_group *a, silt_group *b, bool touch, silt_error *error);

typedef struct silt_touch_desc {
    uint32_t size;
    float friction, restitution; // negative to leave it to the solvers; plain contact takes 0
    bool immersed;               // one is grains, which are to float or sink in the other
} silt_touch_desc;

static inline silt_touch_desc silt_touch_defaults(void) {
    silt_touch_desc desc = {sizeof desc, -1, -1, false};
    return desc;
}

// The same, and says how. NULL parts them.
SILT_API bool silt_group_set_touch_as(silt_group *a, silt_group *b, const silt_touch_desc *desc,
                                      silt_error *error);

// Shows `followed` to a group whose solver follows, such as foam, in place of any that it followed
// before. The followed group goes on exactly as it would alone. NULL has it follow none.
SILT_API bool silt_group_follow(silt_group *group, silt_group *followed, silt_error *error);

#endif
