// A world is a domain and groups of particles, each group run by one solver. Units are SI and y is
// up. Vectors have three components; in 2D the last is ignored going in and 0 coming out.
#ifndef SILT_WORLD_H
#define SILT_WORLD_H

#include "device.h"
#include "mesh.h"
#include "solver.h"

#define SILT_MAX_PARTICLES (1U << 27) // in one group; a device may hold fewer
#define SILT_MAX_SUBSTEPS 100000      // in one frame

// For a wall's restitution, friction or slip: leave it to each group.
#define SILT_UNSET (-1.0F)

typedef struct silt_world silt_world;
typedef struct silt_group silt_group;

typedef enum silt_wall {
    SILT_WALL_CLOSED,
    SILT_WALL_OPEN, // a particle whose centre leaves is removed
    SILT_WALL_PERIODIC,
} silt_wall;

typedef struct silt_world_desc {
    uint32_t size;
    int dimensions; // 2 or 3
    float min[3], max[3];
    silt_wall walls[3];
    float restitution, friction; // of the closed walls
    float gravity[3];
    uint32_t seed;
    float slip; // of liquids along the closed walls: from 0 for none to 1 for free, or SILT_UNSET
    double period, period_start; // see silt_world_set_period
} silt_world_desc;

static inline silt_world_desc silt_world_defaults(void) {
    silt_world_desc desc = {sizeof desc,
                            3,
                            {0, 0, 0},
                            {1, 1, 1},
                            {SILT_WALL_CLOSED, SILT_WALL_CLOSED, SILT_WALL_CLOSED},
                            SILT_UNSET,
                            SILT_UNSET,
                            {0, -9.81F, 0},
                            0,
                            SILT_UNSET,
                            0,
                            0};
    return desc;
}

// Fails, with the memory that it would need, if the device cannot hold a group of so many
// particles.
SILT_API bool silt_device_check_room(silt_device *device, const silt_solver *solver, int dimensions,
                                     double count, silt_error *error);

SILT_API bool silt_world_check(const silt_world_desc *desc, silt_error *error);
SILT_API silt_world *silt_world_create(silt_device *device, const silt_world_desc *desc,
                                       silt_error *error);
SILT_API void silt_world_destroy(silt_world *world); // and its groups
// Advances one frame, in as many substeps as the solvers need. The GPU may still be working when
// this returns, so a fault in the frame is reported by the next call that looks at the particles.
SILT_API bool silt_world_step(silt_world *world, double seconds, silt_error *error);
// Is told the share of a frame that the GPU has done, and returns whether to go on. It may not call
// silt.
typedef bool silt_progress_fn(void *user, double share);
// From now on `progress`, unless it is NULL, is called some tens of times a second between the
// substeps of a long frame, and the host keeps only a little ahead of the GPU. A frame that it
// stops fails with SILT_ERROR_STOPPED and is left part done, so restore the world before stepping
// it again.
SILT_API void silt_world_watch_progress(silt_world *world, silt_progress_fn *progress, void *user);
// Whether the GPU has finished the last frame, so that nothing that looks at it would wait.
SILT_API bool silt_world_is_ready(silt_world *world);
// Call this a few times a second to take up rebuilt solvers, and .glsl files that are newer than
// their solver. It counts the groups that it changed, which keep their state. After a failure,
// which is reported once, a group runs on as it was.
SILT_API bool silt_world_reload(silt_world *world, size_t *reloaded, silt_error *error);
SILT_API double silt_world_time(const silt_world *world);
SILT_API uint32_t silt_world_frame(const silt_world *world); // how many it has stepped
SILT_API const silt_world_desc *silt_world_get_desc(const silt_world *world);
SILT_API silt_group *silt_world_group(const silt_world *world, size_t index); // NULL past the last

// Makes births, turbulence and gusts repeat every `period` seconds, or with 0 no longer. In every
// period, emitters do what they would do in the one that begins at the time `start`. It should be a
// whole number of frames. See docs/loops.md.
SILT_API bool silt_world_set_period(silt_world *world, double period, double start,
                                    silt_error *error);
// Gives the time from which all the particles repeat with the period, but for their ids, if the
// world is left alone. If they never will, it fails with SILT_ERROR_UNSUPPORTED, and says why.
SILT_API bool silt_world_repeats_from(silt_world *world, double *time, silt_error *error);

// All that stepping changes, as bytes to be freed with silt_free. They suit either backend, and
// later silts.
SILT_API void *silt_world_save(silt_world *world, size_t *size, silt_error *error);
// The same as free(), except on Windows, where a program may have another C library than silt's.
SILT_API void silt_free(void *bytes);
// Puts that into a world with the same groups, emitters and colliders, which then goes on exactly
// as the first would. Its own parameters, shapes, forces and styles stay; `warn`, if given, hears
// of parameters and start values that differ. A state that does not match changes nothing.
SILT_API bool silt_world_restore(silt_world *world, const void *state, size_t size,
                                 silt_warn_fn *warn, void *user, silt_error *error);

