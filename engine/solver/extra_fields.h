// Fields that a user adds to a solver.
#pragma once

#include "descriptor.h"

// Gives a solver the extra fields of `like`, and then these, but for any that it has.
bool solver_add_extras(silt_solver *solver, const silt_solver *like, const silt_field *fields,
                       size_t count, silt_error *error);
// Makes a zeroed solver the same as another, which must outlast it, but for its extra fields.
void solver_copy(silt_solver *solver, const silt_solver *from);
bool solver_same_fields(const silt_solver *a, const silt_solver *b);
