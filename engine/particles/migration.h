// Carrying particles over to another solver, or to a newer build of their own, which is `rebuilt`.
#pragma once

#include "insertion.h"

// The field of `old` that means the same as this one, or -1.
int counterpart_field(const particle_schema *old, const silt_field *field, bool rebuilt);
// `before` is a download of the old set, and is used up.
void particles_migrate(particle_set *set, batch *before, bool rebuilt, solver_hooks solver);
