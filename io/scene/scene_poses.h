// The meshes of colliders and emitters, which may be animated.
#pragma once

#include "scene_shapes.h"

// As read_mesh, but the `file` may be a numbered sequence, or have an `animation`.
silt_mesh *read_animated_mesh(reader *in, silt_scene *scene, const node *map);
