// A mesh's colours: those of its corners, times its texture.
#pragma once

#include "triangle_mesh.h"

// `indices` has the descriptor's vertex for each of the mesh's corners.
bool paint_keep_colors(silt_mesh *mesh, const float *colors, const uint32_t *indices,
                       silt_error *error);
// For a mesh that was made from the triangles of `shape`, as `indices` gave them.
bool paint_copy(silt_mesh *mesh, const silt_mesh *shape, const uint32_t *indices,
                silt_error *error);
bool paint_check(const silt_mesh *mesh, silt_error *error); // fails if it has no colours
// As paint.glsl reads them. The caller frees the texels. NULL if memory ran out.
uint32_t (*paint_pack(const silt_mesh *mesh, uint32_t *texels))[4];
