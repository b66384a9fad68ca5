// Where a solid cylinder meets a solid box or another cylinder.
#pragma once

#include "features.h"

// Either body may be the cylinder. `at` is a's pose. That, the pair's travel and the contacts are
// in b's frame. Returns how many there are.
int cylinder_contacts(const body_pair *pair, pose at, contact found[MOST_FEATURE_POINTS]);
