// Round shapes as meshes.
#ifndef ENGINE_CAPSULE_H
#define ENGINE_CAPSULE_H

#include <silt/mesh.h>

// A capsule along y, or with no length a sphere, as triangles or in 2D as a polygon.
// `length` is between the centres of its caps.
silt_mesh *mesh_create_capsule(int dimensions, float radius, float length, silt_error *error);

#endif