// Fails if the state last restored was saved on another renderer or backend, so that the world will
// not go on to the bit as it would have there.
SILT_API bool silt_world_check_renderer(const silt_world *world, silt_error *error);

// The group belongs to the world. Its kernels are checked here, and linked when they first run.
SILT_API silt_group *silt_group_create(silt_world *world, const char *name,
                                       const silt_solver *solver, silt_error *error);
SILT_API const char *silt_group_name(const silt_group *group);
// Links every kernel now, for the scenery as it is, so that no frame has to.
SILT_API bool silt_group_compile(silt_group *group, silt_error *error);
// Valid until the group is reloaded or given another.
SILT_API const silt_solver *silt_group_solver(const silt_group *group);
// Keeps the particles, emitters and style, and the fields and changed parameters that both solvers
// have under the same name, type and unit. If it fails, the group runs on as it was.
SILT_API bool silt_group_set_solver(silt_group *group, const silt_solver *solver,
                                    silt_error *error);
// `age`, `lifetime` and `emitter` exist from when something first needs them: an emitter, a start
// value, a kernel, a style or a reduction. Until then they cost nothing, and no one ages. The
// same goes for `color`, unless the solver keeps its own.
SILT_API bool silt_group_has_field(const silt_group *group, const char *field);
// `value` is one number, or three for a vector.
SILT_API bool silt_group_set_param(silt_group *group, const char *name, const double *value,
                                   silt_error *error);
// Gives three numbers, of which any but a vector uses the first.
SILT_API bool silt_group_get_param(const silt_group *group, const char *name, double value[3],
                                   silt_error *error);

// A step fails with SILT_ERROR_UNSTABLE if a group runs away with energy that nothing in the scene
// could have supplied. Turn that off for a solver that is meant to. See docs/stability.md.
SILT_API void silt_group_watch_energy(silt_group *group, bool watch);

// One field of many particles: float, three floats, int32_t or uint32_t each, by the field's type.
typedef struct silt_values {
    const char *field;
    const void *data;
} silt_values;

// Adds `count` particles, or none if it fails. "position" and "radius" are required. Without "id"
// they are numbered on from the highest so far, without "mass" the solver decides, and any other
// field starts at zero. A particle outside the domain is moved in, wrapped or dropped, as the wall
// that it is behind says.
SILT_API bool silt_group_add(silt_group *group, uint32_t count, const silt_values *values,
                             size_t value_count, silt_error *error);

// The same, but leaves out those that would overlap a collider or be where it forbids.
SILT_API bool silt_group_fill(silt_group *group, uint32_t count, const silt_values *values,
                              size_t value_count, silt_error *error);
// The same, for particles that fill a mesh. If the solver joins them into a solid that it draws,
// the mesh moves with that, and is drawn in its place. `transform` is NULL, or three rows of four
// that take the mesh's [x, y, z, 1] into the world.
SILT_API bool silt_group_fill_mesh(silt_group *group, uint32_t count, const silt_values *values,
                                   size_t value_count, const silt_mesh *mesh,
                                   const double *transform, silt_error *error);
// Adds what the solver's first generator makes from its source parameters, which are set as any
// others are.
SILT_API bool silt_group_generate(silt_group *group, float radius, uint64_t seed,
                                  silt_error *error);

// The same for any of its generators. `mesh` is for one that takes a mesh, and is otherwise NULL.
SILT_API bool silt_group_generate_with(silt_group *group, const char *generator,
                                       const silt_mesh *mesh, float radius, uint64_t seed,
                                       silt_error *error);

// Overwrites fields of all `count` living particles, in order of id, or changes nothing if it
// fails. Walls act as on new particles, and the solver's `start` runs again. This waits for the
// GPU.
SILT_API bool silt_group_set_values(silt_group *group, uint32_t count, const silt_values *values,
                                    size_t value_count, silt_error *error);

// Ids that it does not have are ignored. This does not wait for the GPU.
SILT_API bool silt_group_remove(silt_group *group, const uint32_t *ids, uint32_t count,
                                silt_error *error);

// Owned by the group, and valid until it next changes. Sums are taken in a fixed order.
typedef struct silt_stats {
    uint32_t count;
    uint32_t substeps; // of the last frame
    uint32_t capacity; // how many there is room for
    double mass;
    double kinetic_energy;
    double potential_energy; // of gravity, from the origin
    double momentum[3];
    double max_speed, min_radius, max_radius, min_mass, max_mass;
    double min_position[3], max_position[3];
} silt_stats;

typedef struct silt_spread {
    double sum, mean, deviation, min, max; // all 0 for an empty group
} silt_spread;

// These reduce on the GPU and wait for the result. They fail if a particle is not finite.
SILT_API const silt_stats *silt_group_stats(silt_group *group, silt_error *error);
SILT_API bool silt_group_reduce(silt_group *group, const char *quantity, silt_spread *spread,
                                silt_error *error);
SILT_API bool silt_group_figure(silt_group *group, const silt_figure *figure, double *value,
                                silt_error *error);

#endif
