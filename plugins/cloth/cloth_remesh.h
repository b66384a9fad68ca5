// Making a user's mesh fit to simulate.
#pragma once

#include "cloth_net.h"

// Leaves edges about `pitch` long, each triangle once, and neighbours facing the same way. A mesh
// that is so already keeps its points and triangles. Returns false if the batch was refused.
bool cloth_remesh(net *cloth, double pitch);
