// Balls with any number of triangles.
#pragma once

#include <silt/mesh.h>

// A closed ball of radius 1 that faces outwards, or with bumps that keep that between 0.9 and 1. It
// has the number of triangles of the form 20 k^2 that is nearest: within 3% from 25,000 up.
silt_mesh *mesh_ball(uint32_t triangles, bool bumpy, silt_error *error);
// The ball as it bends to and fro once in two seconds, and pulses three times. It stays within 1.3
// of its centre. `timing` has the `fps` and `loop`.
silt_mesh *mesh_writhe(const silt_mesh *still, silt_poses_desc timing, silt_error *error);
