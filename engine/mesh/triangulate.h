// Cutting faces into triangles.
#pragma once

#include <silt/mesh.h>

// Writes three vertex indices for each triangle, wound as its face is. A face of n corners gives
// n - 2, some of which may have no area. `desc` must be valid. Returns false if memory ran out.
bool triangulate(const silt_mesh_desc *desc, uint32_t *triangles);
