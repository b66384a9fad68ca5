// Giving a running group another solver, or a newer build of its own.
#ifndef CORE_REPLACE_H
#define CORE_REPLACE_H

#include "group.h"

// The group is left as it was if this fails.
void group_replace_solver(silt_group *group, const silt_solver *solver);

#endif
