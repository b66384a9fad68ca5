// Opening a solver, and counting its users.
#pragma once

#include "engine/solver/descriptor.h"

// These give it one user.
silt_solver *solver_create(const silt_solver_desc *desc, os_library library, const char *path,
                           silt_error *error);
silt_solver *solver_open(const char *path, bool from_copy, silt_error *error);
silt_solver *solver_retain(const silt_solver *solver);
void solver_release(const silt_solver *held);
const silt_solver *solver_newest(const silt_solver *solver);
