// Round shapes as meshes.
#pragma once

#include <silt/mesh.h>

// A capsule along y, or with no length a sphere, as triangles or in 2D as a polygon.
// `length` is between the centres of its caps.
silt_mesh *mesh_create_capsule(int dimensions, float radius, float length, silt_error *error);
// A cylinder along y, in 3D.
silt_mesh *mesh_create_cylinder(float radius, float length, silt_error *error);
