// A solver's descriptor, checked and copied into this engine's own row sizes.
#pragma once

#include "base/os/library.h"
#include "engine/particles/quantity.h"
#include "identifiers.h"

#include <silt/solver.h>

enum { MAX_KERNELS = 64, MAX_FIGURES = 64, MAX_GENERATORS = 16, MAX_SCALARS = 3 * GPU_MAX_FIELDS };

_Static_assert(SILT_ENGINE_FIELDS == GPU_ENGINE_FIELDS, "the public header counts them too");

struct silt_solver {
    silt_solver *next; // in the registry
    os_library library;
    char *path;
    silt_solver_desc desc;

    // Its builds. See solver_open.c and reload.c.
    uint32_t users;
    silt_solver *first, *newer;
    uint64_t stamp_loaded, stamp_seen; // of its files
    silt_source edits[MAX_KERNELS + 1];

    const silt_solver *origin; // that it adds extra fields to, and holds; or NULL
    char extra_names[SILT_MAX_EXTRA_FIELDS][2][SILT_NAME_MAX + 1]; // for users, and for shaders

    silt_param params[GPU_MAX_PARAMS];
    particle_schema schema;
    gpu_kernel_desc kernels[MAX_KERNELS];
    silt_figure figures[MAX_FIGURES];
    silt_generator generators[1 + MAX_GENERATORS];
    silt_scalar scalars[MAX_SCALARS];
    char scalar_names[MAX_SCALARS][SCALAR_NAME_SIZE];
    uint32_t param_count, kernel_count, figure_count, generator_count, scalar_count;
    uint32_t own_fields, own_scalars; // how many come before those that are lent
};

// Fills in a zeroed solver from a descriptor, or says what is wrong with the descriptor.
bool solver_read(silt_solver *solver, const silt_solver_desc *desc, silt_error *error);
// Appends a field and its scalars.
bool solver_add_field(silt_solver *solver, const silt_field *field, silt_error *error);
// Appends those that the engine keeps for it.
void solver_lend_fields(silt_solver *solver);

// These return -1 if there is none of that name. They find derived and hidden rows too.
int solver_find_param(const silt_solver *solver, const char *name);
int solver_find_kernel(const silt_solver *solver, const char *name);
int solver_find_generator(const silt_solver *solver, const char *name);
