// What a group's surroundings can supply to it, and whether it has kept within that.
#pragma once

#include "handles.h"

// Begins the frame's plan: the summary, widened by what emitters will make, and the supply.
void predict_supply(silt_group *group, interval frame, solver_hooks solver);
// Fails if the group has blown up. `substeps` is what its solver asks for this frame.
void check_energy(silt_group *group, double seconds, double substeps);
