// The definitions in a scene's schema that come from the tables of solvers.
#pragma once

#include "base/list.h"
#include "schema_forms.h"

// Defines `solver_name`, `limits`, and `solver.NAME`: what a group with that solver may have.
void define_solvers(json_writer *out, const list *solvers);
