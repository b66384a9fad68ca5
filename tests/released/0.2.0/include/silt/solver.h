// Finding, loading and describing solvers. None of this needs a device.
#ifndef SILT_SOLVER_H
#define SILT_SOLVER_H

#include "plugin.h"

// Owns the solvers that it loads, so it must outlive the worlds that use them.
typedef struct silt_registry silt_registry;
typedef struct silt_solver silt_solver;

// Searches the `count` directories, then those of SILT_PLUGIN_PATH, then the built-in solvers.
// The current directory is searched only if it is named.
SILT_API silt_registry *silt_registry_create(const char *const *directories, size_t count,
                                             silt_error *error);
SILT_API void silt_registry_destroy(silt_registry *registry);
// From now on it loads copies of shared objects, so that even one that is overwritten in place can
// be reloaded; see silt_world_reload. A debugger does not find their symbols.
SILT_API void silt_registry_watch(silt_registry *registry);
// The names on the search path in alphabetical order, or NULL past the last.
SILT_API const char *silt_registry_name(const silt_registry *registry, size_t index);
SILT_API const silt_solver *silt_registry_find(silt_registry *registry, const char *name,
                                               silt_error *error);
// Loads a shared object by path. This runs its code.
SILT_API const silt_solver *silt_registry_load(silt_registry *registry, const char *path,
                                               silt_error *error);
// Adds a solver that is linked into the program.
SILT_API const silt_solver *silt_registry_add(silt_registry *registry, const silt_solver_desc *desc,
                                              silt_error *error);

#define SILT_MAX_EXTRA_FIELDS 16
enum { SILT_FIELD_EXTRA = 1 << 30 }; // among the flags of such a field

// A solver like this one, whose particles also carry these fields: floats, vectors, ints or uints,
// of which only the names and types are used. Its kernels do not see them. In all else they
// are as its own: they are given, read, shown, exported and saved.
SILT_API const silt_solver *silt_registry_extend(silt_registry *registry, const silt_solver *solver,
                                                 const silt_field *fields, size_t count,
                                                 silt_error *error);
// Whether an extra field could have this name. Those that it has already count as free.
SILT_API bool silt_solver_check_new_field(const silt_solver *solver, const char *name,
                                          silt_error *error);

// One number of a particle as users name it: id, x, y, z, vx, vy, vz, radius, mass, age,
// lifetime, emitter, then the solver's visible fields, a vector as NAME_x, NAME_y and NAME_z.
typedef struct silt_scalar {
    const char *name;
    const silt_field *field;
    int component;
} silt_scalar;

// The first fields of every solver are the engine's. Its own follow. If none of those is a colour,
// the last is the engine's `color`, which a group has only once it is used.
#define SILT_ENGINE_FIELDS 8

SILT_API const char *silt_solver_name(const silt_solver *solver);
SILT_API const char *silt_solver_summary(const silt_solver *solver);
SILT_API const char *silt_solver_path(const silt_solver *solver);      // "" if linked in
SILT_API const char *silt_solver_generates(const silt_solver *solver); // the first, or NULL
SILT_API bool silt_solver_needs_compute(const silt_solver *solver);
SILT_API bool silt_solver_couples(const silt_solver *solver); // with some peers, in its own way
SILT_API bool silt_solver_follows(const silt_solver *solver); // see silt_group_follow
// Whether it has a drawn set of elements with this many corners.
SILT_API bool silt_solver_draws(const silt_solver *solver, uint32_t corners);
// Each of these returns NULL past the last row. Derived parameters and hidden fields are left out.
SILT_API const silt_param *silt_solver_param(const silt_solver *solver, size_t index);
SILT_API const silt_generator *silt_solver_generator(const silt_solver *solver, size_t index);
SILT_API const silt_field *silt_solver_field(const silt_solver *solver, size_t index);
SILT_API const silt_scalar *silt_solver_scalar(const silt_solver *solver, size_t index);
SILT_API const silt_figure *silt_solver_figure(const silt_solver *solver, size_t index);
// Its GLSL files, each once.
SILT_API const silt_source *silt_solver_source(const silt_solver *solver, size_t index);

// A quantity is a scalar's name, a vector field's name (its length) or "speed".
SILT_API bool silt_solver_check_quantity(const silt_solver *solver, const char *quantity,
                                         silt_error *error);
// Checks one number, or three for a vector, against the parameter's type and range.
SILT_API bool silt_param_check(const silt_param *param, const double *value, silt_error *error);
// Copies the word of a choice parameter that has this index. Returns false past the last.
SILT_API bool silt_param_choice(const silt_param *param, size_t index,
                                char word[SILT_NAME_MAX + 1]);

#endif
