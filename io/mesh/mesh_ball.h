// A mesh of any size for benchmarks.
#pragma once

#include <silt/mesh.h>

// A closed ball that faces outwards, with bumps that keep its radius between 0.9 and 1. It has the
// number of triangles of the form 20 k^2 that is nearest: within 3% from 25,000 up.
silt_mesh *mesh_bumpy_ball(uint32_t triangles, silt_error *error);
