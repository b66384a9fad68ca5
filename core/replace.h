// Giving a running group another solver, or a newer build of its own.
#pragma once

#include "group.h"

// The group is left as it was if this fails.
void group_replace_solver(silt_group *group, const silt_solver *solver);
