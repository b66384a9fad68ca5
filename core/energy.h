// What a group's surroundings can supply to it.
#pragma once

#include "handles.h"

// Begins the frame's plan: the summary, widened by what emitters will make, and the supply.
void predict_supply(silt_group *group, interval frame);
